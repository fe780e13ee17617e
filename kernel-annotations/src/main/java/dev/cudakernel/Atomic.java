package dev.cudakernel;

import dev.cudakernel.Intrinsic.Effect;
import dev.cudakernel.Intrinsic.Indexed;
import dev.cudakernel.internal.KernelThread;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/**
 * Indivisible updates of an element of an argument or of a shared array. Only {@code getAcquire}
 * and {@code setRelease} order other accesses; with the rest, use {@link Gpu#threadFence}.
 *
 * <p>Those two, {@code getOpaque}, {@code setOpaque} and the operations on shorts need sm_70, which
 * a kernel does not have to state.
 */
public final class Atomic {
  private static final VarHandle SHORTS = MethodHandles.arrayElementVarHandle(short[].class);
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

  /** Lowers an element to at most a value, and returns what it held before. */
  @Intrinsic(value = "atomicMin($0 + $1, $2)", effect = Effect.ATOMIC)
  public static int min(@Indexed int[] array, int index, int value) {
    int old;
    do {
      old = getAcquire(array, index);
    } while (!compareAndSet(array, index, old, Math.min(old, value)));
    return old;
  }

  /** Lowers an element to at most a value, and returns what it held before. */
  @Intrinsic(value = "atomicMin($0 + $1, $2)", effect = Effect.ATOMIC)
  public static long min(@Indexed long[] array, int index, long value) {
    long old;
    do {
      old = getAcquire(array, index);
    } while (!compareAndSet(array, index, old, Math.min(old, value)));
    return old;
  }

  /** Raises an element to at least a value, and returns what it held before. */
  @Intrinsic(value = "atomicMax($0 + $1, $2)", effect = Effect.ATOMIC)
  public static int max(@Indexed int[] array, int index, int value) {
    int old;
    do {
      old = getAcquire(array, index);
    } while (!compareAndSet(array, index, old, Math.max(old, value)));
    return old;
  }

  /** Raises an element to at least a value, and returns what it held before. */
  @Intrinsic(value = "atomicMax($0 + $1, $2)", effect = Effect.ATOMIC)
  public static long max(@Indexed long[] array, int index, long value) {
    long old;
    do {
      old = getAcquire(array, index);
    } while (!compareAndSet(array, index, old, Math.max(old, value)));
    return old;
  }

  /** Lowers an element to at most a value, as {@link Math#min} does, and returns what it held. */
  @Intrinsic(value = "java::atomic_min($0 + $1, $2)", effect = Effect.ATOMIC)
  public static float min(@Indexed float[] array, int index, float value) {
    float old;
    do {
      old = getAcquire(array, index);
    } while (!compareAndSet(array, index, old, Math.min(old, value)));
    return old;
  }

  /** Lowers an element to at most a value, as {@link Math#min} does, and returns what it held. */
  @Intrinsic(value = "java::atomic_min($0 + $1, $2)", effect = Effect.ATOMIC)
  public static double min(@Indexed double[] array, int index, double value) {
    double old;
    do {
      old = getAcquire(array, index);
    } while (!compareAndSet(array, index, old, Math.min(old, value)));
    return old;
  }

  /** Raises an element to at least a value, as {@link Math#max} does, and returns what it held. */
  @Intrinsic(value = "java::atomic_max($0 + $1, $2)", effect = Effect.ATOMIC)
  public static float max(@Indexed float[] array, int index, float value) {
    float old;
    do {
      old = getAcquire(array, index);
    } while (!compareAndSet(array, index, old, Math.max(old, value)));
    return old;
  }

  /** Raises an element to at least a value, as {@link Math#max} does, and returns what it held. */
  @Intrinsic(value = "java::atomic_max($0 + $1, $2)", effect = Effect.ATOMIC)
  public static double max(@Indexed double[] array, int index, double value) {
    double old;
    do {
      old = getAcquire(array, index);
    } while (!compareAndSet(array, index, old, Math.max(old, value)));
    return old;
  }

  /** Clears the bits of an element that a value lacks, and returns what it held before. */
  @Intrinsic(value = "atomicAnd($0 + $1, $2)", effect = Effect.ATOMIC)
  public static int and(@Indexed int[] array, int index, int value) {
    KernelThread.checkpoint();
    return (int) INTS.getAndBitwiseAnd(array, index, value);
  }

  /** Clears the bits of an element that a value lacks, and returns what it held before. */
  @Intrinsic(
      value = "atomicAnd((unsigned long long*) $0 + $1, (unsigned long long) $2)",
      effect = Effect.ATOMIC)
  public static long and(@Indexed long[] array, int index, long value) {
    KernelThread.checkpoint();
    return (long) LONGS.getAndBitwiseAnd(array, index, value);
  }

