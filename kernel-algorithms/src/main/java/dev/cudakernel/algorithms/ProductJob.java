package dev.cudakernel.algorithms;

import static dev.cudakernel.Gpu.blockIdx;

/**
 * A {@link Multiplication} as its kernels see it. A grid's z counts the matrices of the result, of
 * which each of the batch has one for each part.
 *
 * <p>The kernels bound each index by its own array, and not by these sizes. The compiler then drops
 * their checks for every launch, where a guess at the launch's shapes would fit only one form.
 *
 * @param depth the length of a part along the inner dimension, in units of {@link #UNIT}
 */
record ProductJob(
    int m,
    int n,
    int k,
    int parts,
    int depth,
    boolean transposeA,
    boolean transposeB,
    boolean accumulates) {
  /** Parts start at multiples of this, so that no tile or wide load lies in two. */
  static final int UNIT = 64;

  /** Which of so many matrices of A or B this block reads. A single one serves all blocks. */
  int batch(int matrices) {
    return Math.min(blockIdx.z() / Math.max(1, parts), matrices - 1);
  }

  int start() {
    return Math.max(0, blockIdx.z() % Math.max(1, parts) * depth * UNIT);
  }

  int end() {
    return start() + Math.min(k - start(), depth * UNIT);
  }

  /** How many tiles cover C. */
  int tiles(int height, int width) {
    return sizes().tiles(height, width);
  }

  /** Where this block's tile lies in C. */
  Product.Corner corner(int height, int width) {
    return sizes().corner(blockIdx.x(), height, width);
  }

  private Product sizes() {
    return new Product(m, n, k, false, false);
  }
}
