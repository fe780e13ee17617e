package dev.cudakernel;

import dev.cudakernel.Intrinsic.Effect;
import dev.cudakernel.Intrinsic.ReadOnly;
import dev.cudakernel.internal.Demands;
import dev.cudakernel.internal.GridPlace;

/**
 * Arrays that the threads of one block share.
 *
 * <p>Each call initialises a variable declared at the top level of a grid kernel. Helpers take the
 * array as a parameter. Its contents start unspecified.
 *
 * <p>Static arrays have constant lengths, and may take 48 KB together. Dynamic arrays are cut from
 * the launch's {@code dynamicSharedBytes} in the order of their declarations, each from a multiple
 * of 16 bytes on. Their lengths must be the same in all threads of a block, and one that does not
 * fit is a fault.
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

  /** The block's array of {@code rows} by {@code columns} booleans. */
  public static boolean[][] booleans(int rows, int columns) {
    return GridPlace.current().shared(boolean[][].class, rows, columns);
  }

  /** The block's array of {@code rows} by {@code columns} bytes. */
  public static byte[][] bytes(int rows, int columns) {
    return GridPlace.current().shared(byte[][].class, rows, columns);
  }

  /** The block's array of {@code rows} by {@code columns} shorts. */
  public static short[][] shorts(int rows, int columns) {
    return GridPlace.current().shared(short[][].class, rows, columns);
  }

  /** The block's array of {@code rows} by {@code columns} chars. */
  public static char[][] chars(int rows, int columns) {
    return GridPlace.current().shared(char[][].class, rows, columns);
  }

  /** The block's array of {@code rows} by {@code columns} ints. */
  public static int[][] ints(int rows, int columns) {
    return GridPlace.current().shared(int[][].class, rows, columns);
  }

  /** The block's array of {@code rows} by {@code columns} longs. */
  public static long[][] longs(int rows, int columns) {
    return GridPlace.current().shared(long[][].class, rows, columns);
  }

  /** The block's array of {@code rows} by {@code columns} floats. */
  public static float[][] floats(int rows, int columns) {
    return GridPlace.current().shared(float[][].class, rows, columns);
  }

  /** The block's array of {@code rows} by {@code columns} doubles. */
  public static double[][] doubles(int rows, int columns) {
    return GridPlace.current().shared(double[][].class, rows, columns);
  }

  /** The block's array with the element type of {@code example}, which may be a record. */
  @SuppressWarnings("unchecked") // The new array has the example's own class.
  public static <T> T[] like(T[] example, int length) {
    return (T[]) GridPlace.current().shared(example.getClass(), length);
  }

  /**
   * Faults, in a checked kernel, unless the array is shared. It is for a helper whose threads pass
   * values through a parameter, and would get wrong results from any other array.
   */
  @Intrinsic(
      value = "(void) 0",
      effect = Effect.POSITION,
      requires = "__isShared($0)",
      otherwise = Demands.SCRATCH)
  public static <T> void require(@ReadOnly T[] array) {
    Demands.scratch(array);
  }

  /** Like {@link #require(Object[])}, for booleans. */
  @Intrinsic(
      value = "(void) 0",
      effect = Effect.POSITION,
      requires = "__isShared($0)",
      otherwise = Demands.SCRATCH)
  public static void require(@ReadOnly boolean[] array) {
    Demands.scratch(array);
  }

  /** Like {@link #require(Object[])}, for bytes. */
  @Intrinsic(
      value = "(void) 0",
      effect = Effect.POSITION,
      requires = "__isShared($0)",
      otherwise = Demands.SCRATCH)
  public static void require(@ReadOnly byte[] array) {
    Demands.scratch(array);
  }

  /** Like {@link #require(Object[])}, for shorts. */
  @Intrinsic(
      value = "(void) 0",
      effect = Effect.POSITION,
      requires = "__isShared($0)",
      otherwise = Demands.SCRATCH)
  public static void require(@ReadOnly short[] array) {
    Demands.scratch(array);
  }

  /** Like {@link #require(Object[])}, for chars. */
  @Intrinsic(
      value = "(void) 0",
      effect = Effect.POSITION,
      requires = "__isShared($0)",
      otherwise = Demands.SCRATCH)
  public static void require(@ReadOnly char[] array) {
    Demands.scratch(array);
  }

  /** Like {@link #require(Object[])}, for ints. */
  @Intrinsic(
      value = "(void) 0",
      effect = Effect.POSITION,
      requires = "__isShared($0)",
      otherwise = Demands.SCRATCH)
  public static void require(@ReadOnly int[] array) {
    Demands.scratch(array);
  }

  /** Like {@link #require(Object[])}, for longs. */
  @Intrinsic(
      value = "(void) 0",
      effect = Effect.POSITION,
      requires = "__isShared($0)",
      otherwise = Demands.SCRATCH)
  public static void require(@ReadOnly long[] array) {
    Demands.scratch(array);
  }

  /** Like {@link #require(Object[])}, for floats. */
  @Intrinsic(
      value = "(void) 0",
      effect = Effect.POSITION,
      requires = "__isShared($0)",
      otherwise = Demands.SCRATCH)
  public static void require(@ReadOnly float[] array) {
    Demands.scratch(array);
  }

  /** Like {@link #require(Object[])}, for doubles. */
  @Intrinsic(
      value = "(void) 0",
      effect = Effect.POSITION,
      requires = "__isShared($0)",
      otherwise = Demands.SCRATCH)
  public static void require(@ReadOnly double[] array) {
    Demands.scratch(array);
  }

  /** The launch's {@code dynamicSharedBytes}. */
  @Intrinsic(
      value =
"""
unsigned bytes;
asm("mov.u32 %0, %%dynamic_smem_size;" : "=r"(bytes));
return bytes;
""",
      effect = Effect.POSITION)
  public static int dynamicSize() {
    return GridPlace.current().dynamicSharedBytes();
  }

  /** The next {@code length} bytes of dynamic shared memory. */
  public static byte[] dynamicBytes(int length) {
    return GridPlace.current().dynamicShared(byte[].class, length);
  }

  /** The rest of dynamic shared memory, as bytes. */
  public static byte[] dynamicBytes() {
    return GridPlace.current().dynamicShared(byte[].class, null);
  }

  /** The next {@code length} shorts of dynamic shared memory. */
  public static short[] dynamicShorts(int length) {
    return GridPlace.current().dynamicShared(short[].class, length);
  }

  /** The rest of dynamic shared memory, as shorts. */
  public static short[] dynamicShorts() {
    return GridPlace.current().dynamicShared(short[].class, null);
  }

  /** The next {@code length} chars of dynamic shared memory. */
  public static char[] dynamicChars(int length) {
    return GridPlace.current().dynamicShared(char[].class, length);
  }

  /** The rest of dynamic shared memory, as chars. */
  public static char[] dynamicChars() {
    return GridPlace.current().dynamicShared(char[].class, null);
  }

  /** The next {@code length} ints of dynamic shared memory. */
  public static int[] dynamicInts(int length) {
    return GridPlace.current().dynamicShared(int[].class, length);
  }

  /** The rest of dynamic shared memory, as ints. */
  public static int[] dynamicInts() {
    return GridPlace.current().dynamicShared(int[].class, null);
  }

  /** The next {@code length} longs of dynamic shared memory. */
  public static long[] dynamicLongs(int length) {
    return GridPlace.current().dynamicShared(long[].class, length);
  }

  /** The rest of dynamic shared memory, as longs. */
  public static long[] dynamicLongs() {
    return GridPlace.current().dynamicShared(long[].class, null);
  }

  /** The next {@code length} floats of dynamic shared memory. */
  public static float[] dynamicFloats(int length) {
    return GridPlace.current().dynamicShared(float[].class, length);
  }

  /** The rest of dynamic shared memory, as floats. */
  public static float[] dynamicFloats() {
    return GridPlace.current().dynamicShared(float[].class, null);
  }

  /** The next {@code length} doubles of dynamic shared memory. */
  public static double[] dynamicDoubles(int length) {
    return GridPlace.current().dynamicShared(double[].class, length);
  }

  /** The rest of dynamic shared memory, as doubles. */
  public static double[] dynamicDoubles() {
    return GridPlace.current().dynamicShared(double[].class, null);
  }

  /** The rest of dynamic shared memory, with the element type of {@code example}. */
  @SuppressWarnings("unchecked") // The new array has the example's own class.
  public static <T> T[] dynamicLike(T[] example) {
    return (T[]) GridPlace.current().dynamicShared(example.getClass(), null);
  }
}
