package dev.cudakernel.suite;

import static dev.cudakernel.suite.Agreement.WIDTH;
import static dev.cudakernel.suite.Agreement.bits;

import dev.cudakernel.CudaKernel;
import dev.cudakernel.Index;
import org.junit.jupiter.api.Test;

@SuppressWarnings("lossy-conversions")
class OperatorTest {
  @CudaKernel
  static void ints(@Index int i, long[] as, long[] bs, double[] xs, double[] ys, long[] out) {
    int a = (int) as[i];
    int b = (int) bs[i];
    int k = i * WIDTH;
    out[k++] = a + b;
    out[k++] = a - b;
    out[k++] = a * b;
    out[k++] = b == 0 ? 0 : a / b;
    out[k++] = b == 0 ? 0 : a % b;
    out[k++] = a / 7 + a % 7 + a / -1 + a % -1 + a / Integer.MIN_VALUE;
    out[k++] = a << b;
    out[k++] = a >> b;
    out[k++] = a >>> b;
    out[k++] = a << bs[i] ^ a >>> 33 ^ a >> -1;
    out[k++] = -a ^ ~b;
    out[k++] = a & b | a + 1 ^ b;
    out[k++] = a + 1 > a ? 1 : 0;
    out[k++] = -a < 0 == a > 0 ? 1 : 0;
    out[k++] = a * 2 / 2;
    out[k++] = a - (b - a) - -b;
    out[k] = (a < b & a != 0) ^ (a >= b | b == 1) ? 1 : 0;
  }

  @CudaKernel
  static void longs(@Index int i, long[] as, long[] bs, double[] xs, double[] ys, long[] out) {
    long a = as[i];
    long b = bs[i];
    int k = i * WIDTH;
    out[k++] = a + b;
    out[k++] = a - b;
    out[k++] = a * b;
    out[k++] = b == 0 ? 0 : a / b;
    out[k++] = b == 0 ? 0 : a % b;
    out[k++] = a << b;
    out[k++] = a >> b;
    out[k++] = a >>> (int) b;
    out[k++] = -a + Long.MIN_VALUE;
    out[k++] = (int) a * 3000L;
    out[k] = a + 1 > a ? 1 : 0;
  }

  @CudaKernel
  static void floats(@Index int i, long[] as, long[] bs, double[] xs, double[] ys, long[] out) {
    float x = (float) xs[i];
    float y = (float) ys[i];
    double u = xs[i];
    double v = ys[i];
    int k = i * WIDTH;
    out[k++] = bits(x + y);
    out[k++] = bits(x - (y - x));
    out[k++] = bits(x * y + x);
    out[k++] = bits(x / y);
    out[k++] = bits(x / (y * x));
    out[k++] = bits(x % y);
    out[k++] = bits(-x);
    out[k++] = bits(0 - x);
    out[k++] = bits(x + 0);
    out[k++] = bits(x / 3 + x * 0.1);
    out[k++] = bits(x * Float.MIN_VALUE + 7.038531e-26f);
    out[k++] = bits(u * v - u);
    out[k++] = bits(u / v);
    out[k++] = bits(u % v);
    out[k++] = bits(u > 0 ? Double.NEGATIVE_INFINITY : u < 0 ? Double.MIN_VALUE : Float.NaN);
    out[k] = (x < y ? 1 : 0) + (!(x >= y) ? 2 : 0) + (u == v ? 4 : 0) + (u != u ? 8 : 0);
  }

  @CudaKernel
  static void conversions(
      @Index int i, long[] as, long[] bs, double[] xs, double[] ys, long[] out) {
    long a = as[i];
    double x = xs[i];
    int k = i * WIDTH;
    out[k++] = (byte) a;
    out[k++] = (short) a;
    out[k++] = (char) a;
    out[k++] = (char) (byte) a;
    out[k++] = (byte) a >>> 28;
    out[k++] = (int) x;
    out[k++] = (long) x;
    out[k++] = (int) (float) x;
    out[k++] = (long) (float) x;
    out[k++] = (byte) x;
    out[k++] = (char) (float) x;
    out[k++] = bits((float) a);
    out[k++] = bits(a);
    out[k++] = bits((float) (int) a);
    out[k++] = a > 0 ? 'a' : (byte) a;
    out[k++] = bits(a > 0 ? (int) a : 1f);
    out[k++] = bits((a > 0 ? (int) a : 1f));
    out[k++] = bits(x > 0 ? a > 0 ? (int) a : 1f : 2.0);
    out[k++] = bits(true ? (int) a : 1f);
    out[k++] =
        (int)
            switch (i & 1) {
              case 0 -> a;
              default -> 1f;
            };
    out[k++] =
        bits(
            x
                + switch (i & 1) {
                  case 0 -> a;
                  default -> 1f;
                });
    x += a > 0 ? a : 1f;
    out[k] = bits(x);
  }

