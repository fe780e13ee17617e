package dev.cudakernel.algorithms;

import static dev.cudakernel.Gpu.blockDim;
import static dev.cudakernel.Gpu.blockIdx;
import static dev.cudakernel.Gpu.syncThreads;
import static dev.cudakernel.Gpu.threadIdx;

import dev.cudakernel.Atomic;
import dev.cudakernel.DeviceFunction;
import dev.cudakernel.Warp;
import java.util.function.BinaryOperator;

/**
 * Gives each block the fold of the blocks before it, within one launch. It relies on blocks
 * starting in the order of their numbers.
 *
 * <p>Blocks form groups. Each publishes its own total, and the last of a group also publishes the
 * running total for the next group. A block's threads wait for one of these values each, and then
 * fold them. So, unlike in Merrill and Garland's look-back, the order of the operations does not
 * depend on which block was faster, and floats give the same bits on every run.
 *
 * @param totals a slot for each thread of a block, in each group. The first slot has the running
 *     total, so a group has one block less than a block has threads
 * @param scratch shared cells, of which this takes those from {@code at} on
 */
@DeviceFunction
record LookBack<T>(
    Totals<T> totals, Boxes.Cells<T> scratch, int at, T identity, BinaryOperator<T> operator) {

  /** The shared cells that it takes, which are two for each warp. */
  static final int SCRATCH = 2 * Tiling.MAX_THREADS / Warp.SIZE;

  /** Values that blocks hand to later blocks. */
  interface Totals<T> {
    void publish(int slot, T value);

    T await(int slot);
  }

  /** Values of any type, each with a flag that starts as 0. */
  @SuppressWarnings("ArrayRecordComponent")
  record Flagged<T>(T[] values, long[] ready) implements Totals<T> {
    @Override
    public void publish(int slot, T value) {
      values[slot] = value;
      Atomic.setRelease(ready, slot, 1);
    }

    @Override
    public T await(int slot) {
      while (Atomic.getAcquire(ready, slot) == 0) {
        // The block that publishes it has started already.
      }
      return values[slot];
    }
  }

  /** Counts, which need no flag: a state starts as 0, and then is the count's complement. */
  @SuppressWarnings("ArrayRecordComponent")
  record Counts(int[] states) implements Totals<Boxes.IntBox> {
    @Override
    public void publish(int slot, Boxes.IntBox count) {
      Atomic.setOpaque(states, slot, ~count.value());
    }

    @Override
    public Boxes.IntBox await(int slot) {
      int state;
      do {
        state = Atomic.getOpaque(states, slot);
      } while (state == 0);
      return new Boxes.IntBox(~state);
    }
  }

  /** How many slots a launch needs. */
  static long slots(int blocks, int threads) {
    return (blocks / (threads - 1) + 1L) * threads;
  }

  static boolean endsAGroup() {
    return place() == blockDim.x() - 2;
  }

  /** Shares a warp's total, which its last lane gives, with the block. It holds a barrier. */
  void shareWithBlock(T ofWarp) {
    if (Warp.laneId() == Warp.SIZE - 1) {
      scratch.set(at + threadIdx.x() / Warp.SIZE, ofWarp);
    }
    syncThreads();
  }

  /** The shared totals of some warps, folded. The operator sees no other, as it might throw. */
  T ofWarps(int from, int to) {
    T sum = identity;
    for (int warp = 0; warp < blockDim.x() / Warp.SIZE; warp++) {
      T total = scratch.get(at + warp);
      sum = operator.apply(sum, warp >= from && warp < to ? total : identity);
    }
    return sum;
  }

  /**
   * Publishes this block's total, after {@link #shareWithBlock}. Work that follows this call and
   * precedes {@link #beforeBlock} gives the earlier blocks time.
   *
   * @param lastStart where the fold that later blocks continue starts: in that warp of this block,
   *     or before this block if it is negative. Only the block's last thread need know it.
   */
  void publish(int lastStart) {
    if (isLastThread()) {
      totals.publish(firstSlot() + place() + 1, ofWarps(lastStart, blockDim.x() / Warp.SIZE));
    }
  }

  /**
   * The totals of the blocks from {@code firstBlock} up to this one, folded. The whole block calls
   * it, and it holds a barrier.
   */
  T beforeBlock(int firstBlock, int lastStart) {
    int warps = blockDim.x() / Warp.SIZE;
    int t = threadIdx.x();
    // Thread 0 takes the running total, which ends with the last block of the group before.
    boolean waits = t <= place() && blockIdx.x() - place() + t - 1 >= firstBlock;
    T through = WarpFold.inclusiveScan(waits ? totals.await(firstSlot() + t) : identity, operator);
    if (Warp.laneId() == Warp.SIZE - 1) {
      scratch.set(at + warps + t / Warp.SIZE, through);
    }
    syncThreads();
    T before = identity;
    for (int warp = 0; warp < warps; warp++) {
      before = operator.apply(before, scratch.get(at + warps + warp));
    }
    if (isLastThread() && endsAGroup()) {
      totals.publish(
          firstSlot() + blockDim.x(),
          operator.apply(lastStart < 0 ? before : identity, ofWarps(lastStart, warps)));
    }
    return before;
  }

  private static boolean isLastThread() {
    return threadIdx.x() == blockDim.x() - 1;
  }

  /** This block's place in its group. */
  private static int place() {
    return blockIdx.x() % (blockDim.x() - 1);
  }

  private static int firstSlot() {
    return blockIdx.x() / (blockDim.x() - 1) * blockDim.x();
  }
}
