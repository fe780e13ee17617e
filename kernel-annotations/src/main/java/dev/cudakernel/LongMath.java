package dev.cudakernel;

import dev.cudakernel.Intrinsic.Effect;

/** What the {@link Math} of JDK 17 lacks for longs. */
public final class LongMath {
  private LongMath() {}

  /** The high 64 bits of the 128-bit product of two unsigned values. */
  @Intrinsic(value = "__umul64hi($0, $1)", effect = Effect.NONE)
  public static long unsignedMultiplyHigh(long a, long b) {
    return Math.multiplyHigh(a, b) + ((a >> 63) & b) + ((b >> 63) & a);
  }
}
