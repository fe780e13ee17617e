package dev.cudakernel;

import dev.cudakernel.internal.GridPlace;

/**
 * Arrays that the threads of one block share.
 *
 * <p>Each call initialises a variable declared at the top level of a grid kernel, with a constant
 * length. Helpers take the array as a parameter. Its contents start unspecified.
 */
public final class Shared {
  private Shared() {}

  /** The block's array of {@code length} booleans. */
  public static boolean[] booleans(int length) {
    return GridPlace.current().shared(boolean[].class, length);
  }

  /** The block's array of {@code length} bytes. */
  public static byte[] bytes(int length) {
    return GridPlace.current().shared(byte[].class, length);
  }

  /** The block's array of {@code length} shorts. */
  public static short[] shorts(int length) {
    return GridPlace.current().shared(short[].class, length);
  }

  /** The block's array of {@code length} chars. */
  public static char[] chars(int length) {
    return GridPlace.current().shared(char[].class, length);
  }

  /** The block's array of {@code length} ints. */
  public static int[] ints(int length) {
    return GridPlace.current().shared(int[].class, length);
  }

  /** The block's array of {@code length} longs. */
  public static long[] longs(int length) {
    return GridPlace.current().shared(long[].class, length);
  }

  /** The block's array of {@code length} floats. */
  public static float[] floats(int length) {
    return GridPlace.current().shared(float[].class, length);
  }

  /** The block's array of {@code length} doubles. */
  public static double[] doubles(int length) {
    return GridPlace.current().shared(double[].class, length);
  }
}
