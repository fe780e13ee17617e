package dev.cudakernel.runtime;

import static java.util.Objects.requireNonNull;

/** Host code that can be enqueued on streams, any number of times. */
public final class HostFn implements AutoCloseable {
  private final Runnable body;
  private volatile boolean closed;

  private HostFn(Runnable body) {
    this.body = requireNonNull(body, "body");
  }

  /** Wraps a body. Once enqueued, it runs even if nothing refers to the function any more. */
  public static HostFn of(Runnable body) {
    return new HostFn(body);
  }

  /** Makes streams skip this function wherever they have not reached it yet. */
  @Override
  public void close() {
    closed = true;
  }

  Runnable task() {
    if (closed) {
      throw new IllegalStateException("This host function is closed.");
    }
    return () -> {
      if (!closed) {
        body.run();
      }
    };
  }
}
