package dev.cudakernel.suite;

import static java.lang.Double.NEGATIVE_INFINITY;
import static java.lang.Double.NaN;
import static java.lang.Double.POSITIVE_INFINITY;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cudakernel.CudaKernel;
import dev.cudakernel.FloatMath;
import dev.cudakernel.Index;
import dev.cudakernel.runtime.Range;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Where the Javadoc of a transcendental method of Math names the result, a kernel must give it. */
class ExactMathTest {
  private static final double[] SPECIAL = {0.0, -0.0, POSITIVE_INFINITY, NEGATIVE_INFINITY, NaN};

  private record Case(double x, double y, double expected) {}

  private final List<Case> cases = new ArrayList<>();

  private interface Launcher {
    void launch(Range range, int function, double[] xs, double[] ys, double[] out);
  }

  private void expect(double x, double y, double result) {
    cases.add(new Case(x, y, result));
  }

  private void expectAsOnJvm(String name, double x, double y) {
    double[] result = new double[1];
    TranscendentalTest.apply(0, number(name), new double[] {x}, new double[] {y}, result);
    expect(x, y, result[0]);
  }

  private static int number(String name) {
    return TranscendentalTest.names().indexOf(name);
  }

  private void check(String name) {
    check(number(name), TranscendentalTestLauncher::apply);
  }

  private void check(int function, Launcher launcher) {
    double[] out = new double[cases.size()];
    launcher.launch(
        Range.of(out.length),
        function,
        cases.stream().mapToDouble(Case::x).toArray(),
        cases.stream().mapToDouble(Case::y).toArray(),
        out);
    assertThat(out).isNotEmpty();
    assertThat(
            IntStream.range(0, out.length)
                .filter(i -> Double.compare(out[i], cases.get(i).expected) != 0)
                .limit(10)
                .mapToObj(i -> cases.get(i) + " gave " + out[i]))
        .isEmpty();
  }

  /** Every power of a small integer that fits so many bits, and is below 2 to the limit. */
  private void expectPowersOfIntegers(int bits, int limit) {
    for (int base = -1100; base <= 1100; base++) {
      BigInteger power = BigInteger.ONE;
      for (int n = 0;
          n < limit
              && power.abs().bitLength() <= limit
              && power.abs().bitLength() - power.getLowestSetBit() <= bits;
          n++) {
        expect(base, n, power.doubleValue());
        if (power.abs().bitCount() == 1) {
          expect(base, -n, 1 / power.doubleValue());
        }
        power = power.multiply(BigInteger.valueOf(base));
      }
    }
  }

  @Test
  void aPowerOfIntegersIsExactIfADoubleHoldsIt() {
    expectPowersOfIntegers(53, 1024);
    IntStream.rangeClosed(-1074, -1023).forEach(n -> expect(2, n, Math.scalb(1.0, n)));
    expect(208_063, 3, 208_063L * 208_063 * 208_063);
    expect(0x1p537, -2, Double.MIN_VALUE);
    for (double n : new double[] {1075, 1e9 + 1, 0x1p53 - 1, 0x1p53, 1e300}) {
      for (double sign : new double[] {1, -1}) {
        expect(1, sign * n, 1);
        expect(-1, sign * n, n % 2 == 0 ? 1 : -1);
      }
    }
    check("pow");
  }

  @Test
  void aPowerOfIntegersIsExactIfAFloatHoldsIt() {
    expectPowersOfIntegers(24, 128);
    check(number("pow"), TranscendentalTestLauncher::applyToFloats);
  }

  @Test
  void theFirstPowerTheSquareAndTheRootAreHotSpots() {
    for (double x : Inputs.doubles(0)) {
      expect(x, 1, x);
      expect(x, 2, x * x);
      expect(x, 0.5, x == 0 || x == NEGATIVE_INFINITY ? Math.abs(x) : Math.sqrt(x));
    }
    check("pow");
  }

