package dev.cudakernel.runtime;

import org.jspecify.annotations.Nullable;

/** Code that is told how a stream's work has ended. See {@link CudaStream#addCallback}. */
@FunctionalInterface
public interface StreamCallback {
  /**
   * Called once the work is done, or can never be.
   *
   * @param failure null on success; otherwise what a wait for that work would throw
   */
  void onFinished(CudaStream stream, @Nullable RuntimeException failure);
}
