package dev.cudakernel.runtime.nvtx;

import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** A span of time that has started, and that ends when it is closed. */
public final class NvtxRange implements AutoCloseable {
  /** Stands for every range while no tool is attached. */
  static final NvtxRange UNSEEN = new NvtxRange(null);

  private final @Nullable Runnable end;
  private final AtomicBoolean closed = new AtomicBoolean();

  NvtxRange(@Nullable Runnable end) {
    this.end = end;
  }

  /** Ends the range. Closing twice does nothing. */
  @Override
  public void close() {
    if (end != null && !closed.getAndSet(true)) {
      end.run();
    }
  }
}
