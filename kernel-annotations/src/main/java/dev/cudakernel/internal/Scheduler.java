package dev.cudakernel.internal;

import org.jspecify.annotations.Nullable;

/** What a resumable form asks of the JVM thread that runs it. "The thread" is a CUDA thread. */
public interface Scheduler {
  /** The lanes of the current warp that are to run next, with a bit for each. */
  int sweep();

  /**
   * Switches to the first of those lanes, if its innermost call is of this class.
   *
   * @param sweep what the caller takes {@link #sweep} to be. It keeps that in a register, so that
   *     one thread's turn need not wait for the store of the last
   * @return that call, or null
   */
  @Nullable Activation next(Class<?> form, int sweep);

  /** Makes the thread ready again, in another call, or ends it if that is null. */
  void continueIn(@Nullable Activation call);

  /** Whether the thread has polled for long enough, and must now suspend itself. */
  boolean yields();

  /** What {@link GridPlace#current} would give. */
  GridPlace place();
}
