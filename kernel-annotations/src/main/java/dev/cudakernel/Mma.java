package dev.cudakernel;

import dev.cudakernel.Intrinsic.Effect;
import dev.cudakernel.Intrinsic.Indexed;
import dev.cudakernel.internal.Demands;
import dev.cudakernel.internal.GridPlace;
import dev.cudakernel.internal.SmallFloat;

/**
 * A warp's matrix product on the tensor cores, CUDA's {@code mma.sync.m16n8k16}: A of 16 × 16 times
 * B of 16 × 8. For bytes it is {@code m16n8k32}: A of 16 × 32 times B of 32 × 8. Each lane holds a
 * fragment of each matrix. All 32 lanes must make each call together.
 *
 * <p>Below, a lane has {@code g = lane / 4} and {@code t = 2 * (lane % 4)}. The products are exact.
 * A GPU's sum of floats may differ from the CPU device's in its last bits.
 */
public final class Mma {
  private Mma() {}

  /**
   * A lane's part of A, as the bits of four {@link Half2}.
   *
   * @param topLeft row g, columns t and t + 1
   * @param bottomLeft row g + 8, the same columns
   * @param topRight row g, columns t + 8 and t + 9
   * @param bottomRight row g + 8, those columns
   */
  public record HalfA(int topLeft, int bottomLeft, int topRight, int bottomRight) {}

  /**
   * A lane's part of B, as the bits of two {@link Half2}.
   *
   * @param top column g, rows t and t + 1
   * @param bottom column g, rows t + 8 and t + 9
   */
  public record HalfB(int top, int bottom) {}

  /**
   * A lane's part of A, as the bits of four {@link BFloat16x2}.
   *
   * @param topLeft row g, columns t and t + 1
   * @param bottomLeft row g + 8, the same columns
   * @param topRight row g, columns t + 8 and t + 9
   * @param bottomRight row g + 8, those columns
   */
  public record BFloatA(int topLeft, int bottomLeft, int topRight, int bottomRight) {}

  /**
   * A lane's part of B, as the bits of two {@link BFloat16x2}.
   *
   * @param top column g, rows t and t + 1
   * @param bottom column g, rows t + 8 and t + 9
   */
  public record BFloatB(int top, int bottom) {}

  /**
   * A lane's part of a result of 16 × 8.
   *
   * @param topLeft row g, column t
   * @param topRight row g, column t + 1
   * @param bottomLeft row g + 8, column t
   * @param bottomRight row g + 8, column t + 1
   */
  public record Sums(float topLeft, float topRight, float bottomLeft, float bottomRight) {}

  /**
   * A lane's part of an A of signed bytes. Each int holds four, with the first in its lowest bits.
   *
   * @param topLeft row g, columns 2t to 2t + 3
   * @param bottomLeft row g + 8, the same columns
   * @param topRight row g, columns 2t + 16 to 2t + 19
   * @param bottomRight row g + 8, those columns
   */
  public record ByteA(int topLeft, int bottomLeft, int topRight, int bottomRight) {}

  /**
   * A lane's part of a B of signed bytes. Each int holds four, with the first in its lowest bits.
   *
   * @param top column g, rows 2t to 2t + 3
   * @param bottom column g, rows 2t + 16 to 2t + 19
   */
  public record ByteB(int top, int bottom) {}

  /**
   * A lane's part of an integer result of 16 × 8.
   *
   * @param topLeft row g, column t
   * @param topRight row g, column t + 1
   * @param bottomLeft row g + 8, column t
   * @param bottomRight row g + 8, column t + 1
   */
  public record IntSums(int topLeft, int topRight, int bottomLeft, int bottomRight) {}

  /** A × B + C. The kernel must state {@code architecture = "sm_80"} or later. */
  @Intrinsic(
      value =
"""
asm volatile("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 "
    "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
    : "+f"($2.topLeft), "+f"($2.topRight), "+f"($2.bottomLeft), "+f"($2.bottomRight)
    : "r"($0.topLeft), "r"($0.bottomLeft), "r"($0.topRight), "r"($0.bottomRight), "r"($1.top), "r"($1.bottom));
return $2;
""",
      effect = Effect.COLLECTIVE,
      architecture = "sm_80",
      requires = "java::is_whole_warp()",
      otherwise = Demands.WHOLE_WARP)
  public static Sums multiplyAdd(HalfA a, HalfB b, Sums c) {
    return multiplyAdd(
        SmallFloat.HALF, c, a.topLeft, a.bottomLeft, a.topRight, a.bottomRight, b.top, b.bottom);
  }

