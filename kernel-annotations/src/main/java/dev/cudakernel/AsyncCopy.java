package dev.cudakernel;

import dev.cudakernel.Intrinsic.Effect;
import dev.cudakernel.Intrinsic.Indexed;
import dev.cudakernel.internal.Demands;
import dev.cudakernel.internal.GridPlace;

/**
 * Copies from device memory to shared memory that pass no register, and run while the thread goes
 * on: CUDA's {@code cp.async}. A thread starts some, makes them a group with {@link #commit}, and
 * later waits for groups. Other threads see the data after a barrier that follows the wait. The CPU
 * device copies at once.
 */
public final class AsyncCopy {
  private AsyncCopy() {}

  /**
   * Starts a copy of 16 elements, from an array parameter to a shared array. Both addresses must be
   * multiples of 16.
   */
  @Intrinsic(
      value = "java::copy_async($0 + $1, $2 + $3)",
      effect = Effect.MEMORY,
      architecture = "sm_80",
      requires = "java::is_shared($0 + $1, 16) && __isGlobal($2) && java::is_aligned($2 + $3, 16)",
      otherwise = Demands.COPY)
  public static void start(
      @Indexed(count = 16, reads = false) byte[] shared,
      int to,
      @Indexed(count = 16, writes = false) byte[] source,
      int from) {
    copy(shared, to, source, from, 16);
  }

  /**
   * Starts a copy of 8 elements, from an array parameter to a shared array. Both addresses must be
   * multiples of 16.
   */
  @Intrinsic(
      value = "java::copy_async($0 + $1, $2 + $3)",
      effect = Effect.MEMORY,
      architecture = "sm_80",
      requires = "java::is_shared($0 + $1, 16) && __isGlobal($2) && java::is_aligned($2 + $3, 16)",
      otherwise = Demands.COPY)
  public static void start(
      @Indexed(count = 8, reads = false) short[] shared,
      int to,
      @Indexed(count = 8, writes = false) short[] source,
      int from) {
    copy(shared, to, source, from, 8);
  }

  /**
   * Starts a copy of 4 elements, from an array parameter to a shared array. Both addresses must be
   * multiples of 16.
   */
  @Intrinsic(
      value = "java::copy_async($0 + $1, $2 + $3)",
      effect = Effect.MEMORY,
      architecture = "sm_80",
      requires = "java::is_shared($0 + $1, 16) && __isGlobal($2) && java::is_aligned($2 + $3, 16)",
      otherwise = Demands.COPY)
  public static void start(
      @Indexed(count = 4, reads = false) int[] shared,
      int to,
      @Indexed(count = 4, writes = false) int[] source,
      int from) {
    copy(shared, to, source, from, 4);
  }

  /**
   * Starts a copy of 4 elements, from an array parameter to a shared array. Both addresses must be
   * multiples of 16.
   */
  @Intrinsic(
      value = "java::copy_async($0 + $1, $2 + $3)",
      effect = Effect.MEMORY,
      architecture = "sm_80",
      requires = "java::is_shared($0 + $1, 16) && __isGlobal($2) && java::is_aligned($2 + $3, 16)",
      otherwise = Demands.COPY)
  public static void start(
      @Indexed(count = 4, reads = false) float[] shared,
      int to,
      @Indexed(count = 4, writes = false) float[] source,
      int from) {
    copy(shared, to, source, from, 4);
  }

  private static void copy(Object shared, int to, Object source, int from, int count) {
    Demands.inBounds(to, count, java.lang.reflect.Array.getLength(shared));
    Demands.inBounds(from, count, java.lang.reflect.Array.getLength(source));
    Demands.that(
        GridPlace.current().isShared(shared)
            && !GridPlace.current().isShared(source)
            && to % count == 0
            && from % count == 0,
        Demands.COPY);
    System.arraycopy(source, from, shared, to, count);
  }

  /** Ends a group of this thread's copies, which may be empty. */
  @Intrinsic(
      value =
"""
asm volatile("cp.async.commit_group;" : : : "memory");
""",
      effect = Effect.MEMORY,
      architecture = "sm_80")
  public static void commit() {}

  /**
   * Waits until at most this many of the thread's latest groups are unfinished. More than 7 count
   * as 7.
   */
  @Intrinsic(value = "java::await_copies($0)", effect = Effect.MEMORY, architecture = "sm_80")
  public static void await(int pending) {}
}
