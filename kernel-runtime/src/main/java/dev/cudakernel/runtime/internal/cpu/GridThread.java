package dev.cudakernel.runtime.internal.cpu;

import static java.util.Objects.requireNonNull;

import dev.cudakernel.internal.Lanes;
import dev.cudakernel.runtime.internal.FullHeap;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;

/** Runs one thread of a grid from its start to its end, and blocks where that waits. */
final class GridThread extends PlacedThread {
  private @Nullable Block block;
  private @Nullable BlockWaits waits;
  private int rank;
  private int sharedArrays;

  // What the last wait gave.
  private int votes;
  private @Nullable Lanes lanes;

  /** Opens with the named barrier at which the thread has arrived to wait. */
  private @Nullable CountDownLatch opening;

  GridThread(CpuLaunch launch) {
    super(launch);
  }

  /** {@code waits} is null in a kernel whose threads never wait. */
  void run(Block block, @Nullable BlockWaits waits, int rank) {
    this.block = block;
    this.waits = waits;
    this.rank = rank;
    sharedArrays = 0;
    opening = null;
    callKernel();
  }

  @Override
  Block block() {
    return requireNonNull(block);
  }

  private BlockWaits waits() {
    if (waits == null) {
      throw new IllegalStateException(
          "The Java body of an intrinsic waits for other threads. Give it Effect.COLLECTIVE.");
    }
    return waits;
  }

  @Override
  public int rank() {
    return rank;
  }

  @Override
  public int lane() {
    return rank % WarpExchange.LANES;
  }

  @Override
  int nextSharedOrdinal() {
    return sharedArrays++;
  }

  @Override
  public void arriveAtBarrier(Scope scope, boolean vote) {
    exitIfFaulted();
    votes = waits().sync(scope, vote);
  }

  @Override
  public void arriveInWarp(int mask, long value, @Nullable Object object) {
    exitIfFaulted();
    requireOwnLaneIn(mask);
    lanes = waits().warpOf(rank).exchange(lane(), mask, value, object);
  }

  @Override
  public void arriveAtNamedBarrier(int id, int threads, boolean blocks) {
    exitIfFaulted();
    opening = blocks ? new CountDownLatch(1) : null;
    waits().named.arrive(id, threads, opening == null ? null : opening::countDown);
  }

  /** Any arrival but that at a named barrier has waited already. */
  @Override
  public void await() {
    if (opening != null) {
      FullHeap.await(opening);
      opening = null;
    }
    exitIfFaulted();
  }

  @Override
  public int leaveBarrier() {
    return votes;
  }

  @Override
  public Lanes leaveWarpCall() {
    return requireNonNull(lanes);
  }
}
