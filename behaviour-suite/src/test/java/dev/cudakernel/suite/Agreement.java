package dev.cudakernel.suite;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cudakernel.runtime.Range;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Compares a kernel on the device with its own method called on the JVM. */
final class Agreement {
  /** The most results that one call may give. */
  static final int WIDTH = 64;

  /** A kernel that writes the results for input i from {@code out[i * WIDTH]} on. */
  interface Method {
    void call(int i, long[] a, long[] b, double[] x, double[] y, long[] out);
  }

  interface Launcher {
    void launch(Range range, long[] a, long[] b, double[] x, double[] y, long[] out);
  }

  private Agreement() {}

  static void check(Method method, Launcher launcher) {
    long[] a = Inputs.longs(0);
    long[] b = Inputs.longs(1);
    double[] x = Inputs.doubles(0);
    double[] y = Inputs.doubles(1);
    long[] expected = new long[Inputs.COUNT * WIDTH];
    long[] actual = new long[expected.length];
    IntStream.range(0, Inputs.COUNT).forEach(i -> method.call(i, a, b, x, y, expected));
    launcher.launch(Range.of(Inputs.COUNT), a, b, x, y, actual);

    assertThat(Arrays.stream(expected).anyMatch(value -> value != 0))
        .as("the method gives results")
        .isTrue();
    int at = Math.max(0, Arrays.mismatch(expected, actual));
    int i = at / WIDTH;
    assertThat(actual[at])
        .as("result %d for a=%d b=%d x=%s y=%s", at % WIDTH, a[i], b[i], x[i], y[i])
        .isEqualTo(expected[at]);
  }

  /** A number's bits, with every NaN alike. */
  static long bits(double value) {
    return Double.doubleToLongBits(value);
  }
}
