package dev.cudakernel.algorithms;

import static dev.cudakernel.Gpu.threadIdx;

import dev.cudakernel.DeviceFunction;
import dev.cudakernel.Warp;

/**
 * One lane's share of some neighbouring elements, which each warp moves in rows of 32. With a first
 * index that is not negative and a test against the end, the compiler can see that no index
 * overflows, and gives all rows one address and constant offsets.
 */
@DeviceFunction
record Rows(int first, int end) {
  /**
   * For a block that has {@code count} elements from {@code start} on, and {@code rows} for each
   * warp. They lie in an array of that length, so no index of them needs a check.
   */
  static Rows of(int start, int count, int rows, int length) {
    return new Rows(
        Math.max(0, start + Math.min(place(0, rows), count)),
        Math.min(length, Math.max(0, start + count)));
  }

  /** Where this lane's element of a row lies among those of its block. */
  static int place(int row, int rows) {
    return threadIdx.x() / Warp.SIZE * rows * Warp.SIZE + Warp.laneId() + row * Warp.SIZE;
  }

  boolean has(int row) {
    return row * Warp.SIZE < end - first;
  }

  int index(int row) {
    return first + row * Warp.SIZE;
  }
}
