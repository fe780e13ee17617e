package dev.cudakernel.runtime.internal.cpu;

import dev.cudakernel.internal.Activation;
import dev.cudakernel.internal.GridPlace;
import dev.cudakernel.internal.KernelThread;
import dev.cudakernel.internal.Lanes;
import dev.cudakernel.internal.Scheduler;
import dev.cudakernel.runtime.internal.FullHeap;
import dev.cudakernel.runtime.internal.resumable.ResumableKernel;
import dev.cudakernel.runtime.spi.CpuCall;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;

/**
 * Plays all threads of one block after another, in a kernel's resumable form.
 *
 * <p>A <i>sweep</i> runs each ready lane of one warp to its next suspension. Code that has no
 * resumable form may wait too. Its JVM thread then stays with that lane, and another takes over
 * this runner. So only one JVM thread works on it at a time, and all its state is in fields.
 */
final class BlockRunner extends PlacedThread implements Scheduler {
  /** A warp keeps its turn for so many sweeps, since it may be waiting for another in a loop. */
  private static final int SWEEPS_PER_TURN = 256;

  private static final int POLLING_SWEEPS_PER_TURN = 32;
  private static final int POLLS_PER_YIELD = 32;

  /** A loop that has no resumable form needs a JVM thread to yield, so it may poll for longer. */
  private static final int POLLS_PER_BLOCKING_YIELD = 16_384;

  private static final int POLLS_PER_PAUSE = POLLS_PER_BLOCKING_YIELD / 16;

  private final Residents residents;
  private final Inspector.@Nullable Inspection inspection;
  private final CountDownLatch finished = new CountDownLatch(1);
  private final List<Blocked> blocked = new ArrayList<>();
  private final Runnable play = this::play;
  private final Runnable carry = this::carry;
  private @Nullable Throwable failure;

  @SuppressWarnings("NullAway.Init") // No thread runs before its warp is set.
  private ResidentWarp warp;

  private int lane;

  // Copies of the current warp's fields, which save a load in each thread's turn.
  private Activation[] calls = {};
  private int votes;

  /** The lanes that have yet to run in this sweep. */
  private int sweep;

  private int sweepsLeft;
  private int polls;

  /** Stands for a lane's innermost call while a JVM thread is blocked there. */
  private static final class Blocked extends Activation {
    final CountDownLatch turn = new CountDownLatch(1);

    Blocked() {
      super(null);
    }

    @Override
    public void run(Scheduler scheduler) {
      turn.countDown();
    }
  }

  BlockRunner(Grid grid, CpuLaunch launch, ResumableKernel kernel) {
    super(launch);
    this.inspection = launch.inspection();
    CpuCall call = inspection == null ? this : inspection.translate(this);
    this.residents = new Residents(grid, launch, () -> kernel.newThread(call), this::onStart);
  }

  /** Starts so many clusters at once, and returns when the grid has no more for it. */
  void run(long clusters) {
    try {
      for (long i = 0; i < clusters; i++) {
        residents.adopt();
      }
    } catch (RuntimeException | Error e) {
      abort(e);
    }
    carry();
    FullHeap.await(finished);
    if (failure instanceof RuntimeException e) {
      throw e;
    }
    if (failure instanceof Error e) {
      throw e;
    }
  }

  private void onStart(ResidentWarp started) {
    warp = started;
    for (int i = 0; inspection != null && i < started.calls.length; i++) {
      lane = i;
      started.standIns[i] = inspection.start(this);
    }
  }

  private void abort(Throwable cause) {
    failure = failure == null ? cause : failure;
    launch.abort();
  }

  /** Works on this runner until it is finished, or another JVM thread has taken it over. */
  private void carry() {
    try {
      runAsCurrent(play);
    } catch (RuntimeException | Error e) {
      abort(e);
      windUp();
    }
  }

  private void play() {
    while (sweep != 0 || startSweep()) {
      Activation call = calls[Integer.numberOfTrailingZeros(sweep)];
      if (call instanceof Blocked other) {
        next(Blocked.class, sweep);
        blocked.remove(other);
        other.run(this);
        return;
      }
      try {
        call.run(this);
      } catch (Throwable thrown) {
        sweep = 0;
        if (!launch.hasFaulted()) {
          ResumableKernel.restoreStack(thrown, warp.calls[lane]);
          fail(inspection == null ? thrown : inspection.explain(thrown));
        }
      }
    }
    windUp();
  }

  /** After a fault, each blocked JVM thread unwinds in turn, and then comes here itself. */
  private void windUp() {
    if (blocked.isEmpty()) {
      finished.countDown();
    } else {
      blocked.remove(blocked.size() - 1).run(this);
    }
  }

