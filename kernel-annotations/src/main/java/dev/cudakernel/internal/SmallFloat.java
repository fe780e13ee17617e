package dev.cudakernel.internal;

/** The 16-bit floating-point formats, on the JVM. */
public enum SmallFloat {
  HALF(10),
  BFLOAT(7);

  private static final int SIGN = 0x8000;
  private static final short NAN = 0x7FFF;

  private final int fractionBits;
  private final int bias;
  private final int infinity;
  private final float leastSubnormal;

  SmallFloat(int fractionBits) {
    this.fractionBits = fractionBits;
    this.bias = (1 << (14 - fractionBits)) - 1;
    this.infinity = (2 * bias + 1) << fractionBits;
    this.leastSubnormal = Math.scalb(1f, 1 - bias - fractionBits);
  }

  public float toFloat(short bits) {
    int size = bits & (SIGN - 1);
    float value;
    if (size >= infinity) {
      value = size == infinity ? Float.POSITIVE_INFINITY : Float.NaN;
    } else if (size >> fractionBits == 0) {
      value = size * leastSubnormal;
    } else {
      value =
          Float.intBitsToFloat((size << (23 - fractionBits)) + ((Float.MAX_EXPONENT - bias) << 23));
    }
    return bits < 0 ? -value : value;
  }

  public short round(double value) {
    if (Double.isNaN(value)) {
      return NAN;
    }
    int exponent = Math.max(1 - bias, Math.getExponent(value));
    // A significand that rounds up to a power of two carries into the exponent.
    long size =
        exponent > bias
            ? infinity
            : ((long) (exponent + bias - 1) << fractionBits)
                + (long) Math.rint(Math.scalb(Math.abs(value), fractionBits - exponent));
    return (short) (size | (Double.doubleToRawLongBits(value) < 0 ? SIGN : 0));
  }

  /** A fused multiply-add of operands of this format, whose product a double holds exactly. */
  public short fma(float a, float b, float c) {
    double product = (double) a * b;
    double sum = product + c;
    double ofAddend = sum - product;
    double error = (product - (sum - ofAddend)) + (c - ofAddend);
    // An inexact sum is made odd, so that rounding it again cannot mistake it for a tie.
    boolean nudge =
        Double.isFinite(sum) && error != 0 && (Double.doubleToRawLongBits(sum) & 1) == 0;
    return round(nudge ? (error > 0 ? Math.nextUp(sum) : Math.nextDown(sum)) : sum);
  }
}
