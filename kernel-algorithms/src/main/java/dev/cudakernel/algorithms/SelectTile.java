package dev.cudakernel.algorithms;

import static dev.cudakernel.Gpu.blockDim;
import static dev.cudakernel.Gpu.blockIdx;
import static dev.cudakernel.Gpu.gridDim;
import static dev.cudakernel.Gpu.threadIdx;

import dev.cudakernel.DeviceFunction;
import dev.cudakernel.Shared;
import dev.cudakernel.Unroll;
import dev.cudakernel.Warp;
import java.util.function.IntPredicate;

/**
 * One block's part of a selection. It tests its indices, lists those that pass, learns how many the
 * blocks before it have kept, and then moves the listed ones with neighbouring lanes. While it
 * waits it holds no elements, so many blocks fit, and the moves load theirs again.
 *
 * @param list shared room for the place of each index in the tile, and after that for {@link
 *     LookBack}
 */
@DeviceFunction
@SuppressWarnings("ArrayRecordComponent")
record SelectTile(SelectPass pass, char[] list) {
  // Users' compiled kernels rely on these two.
  static final int THREADS = Tiling.MAX_THREADS;
  private static final int ROWS = Integer.SIZE;

  /** It is a power of two, so no index of the last tile wraps. */
  static final int SIZE = THREADS * ROWS;

  /** How many tests have their loads in flight together. */
  private static final int TESTS = 16;

  /** The length of the shared array. */
  static final int SCRATCH = SIZE + 2 * LookBack.SCRATCH;

  /** Each int as two chars, since a kernel declares one array for both purposes. */
  private record Halves(char[] array) implements Boxes.Cells<Boxes.IntBox> {
    @Override
    public int length() {
      return array.length / 2;
    }

    @Override
    public Boxes.IntBox get(int index) {
      return new Boxes.IntBox(array[2 * index] | array[2 * index + 1] << Character.SIZE);
    }

    @Override
    public void set(int index, Boxes.IntBox box) {
      array[2 * index] = (char) box.value();
      array[2 * index + 1] = (char) (box.value() >>> Character.SIZE);
    }

    @Override
    public Boxes.IntBox[] local(int length) {
      return new Boxes.IntBox[length];
    }

    @Override
    public void requireShared() {
      Shared.require(array);
    }
  }

  /** Whether this thread is the one that writes the count. */
  static boolean isLastThread() {
    return blockIdx.x() == gridDim.x() - 1 && threadIdx.x() == THREADS - 1;
  }

  /** Gives how many were kept up to the end of this block. */
  int run(IntPredicate test, SelectPass.Move kept, boolean partitions, SelectPass.Move rejected) {
    Shared.require(list);
    Tiling.require(blockDim.x() == THREADS && list.length >= SCRATCH);
    int start = blockIdx.x() * SIZE;
    int count = Math.min(SIZE, pass.length() - start);
    int flags = testOwn(test, start, count);
    LookBack<Boxes.IntBox> lookBack =
        new LookBack<>(
            new LookBack.Counts(pass.states()),
            new Halves(list),
            SIZE / 2,
            new Boxes.IntBox(0),
            Boxes.ofInts(Integer::sum));
    lookBack.shareWithBlock(
        new Boxes.IntBox(WarpFold.inclusiveScanInt(Integer.bitCount(flags), Integer::sum)));
    lookBack.publish(-1);
    int own = lookBack.ofWarps(0, THREADS / Warp.SIZE).value();
    if (partitions || Warp.any(flags != 0)) {
      listOwn(flags, lookBack.ofWarps(0, threadIdx.x() / Warp.SIZE).value(), own, partitions);
    }
    int before = lookBack.beforeBlock(0, -1).value();
    moveListed(0, own, before, kept);
    if (partitions) {
      moveListed(own, count - own, start - before, rejected);
    }
    if (isLastThread()) {
      pass.count()[0] = before + own;
    }
    return before + own;
  }

  /** A bit for each row in which this lane's index passes. */
  private int testOwn(IntPredicate test, int start, int count) {
    int first = start + Rows.place(0, ROWS);
    int flags = 0;
    if (blockIdx.x() < pass.length() / SIZE) {
      for (@Unroll(1) int batch = 0; batch < ROWS; batch += TESTS) {
        int passed = 0;
        for (@Unroll int row = 0; row < TESTS; row++) {
          passed |= test.test(first + (batch + row) * Warp.SIZE) ? 1 << row : 0;
        }
        flags |= passed << batch;
      }
    } else {
      for (@Unroll(1) int row = 0; row < ROWS && Rows.place(row, ROWS) < count; row++) {
        flags |= test.test(first + row * Warp.SIZE) ? 1 << row : 0;
      }
    }
    return flags;
  }

  /** The rejected places follow the kept ones, and those past the end come last. */
  private void listOwn(int flags, int beforeWarp, int keptByBlock, boolean partitions) {
    int next = beforeWarp;
    for (@Unroll(8) int row = 0; row < ROWS; row++) {
      boolean passed = (flags >> row & 1) != 0;
      int lanes = Warp.ballot(passed);
      int keptBefore = next + Integer.bitCount(lanes & ((1 << Warp.laneId()) - 1));
      int place = Rows.place(row, ROWS);
      if (passed || partitions) {
        list[(passed ? keptBefore : keptByBlock + place - keptBefore) & (SIZE - 1)] = (char) place;
      }
      next += Integer.bitCount(lanes);
    }
  }

  private void moveListed(int from, int count, int target, SelectPass.Move move) {
    // Each warp's targets start at a multiple of 32, so that it writes whole lines.
    int next = (threadIdx.x() - (target & (Warp.SIZE - 1))) & (THREADS - 1);
    for (@Unroll(1) int left = count - next; left > 3 * THREADS; left -= 4 * THREADS) {
      // With their indices at hand, four moves are checked with one branch, and load together.
      int first = listed(from + next);
      int second = listed(from + next + THREADS);
      int third = listed(from + next + 2 * THREADS);
      int fourth = listed(from + next + 3 * THREADS);
      move.apply(first, target + next);
      move.apply(second, target + next + THREADS);
      move.apply(third, target + next + 2 * THREADS);
      move.apply(fourth, target + next + 3 * THREADS);
      next += 4 * THREADS;
    }
    for (@Unroll(1) int last = next; last < count; last += THREADS) {
      move.apply(listed(from + last), target + last);
    }
  }

  private int listed(int position) {
    return blockIdx.x() * SIZE + list[position & (SIZE - 1)];
  }
}
