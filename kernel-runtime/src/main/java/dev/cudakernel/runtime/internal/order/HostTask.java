package dev.cudakernel.runtime.internal.order;

import dev.cudakernel.runtime.internal.backend.Failure;
import org.jspecify.annotations.Nullable;

/** One run of a host function. */
final class HostTask implements Runnable {
  private static final ThreadLocal<@Nullable HostTask> RUNNING = new ThreadLocal<>();

  private final Runnable body;
  private volatile @Nullable Failure failure;

  HostTask(Runnable body) {
    this.body = body;
  }

  static boolean isInside() {
    return RUNNING.get() != null;
  }

  /** The driver forbids calls from a host function, and a wait there would never end. */
  static void requireOutside() {
    if (isInside()) {
      throw new IllegalStateException(
          "A host function may not use a device or wait for a stream. Hand that work to another"
              + " thread, and do not wait for it.");
    }
  }

  @Override
  public void run() {
    RUNNING.set(this);
    try {
      body.run();
    } catch (Throwable e) {
      failure = Failure.ofHostFunction(e);
    } finally {
      RUNNING.remove();
    }
  }

  @Nullable Failure failure() {
    return failure;
  }
}
