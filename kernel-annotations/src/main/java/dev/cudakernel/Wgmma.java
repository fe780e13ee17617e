package dev.cudakernel;

import dev.cudakernel.Intrinsic.Effect;
import dev.cudakernel.Intrinsic.Indexed;
import dev.cudakernel.internal.Demands;
import dev.cudakernel.internal.GridPlace;
import dev.cudakernel.internal.GroupProduct;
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
 * B has N / 64 such boxes, one after the other. A B that is stored transposed has N rows of 64
 * columns in the same room. The CPU device multiplies at once. In a checked kernel the four warps
 * meet before each product and each commit, which costs time.
 */
public final class Wgmma {
  /** The number of rows, and of columns, in a box of A or B. */
  public static final int BOX = 64;

  private static final String SHARED_OPERANDS =
      "java::holds_operands($0.length, $1, $2, $1.length, $3, $4, $3.length, $5) &&"
          + " java::is_whole_group(fault)";
  private static final String SHARED_B =
      "java::holds_operands($0.length, $2, $3, $2.length, $2, $3, $2.length, $4) &&"
          + " java::is_whole_group(fault)";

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
      requires = SHARED_OPERANDS,
      otherwise = Demands.OPERANDS)
  public static void multiplyHalves(
      float[] sums,
      @Indexed(writes = false) short[] a,
      int boxA,
      @Indexed(writes = false) short[] b,
      int boxB,
      int step) {
    multiply(SmallFloat.HALF, sums, boxAt(a, boxA, step), b, boxB, step, false);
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
      requires = SHARED_OPERANDS,
      otherwise = Demands.OPERANDS)
  public static void multiplyBFloats(
      float[] sums,
      @Indexed(writes = false) short[] a,
      int boxA,
      @Indexed(writes = false) short[] b,
      int boxB,
      int step) {
    multiply(SmallFloat.BFLOAT, sums, boxAt(a, boxA, step), b, boxB, step, false);
  }

  /** Like {@link #multiplyHalves}, for a B that is stored transposed. */
  @Intrinsic(
      value = "java::multiply_group<false, 0>($0, $0.length, $1 + $2 + 16 * $5, $3 + $4 + 16 * $5)",
      effect = Effect.COLLECTIVE,
      architecture = "sm_90a",
      requires = SHARED_OPERANDS,
      otherwise = Demands.OPERANDS)
  public static void multiplyHalvesTransposed(
      float[] sums,
      @Indexed(writes = false) short[] a,
      int boxA,
      @Indexed(writes = false) short[] b,
      int boxB,
      int step) {
    multiply(SmallFloat.HALF, sums, boxAt(a, boxA, step), b, boxB, step, true);
  }

  /**
   * Starts a product whose A is in registers. Each warp holds its 16 rows as {@link Mma} does.
   *
   * @param sums this thread's part of the result
   * @param a this thread's part of A
   * @param b holds B
   * @param boxB the index of B's first box
   * @param step from 0 to 3: which 16 of B's rows
   * @param transposed whether B is stored transposed, which should be a constant
   */
  @Intrinsic(
      value = "java::multiply_fragment<false>($0, $0.length, $1, $2 + $3, $4, $5)",
      effect = Effect.COLLECTIVE,
      architecture = "sm_90a",
      requires = SHARED_B,
      otherwise = Demands.OPERANDS)
  public static void multiplyHeld(
      float[] sums,
      Mma.HalfA a,
      @Indexed(writes = false) short[] b,
      int boxB,
      int step,
      boolean transposed) {
    GroupProduct.Operand held =
        GroupProduct.held(a.topLeft(), a.bottomLeft(), a.topRight(), a.bottomRight());
    multiply(SmallFloat.HALF, sums, held, b, boxB, step, transposed);
  }

  /** Like {@link #multiplyBFloats}, for a B that is stored transposed. */
  @Intrinsic(
      value = "java::multiply_group<true, 0>($0, $0.length, $1 + $2 + 16 * $5, $3 + $4 + 16 * $5)",
      effect = Effect.COLLECTIVE,
      architecture = "sm_90a",
      requires = SHARED_OPERANDS,
      otherwise = Demands.OPERANDS)
  public static void multiplyBFloatsTransposed(
      float[] sums,
      @Indexed(writes = false) short[] a,
      int boxA,
      @Indexed(writes = false) short[] b,
      int boxB,
      int step) {
    multiply(SmallFloat.BFLOAT, sums, boxAt(a, boxA, step), b, boxB, step, true);
  }

  /**
   * Starts a product whose A is in registers. Each warp holds its 16 rows as {@link Mma} does.
   *
   * @param sums this thread's part of the result
   * @param a this thread's part of A
   * @param b holds B
   * @param boxB the index of B's first box
   * @param step from 0 to 3: which 16 of B's rows
   * @param transposed whether B is stored transposed, which should be a constant
   */
  @Intrinsic(
      value = "java::multiply_fragment<true>($0, $0.length, $1, $2 + $3, $4, $5)",
      effect = Effect.COLLECTIVE,
      architecture = "sm_90a",
      requires = SHARED_B,
      otherwise = Demands.OPERANDS)
  public static void multiplyHeld(
      float[] sums,
      Mma.BFloatA a,
      @Indexed(writes = false) short[] b,
      int boxB,
      int step,
      boolean transposed) {
    GroupProduct.Operand held =
        GroupProduct.held(a.topLeft(), a.bottomLeft(), a.topRight(), a.bottomRight());
    multiply(SmallFloat.BFLOAT, sums, held, b, boxB, step, transposed);
  }

  private static GroupProduct.Operand boxAt(short[] a, int box, int step) {
    requireBoxes(a, box, 1);
    return (row, k) -> a[box + swizzled(row, 16 * step + k)];
  }

  private static void multiply(
      SmallFloat format,
      float[] sums,
      GroupProduct.Operand a,
      short[] b,
      int boxB,
      int step,
      boolean transposed) {
    Demands.that(
        (sums.length == 32 || sums.length == 64 || sums.length == 128) && step >= 0 && step < 4,
        Demands.OPERANDS);
    requireBoxes(b, boxB, 2 * sums.length / BOX);
    GroupProduct.Operand right =
        (column, k) ->
            transposed
                ? b[boxB + swizzled(column, 16 * step + k)]
                : b[boxB + column / BOX * BOX * BOX + swizzled(16 * step + k, column % BOX)];
    GroupProduct.add(format, sums, 0, 2 * sums.length, a, right);
  }

  private static void requireBoxes(short[] array, int first, int boxes) {
    GridPlace place = GridPlace.current();
    Demands.that(
        place.isShared(array)
            && (place.offsetOf(array) + 2L * first) % 1024 == 0
            && first >= 0
            && first <= array.length - boxes * BOX * BOX,
        Demands.OPERANDS);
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