  /** Sets the bits of an element that a value has, and returns what it held before. */
  @Intrinsic(value = "atomicOr($0 + $1, $2)", effect = Effect.ATOMIC)
  public static int or(@Indexed int[] array, int index, int value) {
    KernelThread.checkpoint();
    return (int) INTS.getAndBitwiseOr(array, index, value);
  }

  /** Sets the bits of an element that a value has, and returns what it held before. */
  @Intrinsic(
      value = "atomicOr((unsigned long long*) $0 + $1, (unsigned long long) $2)",
      effect = Effect.ATOMIC)
  public static long or(@Indexed long[] array, int index, long value) {
    KernelThread.checkpoint();
    return (long) LONGS.getAndBitwiseOr(array, index, value);
  }

  /** Flips the bits of an element that a value has, and returns what it held before. */
  @Intrinsic(value = "atomicXor($0 + $1, $2)", effect = Effect.ATOMIC)
  public static int xor(@Indexed int[] array, int index, int value) {
    KernelThread.checkpoint();
    return (int) INTS.getAndBitwiseXor(array, index, value);
  }

  /** Flips the bits of an element that a value has, and returns what it held before. */
  @Intrinsic(
      value = "atomicXor((unsigned long long*) $0 + $1, (unsigned long long) $2)",
      effect = Effect.ATOMIC)
  public static long xor(@Indexed long[] array, int index, long value) {
    KernelThread.checkpoint();
    return (long) LONGS.getAndBitwiseXor(array, index, value);
  }

  /** Replaces an element, and returns what it held before. */
  @Intrinsic(value = "atomicExch($0 + $1, $2)", effect = Effect.ATOMIC)
  public static int exchange(@Indexed int[] array, int index, int value) {
    KernelThread.checkpoint();
    return (int) INTS.getAndSet(array, index, value);
  }

  /** Replaces an element, and returns what it held before. */
  @Intrinsic(
      value = "atomicExch((unsigned long long*) $0 + $1, (unsigned long long) $2)",
      effect = Effect.ATOMIC)
  public static long exchange(@Indexed long[] array, int index, long value) {
    KernelThread.checkpoint();
    return (long) LONGS.getAndSet(array, index, value);
  }

  /** Replaces an element, and returns what it held before. */
  @Intrinsic(value = "atomicExch($0 + $1, $2)", effect = Effect.ATOMIC)
  public static float exchange(@Indexed float[] array, int index, float value) {
    KernelThread.checkpoint();
    return (float) FLOATS.getAndSet(array, index, value);
  }

  /** Replaces an element, and returns what it held before. */
  @Intrinsic(
      value =
          "__longlong_as_double(atomicExch((unsigned long long*) $0 + $1,"
              + " __double_as_longlong($2)))",
      effect = Effect.ATOMIC)
  public static double exchange(@Indexed double[] array, int index, double value) {
    KernelThread.checkpoint();
    return (double) DOUBLES.getAndSet(array, index, value);
  }

  /** Replaces an element if it equals {@code expected}, and returns what it held before. */
  @Intrinsic(
      value = "atomicCAS((unsigned short*) $0 + $1, (unsigned short) $2, (unsigned short) $3)",
      effect = Effect.ATOMIC,
      architecture = "sm_70")
  public static short compareAndExchange(
      @Indexed short[] array, int index, short expected, short value) {
    KernelThread.checkpoint();
    return (short) SHORTS.compareAndExchange(array, index, expected, value);
  }

  /** Replaces an element if it equals {@code expected}, and tells whether it did. */
  @Intrinsic(
      value =
          "atomicCAS((unsigned short*) $0 + $1, (unsigned short) $2, (unsigned short) $3) =="
              + " (unsigned short) $2",
      effect = Effect.ATOMIC,
      architecture = "sm_70")
  public static boolean compareAndSet(
      @Indexed short[] array, int index, short expected, short value) {
    return compareAndExchange(array, index, expected, value) == expected;
  }

  /** Replaces an element if it equals {@code expected}, and returns what it held before. */
  @Intrinsic(value = "atomicCAS($0 + $1, $2, $3)", effect = Effect.ATOMIC)
  public static int compareAndExchange(@Indexed int[] array, int index, int expected, int value) {
    KernelThread.checkpoint();
    return (int) INTS.compareAndExchange(array, index, expected, value);
  }