  /** A × B + C. The kernel must state {@code architecture = "sm_80"} or later. */
  @Intrinsic(
      value =
"""
asm volatile("mma.sync.aligned.m16n8k16.row.col.f32.bf16.bf16.f32 "
    "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
    : "+f"($2.topLeft), "+f"($2.topRight), "+f"($2.bottomLeft), "+f"($2.bottomRight)
    : "r"($0.topLeft), "r"($0.bottomLeft), "r"($0.topRight), "r"($0.bottomRight), "r"($1.top), "r"($1.bottom));
return $2;
""",
      effect = Effect.COLLECTIVE,
      architecture = "sm_80",
      requires = "java::is_whole_warp()",
      otherwise = Demands.WHOLE_WARP)
  public static Sums multiplyAdd(BFloatA a, BFloatB b, Sums c) {
    return multiplyAdd(
        SmallFloat.BFLOAT, c, a.topLeft, a.bottomLeft, a.topRight, a.bottomRight, b.top, b.bottom);
  }

  /**
   * A × B + C, which wraps around as Java's ints do. The kernel must state {@code architecture =
   * "sm_80"} or later.
   */
  @Intrinsic(
      value =
"""
asm volatile("mma.sync.aligned.m16n8k32.row.col.s32.s8.s8.s32 "
    "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
    : "+r"($2.topLeft), "+r"($2.topRight), "+r"($2.bottomLeft), "+r"($2.bottomRight)
    : "r"($0.topLeft), "r"($0.bottomLeft), "r"($0.topRight), "r"($0.bottomRight), "r"($1.top), "r"($1.bottom));
return $2;
""",
      effect = Effect.COLLECTIVE,
      architecture = "sm_80",
      requires = "java::is_whole_warp()",
      otherwise = Demands.WHOLE_WARP)
  public static IntSums multiplyAdd(ByteA a, ByteB b, IntSums c) {
    Object[] lanes =
        Demands.fromWholeWarp(
            new int[] {a.topLeft, a.bottomLeft, a.topRight, a.bottomRight, b.top, b.bottom});
    int lane = GridPlace.current().lane();
    int[] sums = {c.topLeft, c.topRight, c.bottomLeft, c.bottomRight};
    for (int i = 0; i < sums.length; i++) {
      int column = 2 * (lane % 4) + i % 2;
      for (int k = 0; k < 32; k++) {
        int ofA = ((int[]) lanes[lane / 4 * 4 + k % 16 / 4])[i / 2 + k / 16 * 2];
        int ofB = ((int[]) lanes[column * 4 + k % 16 / 4])[4 + k / 16];
        int shift = 8 * (k % 4);
        sums[i] += (byte) (ofA >> shift) * (byte) (ofB >> shift);
      }
    }
    return new IntSums(sums[0], sums[1], sums[2], sums[3]);
  }

  private static Sums multiplyAdd(SmallFloat format, Sums c, int... registers) {
    Object[] lanes = Demands.fromWholeWarp(registers);
    int lane = GridPlace.current().lane();
    double[] sums = {c.topLeft, c.topRight, c.bottomLeft, c.bottomRight};
    for (int i = 0; i < sums.length; i++) {
      int column = 2 * (lane % 4) + i % 2;
      for (int k = 0; k < 16; k++) {
        int a = ((int[]) lanes[lane / 4 * 4 + k % 8 / 2])[i / 2 + k / 8 * 2];
        int b = ((int[]) lanes[column * 4 + k % 8 / 2])[4 + k / 8];
        int shift = 16 * (k % 2);
        sums[i] +=
            (double) format.toFloat((short) (a >> shift)) * format.toFloat((short) (b >> shift));
      }
    }
    return new Sums((float) sums[0], (float) sums[1], (float) sums[2], (float) sums[3]);
  }

