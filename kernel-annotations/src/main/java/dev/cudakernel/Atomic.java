package dev.cudakernel;

import dev.cudakernel.Intrinsic.Effect;
import dev.cudakernel.Intrinsic.Indexed;
import dev.cudakernel.internal.KernelThread;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/**
 * Indivisible updates of an element of an argument or of a shared array. They do not order other
 * accesses.
 */
public final class Atomic {
  private static final VarHandle INTS = MethodHandles.arrayElementVarHandle(int[].class);
  private static final VarHandle LONGS = MethodHandles.arrayElementVarHandle(long[].class);
  private static final VarHandle FLOATS = MethodHandles.arrayElementVarHandle(float[].class);
  private static final VarHandle DOUBLES = MethodHandles.arrayElementVarHandle(double[].class);

  private Atomic() {}

  /** Adds to an element and returns what it held before. */
  @Intrinsic(value = "atomicAdd($0 + $1, $2)", effect = Effect.ATOMIC)
  public static int add(@Indexed int[] array, int index, int value) {
    KernelThread.checkpoint();
    return (int) INTS.getAndAdd(array, index, value);
  }

  /** Adds to an element and returns what it held before. */
  @Intrinsic(
      value = "atomicAdd((unsigned long long*) $0 + $1, (unsigned long long) $2)",
      effect = Effect.ATOMIC)
  public static long add(@Indexed long[] array, int index, long value) {
    KernelThread.checkpoint();
    return (long) LONGS.getAndAdd(array, index, value);
  }

  /**
   * Adds to an element and returns what it held before. The rounding of a sum depends on the order
   * in which threads arrive, and a GPU may flush subnormal values to zero.
   */
  @Intrinsic(value = "atomicAdd($0 + $1, $2)", effect = Effect.ATOMIC)
  public static float add(@Indexed float[] array, int index, float value) {
    KernelThread.checkpoint();
    return (float) FLOATS.getAndAdd(array, index, value);
  }

  /**
   * Adds to an element and returns what it held before. The rounding of a sum depends on the order
   * in which threads arrive.
   */
  @Intrinsic(value = "atomicAdd($0 + $1, $2)", effect = Effect.ATOMIC)
  public static double add(@Indexed double[] array, int index, double value) {
    KernelThread.checkpoint();
    return (double) DOUBLES.getAndAdd(array, index, value);
  }
}