  @CudaKernel
  static void constantPowers(@Index int i, int function, double[] xs, double[] ys, double[] out) {
    double x = xs[i];
    out[i] =
        switch (function) {
          case 0 -> Math.pow(x, 1);
          case 1 -> Math.pow(x, 2);
          case 2 -> Math.pow(x, 0.5);
          case 3 -> Math.pow(x, 0);
          case 4 -> Math.pow(2, (int) ys[i]);
          case 5 -> Math.pow(10, (int) ys[i] & 15);
          case 6 -> Math.pow((short) x, 3);
          default -> FloatMath.pow((float) x, 2);
        };
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2, 3, 4, 5, 6, 7})
  void aConstantOperandOfPowChangesNothing(int function) {
    double[] xs = Inputs.doubles(0);
    double[] ys = IntStream.range(0, xs.length).mapToDouble(i -> i - 1500).toArray();
    double[] expected = new double[xs.length];
    for (int i = 0; i < xs.length; i++) {
      constantPowers(i, function, xs, ys, expected);
      expect(xs[i], ys[i], expected[i]);
    }
    check(function, ExactMathTestLauncher::constantPowers);
  }

  @Test
  void theLogarithmOfAPowerOfTenIsItsExponent() {
    for (int n = -307; n <= 308; n++) {
      expect(BigDecimal.ONE.scaleByPowerOfTen(n).doubleValue(), 0, n);
    }
    check("log10");
  }

  @Test
  void rootsThatAreIntegersAreExact() {
    IntStream.rangeClosed(-5000, 5000).forEach(n -> expect((double) n * n * n, 0, n));
    check("cbrt");
  }

  @ParameterizedTest
  @ValueSource(strings = {"atan2", "hypot", "pow"})
  void zerosInfinitiesAndNanBesideAnyOperandGiveTheirSpecialCase(String name) {
    for (double special : SPECIAL) {
      DoubleStream.concat(Arrays.stream(SPECIAL), Arrays.stream(Inputs.doubles(1)))
          .forEach(
              other -> {
                expectAsOnJvm(name, special, other);
                expectAsOnJvm(name, other, special);
              });
    }
    check(name);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "sin", "cos", "tan", "asin", "acos", "atan", "sinh", "cosh", "tanh", "exp", "expm1", "log",
        "log10", "log1p", "cbrt"
      })
  void eachFunctionOfOneOperandHasItsSpecialCases(String name) {
    double[] own =
        switch (name) {
          case "asin", "acos" -> new double[] {1, -1, Math.nextUp(1.0), Math.nextDown(-1.0)};
          case "log", "log10" -> new double[] {1, -1, -Double.MIN_VALUE};
          case "log1p" -> new double[] {-1, Math.nextDown(-1.0)};
          // From here on, the exact result is within half an ulp of its limit.
          case "tanh" -> new double[] {19.0616, -19.0616, 20, -22, 800, -Double.MAX_VALUE};
          case "expm1" -> new double[] {-37.43, -38, -40, -800, -Double.MAX_VALUE};
          default -> new double[0];
        };
    Arrays.stream(SPECIAL).forEach(x -> expectAsOnJvm(name, x, 0));
    Arrays.stream(own).forEach(x -> expectAsOnJvm(name, x, 0));
    check(name);
  }

  @CudaKernel
  static void limits(@Index int i, double[] xs, boolean[] kept) {
    double x = xs[i];
    kept[i] =
        Math.abs(Math.tanh(x)) <= 1
            && Math.expm1(x) >= -1
            && Math.cosh(x) >= 1
            && Math.cbrt(-x) == -Math.cbrt(x);
  }

  @Test
  void resultsKeepTheirLimitsAndSymmetries() {
    double[] xs = Arrays.stream(Inputs.doubles(0)).filter(x -> !Double.isNaN(x)).toArray();
    boolean[] kept = new boolean[xs.length];
    ExactMathTestLauncher.limits(Range.of(xs.length), xs, kept);
    assertThat(kept).containsOnly(true);
  }
}
