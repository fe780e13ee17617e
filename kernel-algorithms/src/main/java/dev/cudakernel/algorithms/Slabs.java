package dev.cudakernel.algorithms;

import static dev.cudakernel.Gpu.syncThreads;
import static dev.cudakernel.Gpu.threadIdx;

import dev.cudakernel.Unroll;

/**
 * Streams floats or doubles through shared memory, for a block that makes a square of C. A
 * <i>slab</i> is a few steps along the inner dimension, of the square's rows of A or its columns of
 * B. The next two are loaded while the block multiplies.
 */
final class Slabs {
  static final int THREADS = 256;
  static final int SIDE = 128;
  static final int DEPTH = 8;

  /**
   * A slab has a row for each step of depth. The padding spreads a warp's stores over the banks.
   */
  static final int PITCH = SIDE + 4;

  private static final int SLAB = DEPTH * PITCH;
  private static final int PER_THREAD = SIDE * DEPTH / THREADS;

  /** The length of the shared array. */
  static final int SHARED = 4 * SLAB;

  /** How many elements a thread has on their way. */
  static final int IN_FLIGHT = 2 * PER_THREAD;

  private Slabs() {}

  /** Multiplies the slabs that start at these places of the shared array. */
  interface Step {
    void run(int ofA, int ofB);
  }

  static void forEach(
      ProductJob job,
      Product.Corner corner,
      Matrix a,
      Matrix b,
      Numbers slabs,
      Numbers next,
      Step step) {
    Side left = new Side(a, job.transposeA(), corner.row(), 0);
    Side right = new Side(b, !job.transposeB(), corner.column(), 1);
    int start = job.start();
    int end = job.end();
    left.fetch(start, end, next);
    right.fetch(start, end, next);
    for (@Unroll(1) int k = start; k < end; k += DEPTH) {
      int slab = (k / DEPTH & 1) * 2 * SLAB;
      left.stash(next, slabs, slab);
      right.stash(next, slabs, slab);
      syncThreads();
      left.fetch(k + DEPTH, end, next);
      right.fetch(k + DEPTH, end, next);
      step.run(slab, slab + SLAB);
    }
  }

  /**
   * The rows of A, or the columns of B, that a block needs. Neighbouring threads read neighbouring
   * elements, whichever way the matrix lies.
   *
   * @param goesDown whether the inner dimension runs down the matrix
   * @param number 0 for A and 1 for B
   */
  private record Side(Matrix matrix, boolean goesDown, int first, int number) {
    int lineOf(int i) {
      return goesDown ? threadIdx.x() % SIDE : threadIdx.x() / DEPTH + i * (THREADS / DEPTH);
    }

    int stepOf(int i) {
      return goesDown ? threadIdx.x() / SIDE + i * (THREADS / SIDE) : threadIdx.x() % DEPTH;
    }

    /**
     * A line past the matrix repeats the last one, since its sums are never stored. That, and the
     * choice outside the loops, leave few instructions for each load.
     */
    void fetch(int depth, int end, Numbers next) {
      for (@Unroll int i = 0; i < PER_THREAD; i++) {
        next.set(number * PER_THREAD + i, 0);
      }
      if (matrix.rows() == 0 || matrix.columns() == 0) {
        return;
      }
      if (goesDown) {
        int column = within(first + lineOf(0), matrix.columns());
        for (@Unroll int i = 0; i < PER_THREAD; i++) {
          int k = depth + stepOf(i);
          if (k >= 0 && k < Math.min(end, matrix.rows())) {
            next.set(number * PER_THREAD + i, matrix.get(k, column));
          }
        }
        return;
      }
      int k = depth + stepOf(0);
      if (k >= 0 && k < Math.min(end, matrix.columns())) {
        for (@Unroll int i = 0; i < PER_THREAD; i++) {
          next.set(
              number * PER_THREAD + i, matrix.get(within(first + lineOf(i), matrix.rows()), k));
        }
      }
    }

    private static int within(int index, int length) {
      return Math.min(Math.max(index, 0), length - 1);
    }

    void stash(Numbers next, Numbers slabs, int slab) {
      for (@Unroll int i = 0; i < PER_THREAD; i++) {
        slabs.set(
            slab + number * SLAB + stepOf(i) * PITCH + lineOf(i),
            next.get(number * PER_THREAD + i));
      }
    }
  }
}
