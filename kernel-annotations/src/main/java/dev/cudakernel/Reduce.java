package dev.cudakernel;

/**
 * How the values that an index kernel returns become one.
 *
 * <pre>{@code
 * @CudaKernel(reduce = Reduce.SUM)
 * static long dot(@Index int i, int[] a, int[] b) {
 *   return (long) a[i] * b[i];
 * }
 *
 * long total = VectorsLauncher.dot(Range.of(n), a, b);
 * }</pre>
 *
 * <p>The values are lined up in the order of their indices, of which the first varies fastest.
 * Neighbours are then joined in pairs, those results in pairs again, and so on; one that is left
 * over at the end of a round goes on to the next. This order depends only on the number of indices,
 * so a sum of floats has the same bits on every run and every device.
 */
public enum Reduce {
  /** The kernel is void. */
  NONE,

  /**
   * Adds ints, longs, floats or doubles. Integers wrap, as with {@code +}. An empty range gives 0,
   * and the sum is never {@code -0.0}.
   */
  SUM,

  /**
   * Takes {@link Math#min} of ints, longs, floats or doubles, so any NaN wins. An empty range gives
   * the type's largest value, which for floats is infinity.
   */
  MIN,

  /**
   * Takes {@link Math#max} of ints, longs, floats or doubles, so any NaN wins. An empty range gives
   * the type's least value, which for floats is negative infinity.
   */
  MAX,

  /** Applies {@code &} to booleans, ints or longs. An empty range gives true, or -1. */
  AND,

  /** Applies {@code |} to booleans, ints or longs. An empty range gives false, or 0. */
  OR,

  /** Applies {@code ^} to booleans, ints or longs. An empty range gives false, or 0. */
  XOR,

  /**
   * Calls {@link Combinable#combine} on records. An empty range is an {@link
   * IllegalArgumentException}.
   */
  COMBINE
}
