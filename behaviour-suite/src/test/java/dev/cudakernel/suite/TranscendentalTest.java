package dev.cudakernel.suite;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cudakernel.CudaKernel;
import dev.cudakernel.FloatMath;
import dev.cudakernel.Index;
import dev.cudakernel.runtime.Range;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Measures each function against StrictMath. docs/language.md states these bounds. */
class TranscendentalTest {
  private static final List<String> NAMES =
      List.of(
          "sin cos tan asin acos atan atan2 sinh cosh tanh exp expm1 log log10 log1p cbrt hypot pow"
              .split(" "));
  private static final int COUNT = 200_000;
  private static final double DOUBLE_ULPS = 3;
  private static final double FLOAT_ULPS = 4;

  @CudaKernel
  static void apply(@Index int i, int function, double[] xs, double[] ys, double[] out) {
    double x = xs[i];
    double y = ys[i];
    out[i] =
        switch (function) {
          case 0 -> Math.sin(x);
          case 1 -> Math.cos(x);
          case 2 -> Math.tan(x);
          case 3 -> Math.asin(x);
          case 4 -> Math.acos(x);
          case 5 -> Math.atan(x);
          case 6 -> Math.atan2(x, y);
          case 7 -> Math.sinh(x);
          case 8 -> Math.cosh(x);
          case 9 -> Math.tanh(x);
          case 10 -> Math.exp(x);
          case 11 -> Math.expm1(x);
          case 12 -> Math.log(x);
          case 13 -> Math.log10(x);
          case 14 -> Math.log1p(x);
          case 15 -> Math.cbrt(x);
          case 16 -> Math.hypot(x, y);
          default -> Math.pow(x, y);
        };
  }

  @CudaKernel
  static void applyToFloats(@Index int i, int function, double[] xs, double[] ys, double[] out) {
    float x = (float) xs[i];
    float y = (float) ys[i];
    out[i] =
        switch (function) {
          case 0 -> FloatMath.sin(x);
          case 1 -> FloatMath.cos(x);
          case 2 -> FloatMath.tan(x);
          case 3 -> FloatMath.asin(x);
          case 4 -> FloatMath.acos(x);
          case 5 -> FloatMath.atan(x);
          case 6 -> FloatMath.atan2(x, y);
          case 7 -> FloatMath.sinh(x);
          case 8 -> FloatMath.cosh(x);
          case 9 -> FloatMath.tanh(x);
          case 10 -> FloatMath.exp(x);
          case 11 -> FloatMath.expm1(x);
          case 12 -> FloatMath.log(x);
          case 13 -> FloatMath.log10(x);
          case 14 -> FloatMath.log1p(x);
          case 15 -> FloatMath.cbrt(x);
          case 16 -> FloatMath.hypot(x, y);
          case 17 -> FloatMath.pow(x, y);
          case 18 -> FloatMath.rsqrt(x);
          case 19 -> FloatMath.exp2(x);
          case 20 -> FloatMath.log2(x);
          case 21 -> FloatMath.sqrt(x);
          case 22 -> FloatMath.floor(x);
          case 23 -> FloatMath.ceil(x);
          default -> FloatMath.rint(x);
        };
  }

  static List<String> floatNames() {
    return Stream.concat(
            NAMES.stream(), Stream.of("rsqrt", "exp2", "log2", "sqrt", "floor", "ceil", "rint"))
        .toList();
  }

  @ParameterizedTest
  @MethodSource("floatNames")
  void floatMathIsWithinItsBound(String name) {
    double[] xs = operands(0);
    double[] ys = operands(1);
    double[] actual = new double[COUNT];
    double[] expected = new double[COUNT];
    int function = floatNames().indexOf(name);
    TranscendentalTestLauncher.applyToFloats(Range.of(COUNT), function, xs, ys, actual);
    IntStream.range(0, COUNT).forEach(i -> applyToFloats(i, function, xs, ys, expected));
    double bound = function >= floatNames().indexOf("sqrt") ? 0 : FLOAT_ULPS;
    assertWithin(
        bound,
        "FloatMath." + name,
        xs,
        ys,
        i -> ulps(actual[i], expected[i], value -> Math.ulp((float) value)));
  }

  static List<String> names() {
    return NAMES;
  }

  @ParameterizedTest
  @MethodSource("names")
  void mathIsWithinItsBound(String name) throws ReflectiveOperationException {
    double[] xs = operands(0);
    double[] ys = operands(1);
    double[] out = new double[COUNT];
    TranscendentalTestLauncher.apply(Range.of(COUNT), NAMES.indexOf(name), xs, ys, out);

    DoubleBinaryOperator reference = strict(name);
    assertWithin(
        DOUBLE_ULPS,
        "Math." + name,
        xs,
        ys,
        i -> ulps(out[i], reference.applyAsDouble(xs[i], ys[i]), Math::ulp));
  }

  private static void assertWithin(
      double bound, String name, double[] xs, double[] ys, IntToDoubleFunction error) {
    double[] errors = IntStream.range(0, COUNT).mapToDouble(error).toArray();
    int worst =
        IntStream.range(0, COUNT).reduce((a, b) -> errors[b] > errors[a] ? b : a).orElseThrow();
    System.out.println(name + " is within " + errors[worst] + " ulps");
    assertThat(errors[worst])
        .as("ulps of %s at %s, %s", name, xs[worst], ys[worst])
        .isLessThanOrEqualTo(bound);
  }

  /** Zeros, infinities and NaN must be exactly right. */
  private static double ulps(double actual, double expected, DoubleUnaryOperator ulp) {
    if (Double.compare(actual, expected) == 0) {
      return 0;
    }
    boolean special = !Double.isFinite(expected) || !Double.isFinite(actual) || actual == expected;
    return special
        ? Double.POSITIVE_INFINITY
        : Math.abs(actual - expected) / ulp.applyAsDouble(expected);
  }

  private static double[] operands(int side) {
    double[] values = Arrays.copyOf(Inputs.doubles(side), COUNT);
    SplittableRandom random = new SplittableRandom(side);
    for (int i = Inputs.COUNT; i < COUNT; i++) {
      values[i] = Math.scalb(random.nextDouble(-1, 1), random.nextInt(-6, 9));
    }
    return values;
  }

  private static DoubleBinaryOperator strict(String name) throws ReflectiveOperationException {
    boolean binary = Set.of("atan2", "hypot", "pow").contains(name);
    MethodType type =
        MethodType.methodType(double.class, Collections.nCopies(binary ? 2 : 1, double.class));
    MethodHandle method = MethodHandles.lookup().findStatic(StrictMath.class, name, type);
    return MethodHandleProxies.asInterfaceInstance(
        DoubleBinaryOperator.class,
        binary ? method : MethodHandles.dropArguments(method, 1, double.class));
  }
}
