package dev.cudakernel.testing.internal;

import static java.util.stream.Collectors.joining;

import dev.cudakernel.internal.GridPlace;
import dev.cudakernel.internal.KernelThread;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One thread of a grid or one call of an index kernel, with what is ordered before it. */
final class Strand extends KernelThread {
  /** A loop that waits on a plain read must let the writer run, so that their race is found. */
  private static final int ACCESSES_PER_CHECKPOINT = 64;

  /** Null in an index kernel. */
  final @Nullable Team team;

  final CheckedLaunch launch;
  final int rank;

  @Nullable Frame frame;
  Known known = Known.NOTHING;
  int phase;

  /** Whether a return statement is taking it out of the kernel. */
  boolean returnedEarly;

  private final KernelThread host;
  private final long key;
  private final int[] index;
  private int time = 1;
  private int accesses;
  private volatile boolean over;
  private @Nullable CheckedPlace place;

  /** What its atomic writes publish, as of its last fence. */
  Known fenced = Known.NOTHING;

  /** What its atomic reads have met, which its next fence makes known. */
  Known met = Known.NOTHING;

  interface Body {
    void run() throws Throwable;
  }

  private Strand(
      CheckedLaunch launch, KernelThread host, @Nullable Team team, int rank, int[] index) {
    this.launch = launch;
    this.host = host;
    this.team = team;
    this.rank = rank;
    this.index = index;
    this.key = launch.keys.incrementAndGet();
  }

  static Strand ofIndex(CheckedLaunch launch, KernelThread host, int[] index) {
    return new Strand(launch, host, null, 0, index);
  }

  static Strand ofThread(CheckedLaunch launch, KernelThread host) {
    GridPlace real = host.grid();
    int[] index = {real.threadIdx(0), real.threadIdx(1), real.threadIdx(2)};
    synchronized (launch) {
      Team team =
          launch.teams.computeIfAbsent(
              List.of(real.blockIdx(0), real.blockIdx(1), real.blockIdx(2)),
              block -> new Team(launch.keys.incrementAndGet(), block, real.blockThreads()));
      Strand strand = new Strand(launch, host, team, real.rank(), index);
      team.join(strand);
      strand.place = new CheckedPlace(strand, team, real);
      return strand;
    }
  }

  void run(Body body) throws Throwable {
    KernelThread.makeCurrent(this);
    try {
      body.run();
      if (place != null) {
        place.leave();
      }
    } finally {
      KernelThread.makeCurrent(host);
      over = true;
      // Its accesses keep it alive, and need only its name.
      place = null;
      known = Known.NOTHING;
      fenced = Known.NOTHING;
      met = Known.NOTHING;
    }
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

  boolean follows(Access access) {
    Strand other = access.strand();
    return other == this
        || known.timeOf(other.key) >= access.time()
        || (other.team != null
            && (other.team == team ? phase : known.timeOf(other.team.key)) > access.phase());
  }

  /** Whether it is certain that no thread will ever follow this access of its own. */
  boolean isBeyondReach(Access access) {
    return team == null ? over && time == access.time() : team.over && !team.published;
  }

  /** All that it knows, and has done so far. What it does from now on is later. */
  Known publish() {
    if (team != null) {
      team.published = true;
    }
    return snapshot();
  }

  /** Likewise, for its own block alone. */
  Known snapshot() {
    Known all = known.with(key, time++);
    return team == null || phase == 0 ? all : all.with(team.key, phase);
  }

  void access(Object array, int at, Access.Kind kind, boolean reads, Site site) {
    launch.unwritten.step();
    if (++accesses % ACCESSES_PER_CHECKPOINT == 0) {
      KernelThread.checkpoint(host);
    }
    Shadow shadow = launch.shadows.get(array);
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
    known = known.union(met);
    fenced = publish();
  }

  void beforeAtomic(Object array, int at, Probe.Atomicity atomicity) {
    Shadow shadow = launch.shadows.get(array);
    if (shadow != null && frame != null) {
      access(
          array,
          at,
          atomicity.writes ? Access.Kind.ATOMIC_WRITE : Access.Kind.ATOMIC_READ,
          atomicity.reads,
          frame.site());
      if (atomicity.writes) {
        shadow.release(at, atomicity.orders ? publish() : fenced);
      }
    }
  }

  void afterAtomic(Object array, int at, Probe.Atomicity atomicity) {
    Shadow shadow = launch.shadows.get(array);
    if (shadow != null && atomicity == Probe.Atomicity.ACQUIRE) {
      known = known.union(shadow.released(at));
    } else if (shadow != null && atomicity.reads) {
      met = met.union(shadow.released(at));
    }
  }

  @Override
  public String toString() {
    List<Integer> own = IntStream.of(index).boxed().toList();
    return team == null
        ? "index " + (own.size() == 1 ? own.get(0) : tuple(own))
        : "thread " + tuple(own) + " of block " + tuple(team.index);
  }

  private static String tuple(List<Integer> coordinates) {
    return coordinates.stream().map(String::valueOf).collect(joining(", ", "(", ")"));
  }
}
