package dev.cudakernel;

import dev.cudakernel.Intrinsic.Effect;

/**
 * Functions in single precision, which a GPU computes many times faster than {@link Math}'s
 * doubles. Its results are within 4 ulps of the correctly rounded ones.
 */
public final class FloatMath {

  private FloatMath() {}

  /** {@link Math#sin} for a float. */
  @Intrinsic(value = "sinf($0)", effect = Effect.NONE)
  public static float sin(float x) {
    return (float) Math.sin(x);
  }

  /** {@link Math#cos} for a float. */
  @Intrinsic(value = "cosf($0)", effect = Effect.NONE)
  public static float cos(float x) {
    return (float) Math.cos(x);
  }

  /** {@link Math#tan} for a float. */
  @Intrinsic(value = "tanf($0)", effect = Effect.NONE)
  public static float tan(float x) {
    return (float) Math.tan(x);
  }

  /** {@link Math#asin} for a float. */
  @Intrinsic(value = "asinf($0)", effect = Effect.NONE)
  public static float asin(float x) {
    return (float) Math.asin(x);
  }

  /** {@link Math#acos} for a float. */
  @Intrinsic(value = "acosf($0)", effect = Effect.NONE)
  public static float acos(float x) {
    return (float) Math.acos(x);
  }

  /** {@link Math#atan} for a float. */
  @Intrinsic(value = "atanf($0)", effect = Effect.NONE)
  public static float atan(float x) {
    return (float) Math.atan(x);
  }

  /** {@link Math#sinh} for a float. */
  @Intrinsic(value = "sinhf($0)", effect = Effect.NONE)
  public static float sinh(float x) {
    return (float) Math.sinh(x);
  }

  /** {@link Math#cosh} for a float. */
  @Intrinsic(value = "coshf($0)", effect = Effect.NONE)
  public static float cosh(float x) {
    return (float) Math.cosh(x);
  }

  /** {@link Math#tanh} for a float. */
  @Intrinsic(value = "tanhf($0)", effect = Effect.NONE)
  public static float tanh(float x) {
    return (float) Math.tanh(x);
  }

  /** {@link Math#exp} for a float. */
  @Intrinsic(value = "expf($0)", effect = Effect.NONE)
  public static float exp(float x) {
    return (float) Math.exp(x);
  }

  /** {@link Math#expm1} for a float. */
  @Intrinsic(value = "expm1f($0)", effect = Effect.NONE)
  public static float expm1(float x) {
    return (float) Math.expm1(x);
  }

  /** {@link Math#log} for a float. */
  @Intrinsic(value = "logf($0)", effect = Effect.NONE)
  public static float log(float x) {
    return (float) Math.log(x);
  }

  /** {@link Math#log10} for a float. */
  @Intrinsic(value = "log10f($0)", effect = Effect.NONE)
  public static float log10(float x) {
    return (float) Math.log10(x);
  }

  /** {@link Math#log1p} for a float. */
  @Intrinsic(value = "log1pf($0)", effect = Effect.NONE)
  public static float log1p(float x) {
    return (float) Math.log1p(x);
  }

  /** {@link Math#cbrt} for a float. */
  @Intrinsic(value = "cbrtf($0)", effect = Effect.NONE)
  public static float cbrt(float x) {
    return (float) Math.cbrt(x);
  }

  /** {@link Math#sqrt} for a float, exactly. */
  @Intrinsic(value = "sqrtf($0)", effect = Effect.NONE)
  public static float sqrt(float x) {
    return (float) Math.sqrt(x);
  }

  /** {@link Math#floor} for a float, exactly. */
  @Intrinsic(value = "floorf($0)", effect = Effect.NONE)
  public static float floor(float x) {
    return (float) Math.floor(x);
  }

  /** {@link Math#ceil} for a float, exactly. */
  @Intrinsic(value = "ceilf($0)", effect = Effect.NONE)
  public static float ceil(float x) {
    return (float) Math.ceil(x);
  }

  /** {@link Math#rint} for a float, exactly. */
  @Intrinsic(value = "rintf($0)", effect = Effect.NONE)
  public static float rint(float x) {
    return (float) Math.rint(x);
  }

  /** One over the square root. */
  @Intrinsic(value = "rsqrtf($0)", effect = Effect.NONE)
  public static float rsqrt(float x) {
    return (float) (1 / Math.sqrt(x));
  }

  /** Two to the power of {@code x}. */
  @Intrinsic(value = "exp2f($0)", effect = Effect.NONE)
  public static float exp2(float x) {
    return (float) Math.pow(2, x);
  }

  /** The logarithm to base two. */
  @Intrinsic(value = "log2f($0)", effect = Effect.NONE)
  public static float log2(float x) {
    return (float) (Math.log(x) / Math.log(2));
  }

  /** {@link Math#atan2} for floats. */
  @Intrinsic(value = "atan2f($0, $1)", effect = Effect.NONE)
  public static float atan2(float y, float x) {
    return (float) Math.atan2(y, x);
  }

  /** {@link Math#hypot} for floats. */
  @Intrinsic(value = "java::hypot($0, $1)", effect = Effect.NONE)
  public static float hypot(float x, float y) {
    return (float) Math.hypot(x, y);
  }

  /** {@link Math#pow} for floats. */
  @Intrinsic(value = "java::pow($0, $1)", effect = Effect.NONE)
  public static float pow(float x, float y) {
    return (float) Math.pow(x, y);
  }
}
