package dev.cudakernel.suite;

import static dev.cudakernel.suite.Agreement.WIDTH;
import static dev.cudakernel.suite.Agreement.bits;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cudakernel.CudaKernel;
import dev.cudakernel.Index;
import dev.cudakernel.Long2;
import dev.cudakernel.runtime.Range;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArrayTest {
  record Point(short x, double y) {}

  private static final int[] CRC = new int[256];
  private static final byte[] EXP = new byte[8];
  private static final byte[] LOG;
  private static final float[][] WEIGHTS = {
    {1, Float.NaN, -0f}, {Float.NEGATIVE_INFINITY, 1e-44f, (float) Math.sqrt(2)}
  };
  private static final long[] SQUARES = squares(5);
  private static final Point[] CORNERS = {
    new Point((short) -1, 0.5), new Point((short) 2, 1 / 3.0)
  };
  private static final int SIDE = SQUARES.length - Integer.bitCount(3);

  static {
    for (int n = 0; n < CRC.length; n++) {
      int c = n;
      for (int k = 0; k < 8; k++) {
        c = (c & 1) != 0 ? 0xEDB88320 ^ (c >>> 1) : c >>> 1;
      }
      CRC[n] = c;
    }
  }

  static {
    LOG = new byte[8];
    for (int i = 0, x = 1; i < 7; i++, x = x << 1 ^ (x >= 4 ? 11 : 0)) {
      EXP[i] = (byte) x;
      LOG[x] = (byte) i;
    }
  }

  private static final byte[] INVERSE = new byte[8];
  private static final Suit[] SUITS = Suit.values();

  static {
    Arrays.fill(INVERSE, (byte) -1);
    for (int x = 1; x < 8; x++) {
      INVERSE[x] = EXP[(7 - LOG[x]) % 7];
    }
  }

  static {
    assertThat(SQUARES.length)
        .as("a block that only reads a table need not be translatable")
        .isPositive();
  }

  enum Suit {
    CLUBS,
    HEARTS,
    SPADES
  }

  private static <T extends Enum<T>> int order(T a, T b) {
    return a == b ? 100 : compare(a, b);
  }

  private static <T extends Comparable<? super T>> int compare(T a, T b) {
    return a.compareTo(b);
  }

  @CudaKernel
  static void wholeArrays(
      @Index int i, long[] as, long[] bs, double[] xs, double[] ys, long[] out) {
    int a = (int) as[i];
    int k = i * WIDTH;
    long[] state = SQUARES.clone();
    long[] spare = new long[state.length + 1];
    Arrays.fill(spare, as[i]);
    System.arraycopy(state, a & 1, state, i & 1, 4);
    System.arraycopy(state, 1, spare, i % 3, 3);
    System.arraycopy(spare, 0, out, k, spare.length);
    out[k + 6] = sum(state.clone()) + INVERSE[a & 7];
    out[k + 7] = order(SUITS[i % 3], Suit.values()[a & 1]);
    out[k + 8] =
        Long2.load(SQUARES, i & 3).y()
            + (switch (i & 1) {
                  case 0 -> EXP;
                  default -> {
                    yield LOG;
                  }
                })
                [a & 7];
  }

  @CudaKernel
  static void copy(@Index int i, int from, int count, int[] data) {
    System.arraycopy(data, from, data, 0, count);
  }

  @Test
  void wholeArraysAreFilledClonedAndCopied() {
    Agreement.check(ArrayTest::wholeArrays, ArrayTestLauncher::wholeArrays);
  }

  @ParameterizedTest
  @CsvSource({"-1,1", "0,-1", "2,3", "1,2147483647", "5,0"})
  void aCopyOutOfBoundsIsAFault(int from, int count) {
    assertThatThrownBy(() -> ArrayTestLauncher.copy(Range.of(1), from, count, new int[4]))
        .hasCauseExactlyInstanceOf(ArrayIndexOutOfBoundsException.class);
  }

  private static long[] squares(int count) {
    long[] squares = new long[count];
    for (int i = 0; i < count; i++) {
      squares[i] = Math.multiplyExact(i, i);
    }
    return squares;
  }

  private static long sum(long... values) {
    long total = 0;
    for (long value : values) {
      total = 3 * total + value;
    }
    return total;
  }

  private static long[] pairOf(long a, long b) {
    return a > b ? new long[] {a, b} : new long[] {b, a, 7};
  }

  private static long[] passedOn(long a) {
    return pairOf(a, 1);
  }

  private static int crc(long word) {
    int crc = -1;
    for (int shift = 0; shift < 64; shift += 8) {
      crc = CRC[(crc ^ (int) (word >>> shift)) & 0xFF] ^ (crc >>> 8);
    }
    return ~crc;
  }

  @CudaKernel
  static void tables(@Index int i, long[] as, long[] bs, double[] xs, double[] ys, long[] out) {
    int a = (int) as[i];
    int k = i * WIDTH;
    out[k++] = crc(as[i]);
    out[k++] = EXP[a & 7] * 100 + LOG[a & 7];
    out[k++] = bits(WEIGHTS[a & 1][i % 3]) + WEIGHTS[0].length;
    out[k++] = sum(SQUARES);
    out[k] = CORNERS[a & 1].x() + bits(CORNERS[i & 1].y());
  }

  @CudaKernel
  static void locals(@Index int i, long[] as, long[] bs, double[] xs, double[] ys, long[] out) {
    long a = as[i];
    long b = bs[i];
    int k = i * WIDTH;
    long[][] grid = new long[SIDE][2];
    grid[i % SIDE][(int) a & 1] = b;
    long[] row = grid[1];
    row[0] += a;
    for (long[] each : grid) {
      out[k++] = sum(each);
    }
    int[][][] cube = {{{1, 2}, {3, (int) a}}, {{5, 6}, {7, 8}}};
    out[k++] = cube[i & 1][(int) a & 1][(int) b & 1]++ + cube[0][1][1] + cube[1].length;
    long[] first = pairOf(a, b);
    long[] second = passedOn(b);
    long[] third = passedOn(a);
    out[k++] = sum(sum(first), sum(second), sum(third), sum());
    long[] from = {a, b};
    long[] to = new long[2];
    for (int round = 0; round < 3; round++) {
      to[0] = from[0] + from[1];
      to[1] ^= from[0];
      long[] spare = from;
      from = to;
      to = spare;
    }
    Point[] points = new Point[2];
    points[i & 1] = new Point((short) a, 0);
    out[k] = sum(from) + points[i & 1].x() + new boolean[0].length;
  }

  @CudaKernel
  static void pastARow(@Index int i, int column, int[] out) {
    int[][] grid = new int[2][3];
    out[0] = grid[0][column];
  }

  @Test
  void tablesHoldWhatTheirInitialisersCompute() {
    Agreement.check(ArrayTest::tables, ArrayTestLauncher::tables);
  }

  @Test
  void localArraysBehaveAsOnTheHeap() {
    Agreement.check(ArrayTest::locals, ArrayTestLauncher::locals);
  }

  @Test
  void anIndexCannotReachIntoTheNextRow() {
    Faults.assertSameAsJava(
        () -> pastARow(0, 3, new int[1]),
        () -> ArrayTestLauncher.pastARow(Range.of(1), 3, new int[1]));
  }
}