  /**
   * Loads four matrices of 8 × 8 from shared memory: CUDA's {@code ldmatrix}. Lanes 0 to 7 give the
   * indices of the first one's rows, lanes 8 to 15 those of the second, and so on, each at a
   * multiple of 16 bytes. Of each matrix, a lane gets columns t and t + 1 of row g.
   *
   * <p>It needs sm_75, which a kernel does not have to state.
   */
  @Intrinsic(
      value =
"""
int x, y, z, w;
asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
    : "=r"(x), "=r"(y), "=r"(z), "=r"(w) : "r"(java::shared_address($0 + $1)) : "memory");
return {x, y, z, w};
""",
      effect = Effect.COLLECTIVE,
      architecture = "sm_75",
      requires = "java::is_whole_warp() && java::is_shared($0 + $1, 16)",
      otherwise = Demands.MATRIX_ROWS)
  public static Int4 load(@Indexed(count = 8, writes = false) short[] shared, int row) {
    return gather(shared, row, false);
  }

  /**
   * Like {@link #load(short[], int)}, for four matrices of 8 × 16 bytes. Of each, a lane gets
   * columns 2t to 2t + 3 of row g.
   *
   * <p>The result is a {@link ByteA} if each lane gives row {@code lane % 16} of A, from column
   * {@code lane / 16 * 16} on. No instruction transposes bytes, so store B column by column.
   */
  @Intrinsic(
      value =
"""
int x, y, z, w;
asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
    : "=r"(x), "=r"(y), "=r"(z), "=r"(w) : "r"(java::shared_address($0 + $1)) : "memory");
return {x, y, z, w};
""",
      effect = Effect.COLLECTIVE,
      architecture = "sm_75",
      requires = "java::is_whole_warp() && java::is_shared($0 + $1, 16)",
      otherwise = Demands.MATRIX_ROWS)
  public static Int4 load(@Indexed(count = 16, writes = false) byte[] shared, int row) {
    Demands.inBounds(row, 16, shared.length);
    Demands.that(GridPlace.current().isShared(shared) && row % 16 == 0, Demands.MATRIX_ROWS);
    int[] own = new int[4];
    for (int i = 0; i < 16; i++) {
      own[i / 4] |= (shared[row + i] & 0xFF) << (8 * (i % 4));
    }
    Object[] rows = Demands.fromWholeWarp(own);
    int lane = GridPlace.current().lane();
    int[] fours = new int[4];
    for (int i = 0; i < fours.length; i++) {
      fours[i] = ((int[]) rows[8 * i + lane / 4])[lane % 4];
    }
    return new Int4(fours[0], fours[1], fours[2], fours[3]);
  }

  /**
   * Like {@link #load(short[], int)}, but a lane gets rows t and t + 1 of column g, which suits a B
   * that is stored row by row. It needs sm_75 too.
   */
  @Intrinsic(
      value =
"""
int x, y, z, w;
asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4];"
    : "=r"(x), "=r"(y), "=r"(z), "=r"(w) : "r"(java::shared_address($0 + $1)) : "memory");
return {x, y, z, w};
""",
      effect = Effect.COLLECTIVE,
      architecture = "sm_75",
      requires = "java::is_whole_warp() && java::is_shared($0 + $1, 16)",
      otherwise = Demands.MATRIX_ROWS)
  public static Int4 loadTransposed(@Indexed(count = 8, writes = false) short[] shared, int row) {
    return gather(shared, row, true);
  }

  private static Int4 gather(short[] shared, int row, boolean transposed) {
    Demands.inBounds(row, 8, shared.length);
    Demands.that(GridPlace.current().isShared(shared) && row % 8 == 0, Demands.MATRIX_ROWS);
    short[] own = new short[8];
    System.arraycopy(shared, row, own, 0, own.length);
    Object[] rows = Demands.fromWholeWarp(own);
    int lane = GridPlace.current().lane();
    int[] pairs = new int[4];
    for (int i = 0; i < 8; i++) {
      int g = lane / 4;
      int t = 2 * (lane % 4) + i % 2;
      short element = ((short[]) rows[i / 2 * 8 + (transposed ? t : g)])[transposed ? g : t];
      pairs[i / 2] |= (element & 0xFFFF) << (16 * (i % 2));
    }
    return new Int4(pairs[0], pairs[1], pairs[2], pairs[3]);
  }
}
