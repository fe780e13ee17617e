package dev.cudakernel.suite;

import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** Edge values, then seeded random ones. Together the arrays of a pair hold every two edges. */
public final class Inputs {
  private static final long[] INTEGER_EDGES = {
    0,
    1,
    -1,
    2,
    -2,
    3,
    7,
    -7,
    31,
    32,
    33,
    63,
    64,
    65,
    127,
    128,
    -128,
    -129,
    255,
    256,
    32767,
    32768,
    -32768,
    65535,
    65536,
    (1 << 24) + 1,
    Integer.MAX_VALUE,
    Integer.MIN_VALUE,
    1L << 32,
    (1L << 53) + 1,
    (1L << 62) + (1L << 38) + 1,
    Long.MAX_VALUE,
    Long.MIN_VALUE
  };
  private static final double[] REAL_EDGES = {
    0.0,
    -0.0,
    1,
    -1,
    0.5,
    -0.5,
    1.5,
    -1.5,
    2.5,
    0.49999999999999994,
    0.49999997f,
    0.1,
    3,
    300.7,
    -70000.3,
    8388609,
    4503599627370497.0,
    2147483647.5,
    -2147483649.0,
    1e19,
    -1e19,
    Float.MIN_VALUE,
    Float.MIN_NORMAL,
    Float.MAX_VALUE,
    Double.MIN_VALUE,
    Double.MAX_VALUE,
    Double.POSITIVE_INFINITY,
    Double.NEGATIVE_INFINITY,
    Double.NaN
  };

  public static final int COUNT = 3000;

  private Inputs() {}

  /** The first operands for side 0, and the second for side 1. */
  public static long[] longs(int side) {
    SplittableRandom random = new SplittableRandom(side);
    int edges = INTEGER_EDGES.length;
    return IntStream.range(0, COUNT)
        .mapToLong(
            i ->
                i < edges * edges
                    ? INTEGER_EDGES[side == 0 ? i / edges : i % edges]
                    : random.nextLong() >> random.nextInt(64))
        .toArray();
  }

  public static double[] doubles(int side) {
    SplittableRandom random = new SplittableRandom(side);
    int edges = REAL_EDGES.length;
    return IntStream.range(0, COUNT)
        .mapToDouble(
            i ->
                i < edges * edges
                    ? REAL_EDGES[side == 0 ? i / edges : i % edges]
                    : Math.scalb(random.nextDouble(-1, 1), random.nextInt(-8, 36)))
        .toArray();
  }

  static int[] ascending(int length) {
    return IntStream.range(0, length).toArray();
  }
}