  private boolean startSweep() {
    if (launch.hasFaulted()) {
      return false;
    }
    if (sweepsLeft > 0) {
      warp.endCompleteCalls();
    }
    sweepsLeft -= residents.hasPolled ? SWEEPS_PER_TURN / POLLING_SWEEPS_PER_TURN : 1;
    if (sweepsLeft <= 0 || warp.ready == 0) {
      ResidentWarp next = residents.next();
      if (next == null) {
        return false;
      }
      warp = next;
      sweepsLeft = SWEEPS_PER_TURN;
    }
    calls = warp.calls;
    votes = warp.votes;
    sweep = warp.ready;
    warp.ready = 0;
    return true;
  }

  @Override
  public int sweep() {
    return sweep;
  }

  @Override
  public @Nullable Activation next(Class<?> form, int lanes) {
    if (lanes == 0 || lanes != sweep) {
      return null;
    }
    int first = Integer.numberOfTrailingZeros(lanes);
    Activation call = calls[first];
    if (call.getClass() != form) {
      return null;
    }
    sweep = lanes & (lanes - 1);
    lane = first;
    polls = 0;
    return call;
  }

  @Override
  public void continueIn(@Nullable Activation call) {
    if (call != null) {
      warp.calls[lane] = call;
      warp.ready |= 1 << lane;
      return;
    }
    warp.alive &= ~(1 << lane);
    if (inspection != null) {
      warp.standIns[lane].end();
    }
  }

  @Override
  public boolean yields() {
    if (polls < POLLS_PER_YIELD) {
      return false;
    }
    warp.ready |= 1 << lane;
    sweepsLeft = 1;
    return true;
  }

  @Override
  public GridPlace place() {
    return inspection == null ? this : warp.standIns[lane].grid();
  }

  @Override
  protected KernelThread acting() {
    return inspection == null ? this : warp.standIns[lane];
  }

  @Override
  protected void onCheckpoint() {
    residents.hasPolled = true;
    if (++polls >= POLLS_PER_BLOCKING_YIELD && yields()) {
      blockJvmThread();
    }
  }

  @Override
  protected void onPause() {
    polls += POLLS_PER_PAUSE;
  }

  /** Only code that has no resumable form gets here. */
  @Override
  public void await() {
    if (!launch.formChoice.isAbandoned()) {
      StackTraceElement[] frames = withUserFrameOnTop(new Throwable()).getStackTrace();
      launch.formChoice.abandon(
          "its wait at " + frames[0] + " is reached through code that cannot be rewritten");
    }
    blockJvmThread();
  }

  private void blockJvmThread() {
    exitIfFaulted();
    Activation[] ofWarp = calls;
    int own = lane;
    Activation call = ofWarp[own];
    Blocked waiter = new Blocked();
    blocked.add(waiter);
    ofWarp[own] = waiter;
    try {
      Grid.KERNEL_THREADS.execute(carry);
      FullHeap.await(waiter.turn);
    } catch (RuntimeException | Error noThread) {
      blocked.remove(waiter);
      throw noThread;
    } finally {
      ofWarp[own] = call;
    }
    exitIfFaulted();
  }

  @Override
  Block block() {
    return warp.block;
  }

  @Override
  public int rank() {
    return warp.firstRank + lane;
  }

  @Override
  public int lane() {
    return lane;
  }

  @Override
  int nextSharedOrdinal() {
    return warp.sharedArrays[lane]++;
  }

  @Override
  public void arriveAtBarrier(Scope scope, boolean vote) {
    if (scope == Scope.BLOCK || (scope == Scope.CLUSTER && clusterSize() == 1)) {
      if (vote) {
        warp.voting |= 1 << lane;
      }
    } else if (scope == Scope.CLUSTER) {
      warp.atClusterBarrier |= 1 << lane;
    } else {
      warp.atGridBarrier |= 1 << lane;
    }
  }

  @Override
  public void arriveInWarp(int mask, long value, @Nullable Object object) {
    requireOwnLaneIn(mask);
    warp.arriveInCall(lane, mask, value, object);
  }

  @Override
  public void arriveAtNamedBarrier(int id, int threads, boolean waits) {
    warp.block.namedBarriers().arrive(id, threads, waits ? warp.waitAtNamedBarrier(lane) : null);
  }

  @Override
  public int leaveBarrier() {
    return votes;
  }

  @Override
  public Lanes leaveWarpCall() {
    return warp.resultOf(lane);
  }
}
