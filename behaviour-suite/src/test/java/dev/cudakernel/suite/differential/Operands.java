package dev.cudakernel.suite.differential;

import dev.cudakernel.suite.Inputs;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.SplittableRandom;

/** Arrays of any numeric type, for the operands and the results of shapes. */
final class Operands {
  private static final long[] INTEGERS = Inputs.longs(1);
  private static final double[] REALS = Inputs.doubles(1);

  /** What the ends of a type are near, and the edges of the 16-bit floats' encodings. */
  private static final long[] NEAR_ZERO = {0, 0, 0, 1, -1, 2, -2, 3, -3};

  private static final long[] SMALL_FLOATS = {0x3C00, 0xBC00, 0x7C00, 0x7BFF, 0x3F80, 0xFF80};

  /** Both lists of {@link Inputs} start with no more edges than this. */
  private static final int EDGES = 33;

  private Operands() {}

  static Object newArray(Kind kind, int length) {
    return switch (kind) {
      case BYTE -> new byte[length];
      case SHORT -> new short[length];
      case CHAR -> new char[length];
      case INT -> new int[length];
      case LONG -> new long[length];
      case FLOAT -> new float[length];
      default -> new double[length];
    };
  }

  /** Mostly the ends of the type and other edge values, in a seeded order. */
  static Object edges(Kind kind, int length) {
    SplittableRandom random = new SplittableRandom(kind.ordinal());
    Object array = newArray(kind, length);
    for (int i = 0; i < length; i++) {
      int choice = random.nextInt(random.nextInt(4) == 0 ? Inputs.COUNT : EDGES);
      long integer = random.nextBoolean() ? INTEGERS[choice] : nearAnEnd(kind, random);
      switch (kind) {
        case BYTE -> Array.setByte(array, i, (byte) integer);
        case SHORT -> Array.setShort(array, i, (short) integer);
        case CHAR -> Array.setChar(array, i, (char) integer);
        case INT -> Array.setInt(array, i, (int) integer);
        case LONG -> Array.setLong(array, i, integer);
        case FLOAT -> Array.setFloat(array, i, (float) REALS[choice]);
        default -> Array.setDouble(array, i, REALS[choice]);
      }
    }
    return array;
  }

  private static long nearAnEnd(Kind kind, SplittableRandom random) {
    long least =
        switch (kind) {
          case BYTE -> Byte.MIN_VALUE;
          case SHORT, CHAR -> Short.MIN_VALUE;
          case INT -> Integer.MIN_VALUE;
          default -> Long.MIN_VALUE;
        };
    long centre =
        switch (random.nextInt(5)) {
          case 0, 1 -> least;
          case 2 -> SMALL_FLOATS[random.nextInt(SMALL_FLOATS.length)];
          default -> 0;
        };
    return centre + NEAR_ZERO[random.nextInt(NEAR_ZERO.length)];
  }

  static Object number(Object array, int index) {
    return array instanceof char[] chars ? (Object) (int) chars[index] : Array.get(array, index);
  }

  /** Where two arrays first differ, counted from {@code from}, or -1. All NaNs are alike. */
  static int mismatch(Object a, Object b, int from, int to) {
    if (a instanceof byte[] bytes) {
      return Arrays.mismatch(bytes, from, to, (byte[]) b, from, to);
    } else if (a instanceof short[] shorts) {
      return Arrays.mismatch(shorts, from, to, (short[]) b, from, to);
    } else if (a instanceof int[] ints) {
      return Arrays.mismatch(ints, from, to, (int[]) b, from, to);
    } else if (a instanceof long[] longs) {
      return Arrays.mismatch(longs, from, to, (long[]) b, from, to);
    } else if (a instanceof float[] floats) {
      return Arrays.mismatch(floats, from, to, (float[]) b, from, to);
    }
    return Arrays.mismatch((double[]) a, from, to, (double[]) b, from, to);
  }
}
