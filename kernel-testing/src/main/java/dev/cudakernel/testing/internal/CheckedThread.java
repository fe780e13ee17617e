package dev.cudakernel.testing.internal;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.cudakernel.internal.GridPlace;
import dev.cudakernel.internal.KernelThread;
import dev.cudakernel.runtime.internal.cpu.Inspector;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One thread of a grid or one call of an index kernel, with its vector clock. */
final class CheckedThread extends Inspector.StandIn {
  /** A loop that waits on a plain read must let the writer run, so that their race is found. */
  private static final int ACCESSES_PER_CHECKPOINT = 64;

  /** Null in an index kernel. */
  final @Nullable CheckedBlock block;

  final CheckedLaunch launch;
  final int rank;

  @Nullable Frame frame;
  VectorClock clock = VectorClock.EMPTY;
  int phase;

  /** Whether the thread is leaving the kernel by a return statement. */
  boolean returnedEarly;

  private final KernelThread host;
  private final long key;
  private final int[] index;
  private int time = 1;
  private int accesses;
  private volatile boolean finished;
  private @Nullable CheckedPlace place;

  /** The clock as of the thread's last fence, which its relaxed atomic writes release. */
  VectorClock toRelease = VectorClock.EMPTY;

  /** The clocks that its relaxed atomic reads have found, which its next fence acquires. */
  VectorClock toAcquire = VectorClock.EMPTY;

  interface Body {
    void run() throws Throwable;
  }

  private CheckedThread(
      CheckedLaunch launch,
      KernelThread host,
      @Nullable CheckedBlock block,
      int rank,
      int[] index) {
    this.launch = launch;
    this.host = host;
    this.block = block;
    this.rank = rank;
    this.index = index;
    this.key = launch.keys.incrementAndGet();
  }

  static CheckedThread ofIndex(CheckedLaunch launch, KernelThread host, int[] index) {
    return new CheckedThread(launch, host, null, 0, index);
  }

  static CheckedThread ofThread(CheckedLaunch launch, KernelThread host) {
    GridPlace delegate = host.grid();
    int[] index = {delegate.threadIdx(0), delegate.threadIdx(1), delegate.threadIdx(2)};
    synchronized (launch) {
      CheckedBlock block =
          launch.blocks.computeIfAbsent(
              List.of(delegate.blockIdx(0), delegate.blockIdx(1), delegate.blockIdx(2)),
              at -> new CheckedBlock(launch.keys.incrementAndGet(), at, delegate.blockThreads()));
      CheckedThread thread = new CheckedThread(launch, host, block, delegate.rank(), index);
      block.join(thread);
      thread.place = new CheckedPlace(thread, block, delegate);
      return thread;
    }
  }

  void run(Body body) throws Throwable {
    KernelThread.makeCurrent(this);
    try {
      body.run();
      end();
    } finally {
      KernelThread.makeCurrent(host);
    }
  }

  @Override
  public void end() {
    if (place != null) {
      place.leave();
    }
    finished = true;
    // Recorded accesses keep this object reachable but only print its name, so drop the rest.
    place = null;
    clock = VectorClock.EMPTY;
    toRelease = VectorClock.EMPTY;
    toAcquire = VectorClock.EMPTY;
  }

  @Override
  protected void onPause() {
    KernelThread.pause(host);
  }

  @Override
  public GridPlace grid() {
    return place == null ? host.grid() : place;
  }

  @Override
  protected void onCheckpoint() {
    launch.unwritten.step();
    KernelThread.checkpoint(host);
  }

  boolean happensAfter(Access access) {
    CheckedThread other = access.thread();
    return other == this
        || clock.timeOf(other.key) >= access.time()
        || (other.block != null
            && (other.block == block ? phase : clock.timeOf(other.block.key)) > access.phase());
  }

  /**
   * Whether no other thread's access can ever be ordered after this one, which this thread made.
   */
  boolean staysUnordered(Access access) {
    return block == null ? finished && time == access.time() : block.finished && !block.published;
  }

  /**
   * A clock for any thread to acquire. It covers this thread's accesses so far, and no later one.
   */
  VectorClock publish() {
    if (block != null) {
      block.published = true;
    }
    return snapshot();
  }

  /** Like {@link #publish}, for a clock that stays within this thread's block. */
  VectorClock snapshot() {
    VectorClock all = clock.with(key, time++);
    return block == null || phase == 0 ? all : all.with(block.key, phase);
  }

  void accessField(Object object, String field, Access.Kind kind, Site site) {
    ArgumentObjects.Place place = launch.objects.placeOf(object);
    if (place != null) {
      requireNonNull(place.shadows().get(field))
          .add(
              place.index(),
              new Access(this, time, phase, kind, site, frame),
              kind == Access.Kind.READ);
    }
  }

  void access(Object array, int at, Access.Kind kind, boolean reads, Site site) {
    launch.unwritten.step();
    if (++accesses % ACCESSES_PER_CHECKPOINT == 0) {
      KernelThread.checkpoint(host);
    }
    ShadowArray shadow = launch.shadows.get(array);
    if (shadow != null) {
      boolean byIntrinsic = site.inIntrinsic() || kind.isAtomic();
      Frame intrinsic = byIntrinsic && frame != null ? frame.outside() : null;
      shadow.add(
          at,
          intrinsic == null
              ? new Access(this, time, phase, kind, site, frame)
              : new Access(this, time, phase, kind, intrinsic.site(), intrinsic.caller()),
          reads);
    }
  }

  void fence() {
    clock = clock.union(toAcquire);
    toRelease = publish();
  }

  void beforeAtomic(Object array, int at, Probe.Atomicity atomicity) {
    ShadowArray shadow = launch.shadows.get(array);
    if (shadow != null && frame != null) {
      access(
          array,
          at,
          atomicity.writes ? Access.Kind.ATOMIC_WRITE : Access.Kind.ATOMIC_READ,
          atomicity.reads,
          frame.site());
      if (atomicity.writes) {
        shadow.release(at, atomicity.orders ? publish() : toRelease);
      }
    }
  }

  void afterAtomic(Object array, int at, Probe.Atomicity atomicity) {
    ShadowArray shadow = launch.shadows.get(array);
    if (shadow != null && atomicity == Probe.Atomicity.ACQUIRE) {
      clock = clock.union(shadow.released(at));
    } else if (shadow != null && atomicity.reads) {
      toAcquire = toAcquire.union(shadow.released(at));
    }
  }

  @Override
  public String toString() {
    List<Integer> own = IntStream.of(index).boxed().toList();
    return block == null
        ? "index " + (own.size() == 1 ? own.get(0) : tuple(own))
        : "thread " + tuple(own) + " of block " + tuple(block.index);
  }

  private static String tuple(List<Integer> coordinates) {
    return coordinates.stream().map(String::valueOf).collect(joining(", ", "(", ")"));
  }
}
