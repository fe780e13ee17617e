package dev.cudakernel;

import dev.cudakernel.Intrinsic.Effect;
import dev.cudakernel.Intrinsic.Indexed;
import dev.cudakernel.internal.Demands;
import dev.cudakernel.internal.GridPlace;
import dev.cudakernel.internal.SmallFloat;

/**
 * Hopper's matrix product by a warp group, which is four warps from a multiple of four on: CUDA's
 * {@code wgmma}. It adds A of 64 × 16 times B of 16 × N to sums in registers, while the threads go
 * on. All 128 must make each call together, in the order {@link #begin}, products, {@link #commit},
 * {@link #await}.
 *
 * <p>The sums are a local array of N / 2 floats, where N is 64, 128 or 256. For thread {@code t} of
 * the group, element {@code i} is row {@code t / 32 * 16 + t % 32 / 4 + i % 4 / 2 * 8} and column
 * {@code i / 4 * 8 + t % 4 * 2 + i % 2}. Leave them alone until the wait.
 *
 * <p>A and B lie in shared memory as swizzled boxes of 64 × 64, as {@link TensorCopy} leaves them;
 * B has N / 64 such boxes, one after the other. The CPU device multiplies at once. In a checked
 * kernel the four warps meet before each product and each commit, which costs time.
 */
public final class Wgmma {
  /** The number of rows, and of columns, in a box of A or B. */
  public static final int BOX = 64;

  private Wgmma() {}

  /**
   * Hands the sums to the tensor cores. Call it before the first product, and again whenever the
   * thread has used the sums.
   */
  @Intrinsic(
      value = "java::begin_products($0, $0.length)",
      effect = Effect.COLLECTIVE,
      architecture = "sm_90a",
      requires = "java::is_whole_group(fault)",
      otherwise = Demands.WHOLE_GROUP)
  public static void begin(float[] sums) {
    GridPlace place = GridPlace.current();
    Demands.that(
        (place.rank() | 127) < place.blockThreads()
            && GridPlace.exchange(Warp.ALL, 0).present() == Warp.ALL,
        Demands.WHOLE_GROUP);
  }

  /**
   * Starts a product of the bits of {@link Half} values.
   *
   * @param sums this thread's part of the result
   * @param a holds A
   * @param boxA the index of A's box
   * @param b holds B
   * @param boxB the index of B's first box
   * @param step from 0 to 3: which 16 of A's columns, and of B's rows
   */
  @Intrinsic(
      value =
          "java::multiply_group<false>($0, $0.length, $1 + $2 + 16 * $5, $3 + $4 + 16 * 64 * $5)",
      effect = Effect.COLLECTIVE,
      architecture = "sm_90a",
      requires =
          "java::holds_operands($0.length, $1, $2, $1.length, $3, $4, $3.length, $5) &&"
              + " java::is_whole_group(fault)",
      otherwise = Demands.OPERANDS)
  public static void multiplyHalves(
      float[] sums,
      @Indexed(writes = false) short[] a,
      int boxA,
      @Indexed(writes = false) short[] b,
      int boxB,
      int step) {
    multiply(SmallFloat.HALF, sums, a, boxA, b, boxB, step);
  }

  /**
   * Starts a product of the bits of {@link BFloat16} values.
   *
   * @param sums this thread's part of the result
   * @param a holds A
   * @param boxA the index of A's box
   * @param b holds B
   * @param boxB the index of B's first box
   * @param step from 0 to 3: which 16 of A's columns, and of B's rows
   */
  @Intrinsic(
      value =
          "java::multiply_group<true>($0, $0.length, $1 + $2 + 16 * $5, $3 + $4 + 16 * 64 * $5)",
      effect = Effect.COLLECTIVE,
      architecture = "sm_90a",
      requires =
          "java::holds_operands($0.length, $1, $2, $1.length, $3, $4, $3.length, $5) &&"
              + " java::is_whole_group(fault)",
      otherwise = Demands.OPERANDS)
  public static void multiplyBFloats(
      float[] sums,
      @Indexed(writes = false) short[] a,
      int boxA,
      @Indexed(writes = false) short[] b,
      int boxB,
      int step) {
    multiply(SmallFloat.BFLOAT, sums, a, boxA, b, boxB, step);
  }

  private static void multiply(
      SmallFloat format, float[] sums, short[] a, int boxA, short[] b, int boxB, int step) {
    GridPlace place = GridPlace.current();
    Demands.that(
        (sums.length == 32 || sums.length == 64 || sums.length == 128)
            && step >= 0
            && step < 4
            && place.isShared(a)
            && (place.offsetOf(a) + 2L * boxA) % 1024 == 0
            && boxA >= 0
            && boxA <= a.length - BOX * BOX
            && place.isShared(b)
            && (place.offsetOf(b) + 2L * boxB) % 1024 == 0
            && boxB >= 0
            && boxB <= b.length - 2 * BOX * sums.length,
        Demands.OPERANDS);
    int t = place.rank() % 128;
    for (int i = 0; i < sums.length; i++) {
      int row = t / 32 * 16 + t % 32 / 4 + i % 4 / 2 * 8;
      int column = i / 4 * 8 + t % 4 * 2 + i % 2;
      double sum = sums[i];
      for (int k = 16 * step; k < 16 * step + 16; k++) {
        sum +=
            (double) format.toFloat(a[boxA + swizzled(row, k)])
                * format.toFloat(b[boxB + column / BOX * BOX * BOX + swizzled(k, column % BOX)]);
      }
      sums[i] = (float) sum;
    }
  }

  private static int swizzled(int row, int column) {
    return row * BOX + (column ^ (row % 8 * 8));
  }

  /** Ends a group of products. */
  @Intrinsic(
      value =
"""
asm volatile("wgmma.commit_group.sync.aligned;" : : : "memory");
""",
      effect = Effect.COLLECTIVE,
      architecture = "sm_90a",
      // The assembler may make an empty product of this, which all four warps must issue.
      requires = "java::is_whole_group(fault)",
      otherwise = Demands.WHOLE_GROUP)
  public static void commit() {}

  /**
   * Waits until at most this many of the latest groups are unfinished, for this warp. More than 7
   * count as 7.
   */
  @Intrinsic(
      value = "java::await_products($0, $0.length, $1)",
      effect = Effect.COLLECTIVE,
      architecture = "sm_90a")
  public static void await(float[] sums, int pending) {
    Warp.sync();
  }
}
