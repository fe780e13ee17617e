package dev.cudakernel.suite;

import static dev.cudakernel.suite.Agreement.WIDTH;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cudakernel.CudaKernel;
import dev.cudakernel.Half;
import dev.cudakernel.Half2;
import dev.cudakernel.Index;
import dev.cudakernel.runtime.Range;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/**
 * Java whose plain translation NVIDIA's compilers get wrong. Each result has operands of its own,
 * since a value that two of them shared would hide the bug.
 */
class MiscompilationTest {
  private static long operand(long[] all, int i, int number) {
    return all[(i + 37 * number) % Inputs.COUNT];
  }

  @CudaKernel
  static void negations(@Index int i, long[] as, long[] bs, double[] xs, double[] ys, long[] out) {
    int k = i * WIDTH;
    int n = 0;
    out[k++] = Math.max(Math.max((int) as[i], -(int) operand(bs, i, n++)), (int) xs[i]);
    out[k++] = Math.min((int) ys[i], Math.min(-(int) operand(bs, i, n++), (int) as[i]));
    out[k++] = greater(greater((int) as[i], ~(int) operand(bs, i, n++) + 1), (int) ys[i]);
    out[k++] = Math.max(Math.max((int) xs[i], (int) operand(bs, i, n++) * -1), (int) ys[i]);
    short negated = (short) -operand(bs, i, n++);
    out[k++] = greater(greater((short) as[i], negated), (short) xs[i]);
    int both = -(int) operand(bs, i, n);
    out[k++] = greater(greater((int) operand(as, i, 1), both), (int) operand(as, i, 2));
    out[k] = unsignedMax(unsignedMax((int) operand(as, i, 3), both), (int) operand(as, i, 4));
  }

  private static int greater(int a, int b) {
    return a > b ? a : b;
  }

  private static short greater(short a, short b) {
    return a > b ? a : b;
  }

  private static int unsignedMax(int a, int b) {
    return Integer.compareUnsigned(a, b) > 0 ? a : b;
  }

  @Test
  void aNegationSurvivesTwoMaximaOrMinima() {
    Agreement.check(MiscompilationTest::negations, MiscompilationTestLauncher::negations);
  }

  @CudaKernel
  static void absolutes(@Index int i, long[] as, long[] bs, double[] xs, double[] ys, long[] out) {
    int k = i * WIDTH;
    int n = 0;
    out[k++] = Math.abs((int) operand(as, i, n++)) < 0 ? -1 : 7;
    out[k++] = Math.abs(operand(as, i, n++)) < 0 ? -1 : 7;
    out[k++] = (short) Math.abs((short) operand(as, i, n++)) < 0 ? -1 : 7;
    out[k++] = Math.abs((int) operand(as, i, n++));
    out[k++] = Math.abs((int) operand(as, i, n++)) % 10;
    int a = (int) operand(as, i, n++);
    out[k++] = (a < 0 ? -a : a) >> 31;
    int b = (int) operand(as, i, n);
    out[k] = ((b ^ (b >> 31)) - (b >> 31)) >= 0 ? 3 : 5;
  }

  @Test
  void theAbsoluteValueOfTheLeastIntegerIsNegative() {
    Agreement.check(MiscompilationTest::absolutes, MiscompilationTestLauncher::absolutes);
  }

  @CudaKernel
  static void counters(@Index int i, long[] as, long[] bs, double[] xs, double[] ys, long[] out) {
    int k = i * WIDTH;
    int start = (int) as[i];
    int count = 0;
    for (int c = start; c >= start && count < 5; c++) {
      count++;
    }
    out[k++] = count;
    long wide = bs[i];
    count = 0;
    for (long c = wide; c <= wide; c -= 2) {
      if (++count == 7) {
        break;
      }
    }
    out[k++] = count;
    int base = (int) bs[i];
    count = 0;
    while (base + count >= base && count < 9) {
      count++;
    }
    out[k++] = count;
    out[k] = passesFrom((int) xs[i], (int) xs[i], (int) ys[i] & 15);
  }

  private static long passesFrom(int start, int least, int most) {
    long passes = 0;
    for (int c = start; isAtLeast(c, least) && passes < most; c++) {
      passes++;
    }
    return passes;
  }

  private static boolean isAtLeast(int value, int least) {
    return value >= least;
  }

  @Test
  void aCounterThatMayWrapCanBeComparedWithItsStart() {
    Agreement.check(MiscompilationTest::counters, MiscompilationTestLauncher::counters);
  }

  @CudaKernel
  static void unrolled(@Index int i, long[] as, long[] bs, double[] xs, double[] ys, long[] out) {
    int k = i * WIDTH;
    int away = (int) as[i];
    do {
      away -= 1_000_000;
    } while (away < 0);
    out[k++] = away;
    int far = (int) bs[i];
    for (int end = (int) (xs[i] % 2e9); far < end; ) {
      far += 1_000_000;
    }
    out[k++] = far;
    long first = operand(as, i, 1);
    long counter = first;
    long sum = 0;
    int passes = 0;
    do {
      sum += counter++;
    } while (counter < first + 3 && ++passes < 40);
    out[k++] = sum;
    // Only the values tell whether this one may be unrolled.
    long mixed = 0;
    int stop = (int) (operand(bs, i, 1) % 2e9);
    for (int at = (int) operand(as, i, 2); at < stop; at += 1_000_003) {
      mixed = mixed * 31 + at;
    }
    out[k] = mixed;
  }