  /** Replaces an element if it equals {@code expected}, and tells whether it did. */
  @Intrinsic(value = "atomicCAS($0 + $1, $2, $3) == $2", effect = Effect.ATOMIC)
  public static boolean compareAndSet(@Indexed int[] array, int index, int expected, int value) {
    return compareAndExchange(array, index, expected, value) == expected;
  }

  /** Replaces an element if it equals {@code expected}, and returns what it held before. */
  @Intrinsic(
      value =
          "atomicCAS((unsigned long long*) $0 + $1, (unsigned long long) $2, (unsigned long long)"
              + " $3)",
      effect = Effect.ATOMIC)
  public static long compareAndExchange(
      @Indexed long[] array, int index, long expected, long value) {
    KernelThread.checkpoint();
    return (long) LONGS.compareAndExchange(array, index, expected, value);
  }

  /** Replaces an element if it equals {@code expected}, and tells whether it did. */
  @Intrinsic(
      value =
          "atomicCAS((unsigned long long*) $0 + $1, (unsigned long long) $2, (unsigned long long)"
              + " $3) == (unsigned long long) $2",
      effect = Effect.ATOMIC)
  public static boolean compareAndSet(@Indexed long[] array, int index, long expected, long value) {
    return compareAndExchange(array, index, expected, value) == expected;
  }

  /** Replaces an element if it has the bits of {@code expected}, and returns what it held. */
  @Intrinsic(value = "java::compare_and_exchange($0 + $1, $2, $3)", effect = Effect.ATOMIC)
  public static float compareAndExchange(
      @Indexed float[] array, int index, float expected, float value) {
    KernelThread.checkpoint();
    return (float) FLOATS.compareAndExchange(array, index, expected, value);
  }

  /** Replaces an element if it has the bits of {@code expected}, and tells whether it did. */
  @Intrinsic(value = "java::compare_and_set($0 + $1, $2, $3)", effect = Effect.ATOMIC)
  public static boolean compareAndSet(
      @Indexed float[] array, int index, float expected, float value) {
    KernelThread.checkpoint();
    return FLOATS.compareAndSet(array, index, expected, value);
  }

  /** Replaces an element if it has the bits of {@code expected}, and returns what it held. */
  @Intrinsic(value = "java::compare_and_exchange($0 + $1, $2, $3)", effect = Effect.ATOMIC)
  public static double compareAndExchange(
      @Indexed double[] array, int index, double expected, double value) {
    KernelThread.checkpoint();
    return (double) DOUBLES.compareAndExchange(array, index, expected, value);
  }

  /** Replaces an element if it has the bits of {@code expected}, and tells whether it did. */
  @Intrinsic(value = "java::compare_and_set($0 + $1, $2, $3)", effect = Effect.ATOMIC)
  public static boolean compareAndSet(
      @Indexed double[] array, int index, double expected, double value) {
    KernelThread.checkpoint();
    return DOUBLES.compareAndSet(array, index, expected, value);
  }

  /** Reads an element. If it sees a {@code setRelease}, it sees all that came before that too. */
  @Intrinsic(
      value =
"""
int value;
asm volatile("ld.acquire.gpu.b32 %0, [%1];" : "=r"(value) : "l"($0 + $1) : "memory");
return value;
""",
      effect = Effect.ATOMIC,
      architecture = "sm_70")
  public static int getAcquire(@Indexed(writes = false) int[] array, int index) {
    KernelThread.checkpoint();
    return (int) INTS.getAcquire(array, index);
  }

  /** Writes an element, after all of this thread's earlier accesses. */
  @Intrinsic(
      value =
          "asm volatile(\"st.release.gpu.b32 [%0], %1;\" : : \"l\"($0 + $1), \"r\"($2) :"
              + " \"memory\");",
      effect = Effect.ATOMIC,
      architecture = "sm_70")
  public static void setRelease(@Indexed(reads = false) int[] array, int index, int value) {
    INTS.setRelease(array, index, value);
  }

  /** Reads an element. If it sees a {@code setRelease}, it sees all that came before that too. */
  @Intrinsic(
      value =
"""
long long value;
asm volatile("ld.acquire.gpu.b64 %0, [%1];" : "=l"(value) : "l"($0 + $1) : "memory");
return value;
""",
      effect = Effect.ATOMIC,
      architecture = "sm_70")
  public static long getAcquire(@Indexed(writes = false) long[] array, int index) {
    KernelThread.checkpoint();
    return (long) LONGS.getAcquire(array, index);
  }

