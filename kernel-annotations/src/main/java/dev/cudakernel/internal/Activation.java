package dev.cudakernel.internal;

import org.jspecify.annotations.Nullable;

/**
 * One CUDA thread's call of a method that can wait, on the CPU device. The runtime generates a
 * subclass for each such method, its <i>resumable form</i>, whose fields are the variables.
 *
 * <p>The static methods serve that code, which ends each call of them with its own activation and
 * its scheduler.
 */
public abstract class Activation {
  /**
   * Activations lie on the heap, which a recursion without end would fill. A JVM thread's stack
   * holds about as many calls.
   */
  private static final int MAX_DEPTH = 16_384;

  public final @Nullable Activation caller;
  private final int depth;

  /** Where the method goes on: 0 at its start, or the number of a suspension. */
  public int state;

  /** The calls that this one has made, which are used again. Each leads to the one before. */
  private @Nullable Activation latestCallee;

  private final @Nullable Activation earlierCallee;

  @SuppressWarnings("this-escape") // The caller belongs to the same thread.
  protected Activation(@Nullable Activation caller) {
    this.caller = caller;
    this.depth = caller == null ? 0 : caller.depth + 1;
    if (depth > MAX_DEPTH) {
      throw new StackOverflowError();
    }
    this.earlierCallee = caller == null ? null : caller.latestCallee;
    if (caller != null) {
      caller.latestCallee = this;
    }
  }

  /** Runs one thread after another to its next suspension, while they are in this method. */
  public abstract void run(Scheduler scheduler);

  /** The activation of a form that a caller has used before, or null. */
  public static @Nullable Activation calleeOf(@Nullable Activation caller, Class<?> form) {
    Activation callee = caller == null ? null : caller.latestCallee;
    while (callee != null && callee.getClass() != form) {
      callee = callee.earlierCallee;
    }
    return callee;
  }

  public static void call(Activation callee, Activation own, Scheduler scheduler) {
    scheduler.continueIn(callee);
  }

  public static void leave(Activation own, Scheduler scheduler) {
    scheduler.continueIn(own.caller);
  }

  public static boolean yields(Activation own, Scheduler scheduler) {
    return scheduler.yields();
  }

  public static GridPlace place(Activation own, Scheduler scheduler) {
    return scheduler.place();
  }
}
