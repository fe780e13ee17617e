package dev.cudakernel;

import dev.cudakernel.Intrinsic.Effect;

/**
 * Lets a kernel start before the one that it depends on has ended, given the launch attribute
 * {@code ProgrammaticStreamSerialization} or {@code ProgrammaticEvent}. The CPU device and GPUs
 * before Hopper never start one early, so there both calls do nothing.
 */
public final class DependentLaunch {
  private DependentLaunch() {}

  /**
   * Says that dependent kernels may start, as far as this block is concerned. It publishes no
   * writes.
   */
  @Intrinsic(value = "java::trigger_dependents()", effect = Effect.MEMORY)
  public static void trigger() {}

  /** Waits until the kernels that this one depends on have ended, and their writes are visible. */
  @Intrinsic(value = "java::await_prerequisites()", effect = Effect.ATOMIC)
  public static void await() {}
}