  @CudaKernel
  static void assignments(
      @Index int i, long[] as, long[] bs, double[] xs, double[] ys, long[] out) {
    byte small = (byte) as[i];
    char letter = (char) as[i];
    int n = (int) as[i];
    int k = i * WIDTH;
    out[k++] = small += (int) bs[i];
    out[k++] = small >>>= 3;
    out[k++] = small /= (int) bs[i] | 2;
    out[k++] = letter--;
    out[k++] = --letter;
    out[k++] = n *= xs[i];
    out[k++] = n++ + n++ * --n;
    out[k++] = n + (n = 5) + n;
    n += n += 2;
    out[k++] = n;
    n = n++;
    out[k++] = n;
    out[k] = k++;
    out[k++] += k;
    out[k] = 3;
    out[k + 1] = out[k]++ + out[k] * (out[k] = 9);
    out[k + 2] = out[k] + bump(out, k) + out[k];
    out[k] += bump(out, k);
    int own = (own = 2) * own;
    out[k + 3] = own;
  }

  private static long bump(long[] array, int index) {
    return array[index] *= 3;
  }

  @CudaKernel
  static void constants(@Index int i, long[] as, long[] bs, double[] xs, double[] ys, long[] out) {
    final byte three = 3;
    int k = i * WIDTH;
    out[k++] =
        Integer.MAX_VALUE + 1 + (1 << 35) + (-8 >>> 1) + (-8L >>> 65) + Integer.MIN_VALUE / -1;
    out[k++] = (byte) 200 + (char) -1 + (short) 1e9 + (int) Float.NaN + (long) 1e30 + three % -2;
    out[k++] = bits(0.1f + 0.2f + 1f / 3 + 5.5f % 2);
    out[k++] = bits((float) ((1L << 62) + (1L << 38) + 1));
    out[k] = bits(-0.0 * 1) + (0.0 == -0.0 && !(Double.NaN <= 1) ? 1 : 0);
  }

  @Test
  void intsWrapAndShiftsAreMasked() {
    Agreement.check(OperatorTest::ints, OperatorTestLauncher::ints);
  }

  @Test
  void longsWrapAndShiftsAreMasked() {
    Agreement.check(OperatorTest::longs, OperatorTestLauncher::longs);
  }

  @Test
  void floatsAreNeitherFusedNorFlushed() {
    Agreement.check(OperatorTest::floats, OperatorTestLauncher::floats);
  }

  @Test
  void castsSaturateAndNarrow() {
    Agreement.check(OperatorTest::conversions, OperatorTestLauncher::conversions);
  }

  @Test
  void effectsHappenFromLeftToRight() {
    Agreement.check(OperatorTest::assignments, OperatorTestLauncher::assignments);
  }

  @Test
  void constantsFoldAsJavacFoldsThem() {
    Agreement.check(OperatorTest::constants, OperatorTestLauncher::constants);
  }

  /** NVRTC may compare a NaN wrongly when it learns late that its operands are constant. */
  @CudaKernel
  static void lateNaN(@Index int i, long[] as, long[] bs, double[] xs, double[] ys, long[] out) {
    int one = 1;
    short zero = (short) ((int) as[i] % one);
    long hash = bs[i];
    for (int element : new int[4]) {
      double nan = Float.NaN * zero;
      double same = Float.NaN * zero;
      hash =
          hash * 31
              + bits(nan)
              + element
              + (nan == same ? 1 : 0)
              + (nan >= same ? 2 : 0)
              + (nan != nan ? 4 : 0)
              + (long) nan
              + bits(Math.min(nan, 1));
    }
    out[i * WIDTH] = hash;
  }

  @Test
  void aNaNComputedFromConstantsDoesNotEqualItself() {
    Agreement.check(OperatorTest::lateNaN, OperatorTestLauncher::lateNaN);
  }
}