  /** Writes an element, after all of this thread's earlier accesses. */
  @Intrinsic(
      value =
          "asm volatile(\"st.release.gpu.b64 [%0], %1;\" : : \"l\"($0 + $1), \"l\"($2) :"
              + " \"memory\");",
      effect = Effect.ATOMIC,
      architecture = "sm_70")
  public static void setRelease(@Indexed(reads = false) long[] array, int index, long value) {
    LONGS.setRelease(array, index, value);
  }

  /** Reads an element. If it sees a {@code setRelease}, it sees all that came before that too. */
  @Intrinsic(
      value =
"""
float value;
asm volatile("ld.acquire.gpu.f32 %0, [%1];" : "=f"(value) : "l"($0 + $1) : "memory");
return value;
""",
      effect = Effect.ATOMIC,
      architecture = "sm_70")
  public static float getAcquire(@Indexed(writes = false) float[] array, int index) {
    KernelThread.checkpoint();
    return (float) FLOATS.getAcquire(array, index);
  }

  /** Writes an element, after all of this thread's earlier accesses. */
  @Intrinsic(
      value =
          "asm volatile(\"st.release.gpu.f32 [%0], %1;\" : : \"l\"($0 + $1), \"f\"($2) :"
              + " \"memory\");",
      effect = Effect.ATOMIC,
      architecture = "sm_70")
  public static void setRelease(@Indexed(reads = false) float[] array, int index, float value) {
    FLOATS.setRelease(array, index, value);
  }

  /** Reads an element. If it sees a {@code setRelease}, it sees all that came before that too. */
  @Intrinsic(
      value =
"""
double value;
asm volatile("ld.acquire.gpu.f64 %0, [%1];" : "=d"(value) : "l"($0 + $1) : "memory");
return value;
""",
      effect = Effect.ATOMIC,
      architecture = "sm_70")
  public static double getAcquire(@Indexed(writes = false) double[] array, int index) {
    KernelThread.checkpoint();
    return (double) DOUBLES.getAcquire(array, index);
  }

  /** Writes an element, after all of this thread's earlier accesses. */
  @Intrinsic(
      value =
          "asm volatile(\"st.release.gpu.f64 [%0], %1;\" : : \"l\"($0 + $1), \"d\"($2) :"
              + " \"memory\");",
      effect = Effect.ATOMIC,
      architecture = "sm_70")
  public static void setRelease(@Indexed(reads = false) double[] array, int index, double value) {
    DOUBLES.setRelease(array, index, value);
  }

  /**
   * Reads the element anew and whole, but orders nothing else. It is cheaper than {@code
   * getAcquire}.
   */
  @Intrinsic(
      value =
"""
int value;
asm volatile("ld.relaxed.gpu.b32 %0, [%1];" : "=r"(value) : "l"($0 + $1));
return value;
""",
      effect = Effect.ATOMIC,
      architecture = "sm_70")
  public static int getOpaque(@Indexed(writes = false) int[] array, int index) {
    KernelThread.checkpoint();
    return (int) INTS.getOpaque(array, index);
  }

  /** Writes the element whole for other threads to see, but orders nothing else. */
  @Intrinsic(
      value =
"""
asm volatile("st.relaxed.gpu.b32 [%0], %1;" : : "l"($0 + $1), "r"($2));
""",
      effect = Effect.ATOMIC,
      architecture = "sm_70")
  public static void setOpaque(@Indexed(reads = false) int[] array, int index, int value) {
    INTS.setOpaque(array, index, value);
  }

  /**
   * Reads the element anew and whole, but orders nothing else. It is cheaper than {@code
   * getAcquire}.
   */
  @Intrinsic(
      value =
"""
long long value;
asm volatile("ld.relaxed.gpu.b64 %0, [%1];" : "=l"(value) : "l"($0 + $1));
return value;
""",
      effect = Effect.ATOMIC,
      architecture = "sm_70")
  public static long getOpaque(@Indexed(writes = false) long[] array, int index) {
    KernelThread.checkpoint();
    return (long) LONGS.getOpaque(array, index);
  }

  /** Writes the element whole for other threads to see, but orders nothing else. */
  @Intrinsic(
      value =
"""
asm volatile("st.relaxed.gpu.b64 [%0], %1;" : : "l"($0 + $1), "l"($2));
""",
      effect = Effect.ATOMIC,
      architecture = "sm_70")
  public static void setOpaque(@Indexed(reads = false) long[] array, int index, long value) {
    LONGS.setOpaque(array, index, value);
  }
}