  @Test
  void aLoopIsUnrolledOnlyWhereItsPassesCanBeCounted() {
    Agreement.check(MiscompilationTest::unrolled, MiscompilationTestLauncher::unrolled);
  }

  @CudaKernel
  static void carried(@Index int i, long[] as, long[] bs, double[] xs, double[] ys, long[] out) {
    int first = (int) as[i];
    int limit = (int) bs[i];
    int passes = 0;
    long sum = 0;
    for (int k = first; passes < ((int) xs[i] & 15); k = first - 2 * passes) {
      passes++;
      sum += k;
      if (k == limit) {
        break;
      }
    }
    out[i * WIDTH] = sum;
  }

  @Test
  void anIntThatALoopCarriesWrapsBeforeItIsWidened() {
    Agreement.check(MiscompilationTest::carried, MiscompilationTestLauncher::carried);
  }

  @CudaKernel
  static void chosen(@Index int i, long[] as, long[] bs, double[] xs, double[] ys, long[] out) {
    long hash = 1;
    for (int n = 1; n < 4 && (n < 2 || bs[i] > 0); n++) {
      int value =
          (char) hash < n / ((char) hash | 1)
              ? Integer.numberOfTrailingZeros(n)
              : switch (((int) as[i] + n) & 3) {
                case 0, 2 -> (char) xs[i];
                default -> n;
              };
      hash = hash * 31 + value;
    }
    out[i * WIDTH] = hash;
  }

  @Test
  void aValueThatIsHiddenTwiceOnItsWayOutOfAChoiceArrives() {
    Agreement.check(MiscompilationTest::chosen, MiscompilationTestLauncher::chosen);
  }

  @CudaKernel
  static void idioms(@Index int i, long[] as, long[] bs, double[] xs, double[] ys, long[] out) {
    int k = i * WIDTH;
    out[k++] = (as[i] << 5) + (as[i] >> 59);
    out[k++] = (bs[i] << 32) + (bs[i] >> 32);
    out[k++] = Math.abs((float) xs[i]) >= 0 ? 3 : 5;
    out[k++] = -Math.abs((float) ys[i]) < 1 ? 3 : 5;
    out[k++] = Float.floatToIntBits(as[i] > 3 ? -1f : -0f);
    Half2 one = Half2.of(1f, (int) bs[i] & 7);
    out[k] = one.times(Half2.of(0f, -0f)).bits();
  }

  @Test
  void whatOnlyLooksLikeAnIdiomKeepsItsValue() {
    Agreement.check(MiscompilationTest::idioms, MiscompilationTestLauncher::idioms);
  }

  /** The two stores leave the loads as the only wide accesses, which then take 16 bytes. */
  @CudaKernel
  static void narrow(@Index int i, byte[] bytes, short[] shorts, short[] narrow, int[] wide) {
    narrow[2 * i] = (byte) (bytes[i] - 1);
    narrow[2 * i + 1] = (byte) -bytes[i];
    wide[2 * i] = (short) (shorts[i ^ 1] * -1);
    wide[2 * i + 1] = (short) ((short) (float) (i * 0) - shorts[i ^ 2]);
  }

  @Test
  void bytesAndShortsWrapAndKeepTheirSigns() {
    int length = 1 << 16;
    byte[] bytes = new byte[length];
    short[] shorts = new short[length];
    for (int i = 0; i < length; i++) {
      bytes[i] = (byte) (i + i / 256);
      shorts[i] = (short) i;
    }
    short[][] narrow = new short[2][2 * length];
    int[][] wide = new int[2][2 * length];
    IntStream.range(0, length).forEach(i -> narrow(i, bytes, shorts, narrow[0], wide[0]));
    MiscompilationTestLauncher.narrow(Range.of(length), bytes, shorts, narrow[1], wide[1]);
    assertThat(Arrays.mismatch(narrow[0], narrow[1])).isEqualTo(-1);
    assertThat(Arrays.mismatch(wide[0], wide[1])).isEqualTo(-1);
  }

  @CudaKernel
  static void lowBytes(@Index int i, float[] in, byte[] out) {
    out[4 * i] = (byte) Half.of(in[i]).bits();
    out[4 * i + 2] = (byte) Half.of(in[i] + 1).plus(Half.of(2)).bits();
  }

  @Test
  void theLowByteOfAHalfIsThatOfItsBits() {
    float[] in = {3.14159f, -0.3f, 1000.5f};
    byte[] expected = new byte[4 * in.length];
    byte[] actual = new byte[expected.length];
    for (int i = 0; i < in.length; i++) {
      lowBytes(i, in, expected);
    }
    MiscompilationTestLauncher.lowBytes(Range.of(in.length), in, actual);
    assertThat(actual).isEqualTo(expected).contains(0x48);
  }
}
