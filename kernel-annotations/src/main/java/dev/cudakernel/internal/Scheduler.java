package dev.cudakernel.internal;

import org.jspecify.annotations.Nullable;

/** What a resumable form asks of the JVM thread that runs it. "The thread" is a CUDA thread. */
public interface Scheduler {
  /**
   * Switches to the next thread that is ready, if its innermost call is of this class.
   *
   * @return that call, or null
   */
  @Nullable Activation next(Class<?> form);

  /** Makes the thread ready again, in another call, or ends it if that is null. */
  void continueIn(@Nullable Activation call);

  /** Whether the thread has polled for long enough, and must now suspend itself. */
  boolean yields();

  /** What {@link GridPlace#current} would give. */
  GridPlace place();
}
