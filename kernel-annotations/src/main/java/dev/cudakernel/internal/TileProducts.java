package dev.cudakernel.internal;

import dev.cudakernel.Intrinsic;
import dev.cudakernel.Intrinsic.Effect;
import dev.cudakernel.Intrinsic.ReadOnly;

/**
 * The forms of {@code wgmma} that the library of tiles uses, between {@code Wgmma.begin} and {@code
 * Wgmma.commit}. Each adds A of 64 × 16 times B of 16 × {@code columns} to the sums from {@code
 * first} on. The columns and the flags are constants.
 *
 * <p>An operand in shared memory is given by the low word of its descriptor, to which one may add
 * sixteenths of bytes. It is <i>K-major</i> if its rows in memory run along the inner dimension.
 */
public final class TileProducts {
  private static final int ADDRESS_MASK = 0x3FFF;

  private TileProducts() {}

  /** The descriptor of swizzled panels of 64 columns, which lie so many bytes apart. */
  @Intrinsic(value = "java::describe_panels((char*) $0 + $1, $2)", effect = Effect.MEMORY)
  public static int describe(@ReadOnly long[] shared, int at, int panelBytes) {
    return (int) (GridPlace.current().offsetOf(shared) + at) >> 4 | (panelBytes >> 4 << 16);
  }

  /** Starts a product of two operands in shared memory. */
  @Intrinsic(
      value = "java::multiply_described<$2, $3, !$6, !$8>($0 + $1, $5, $7)",
      effect = Effect.COLLECTIVE,
      architecture = "sm_90a",
      requires = "java::is_whole_group(fault)",
      otherwise = Demands.WHOLE_GROUP)
  public static void multiply(
      float[] sums,
      int first,
      int columns,
      boolean bfloats,
      @ReadOnly long[] shared,
      int a,
      boolean kMajorA,
      int b,
      boolean kMajorB) {
    GroupProduct.add(
        formatOf(bfloats), sums, first, columns, at(shared, a, kMajorA), at(shared, b, kMajorB));
  }

  /** Starts a product whose A is four ints from {@code a[from]} on, as in {@code Mma.HalfA}. */
  @Intrinsic(
      value = "java::multiply_held<$2, $3, !$8>($0 + $1, $5 + $6, $7)",
      effect = Effect.COLLECTIVE,
      architecture = "sm_90a",
      requires = "java::is_whole_group(fault)",
      otherwise = Demands.WHOLE_GROUP)
  public static void multiplyHeld(
      float[] sums,
      int first,
      int columns,
      boolean bfloats,
      @ReadOnly long[] shared,
      @ReadOnly int[] a,
      int from,
      int b,
      boolean kMajorB) {
    GroupProduct.Operand held = GroupProduct.held(a[from], a[from + 1], a[from + 2], a[from + 3]);
    GroupProduct.add(formatOf(bfloats), sums, first, columns, held, at(shared, b, kMajorB));
  }

  /** Has the compiler finish an operand here, and keep it in its registers until here. */
  @Intrinsic(value = "java::pin_words($0, $0.length)", effect = Effect.MEMORY)
  public static void pin(int[] words) {}

  private static SmallFloat formatOf(boolean bfloats) {
    return bfloats ? SmallFloat.BFLOAT : SmallFloat.HALF;
  }

  /** Finds elements as the hardware does, which swizzles by the bits of the whole address. */
  private static GroupProduct.Operand at(long[] shared, int descriptor, boolean kMajor) {
    int start = (descriptor & ADDRESS_MASK) << 4;
    int panelBytes = descriptor >> 16 << 4;
    int origin = (int) GridPlace.current().offsetOf(shared);
    return (line, k) -> {
      int plain =
          kMajor
              ? start + line * 128 + k * 2
              : start + line / 64 * panelBytes + k * 128 + line % 64 * 2;
      int at = (plain ^ (plain >> 7 & 7) << 4) - origin;
      return (short) (shared[at / Long.BYTES] >> (at % Long.BYTES * Byte.SIZE));
    };
  }
}
