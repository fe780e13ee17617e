package dev.cudakernel.runtime.internal.backend;

import dev.cudakernel.runtime.internal.memory.Region;
import org.jspecify.annotations.Nullable;

/** A device's own queue. One thread at a time calls it. */
public interface BackendStream {
  /** How many operations may be in flight. Each has its own slot for a fault. */
  int SLOTS = 1024;

  /** Enqueues a launch. {@code launch} is reused once this call returns. */
  void launch(Launch launch, int slot);

  /** The fault of the finished operation in a slot. This frees the slot. */
  @Nullable Failure takeFault(int slot);

  /** Enqueues a copy. It may wait for it if a region is on the heap. */
  void copy(Region from, Region to);

  void fill(Region region, byte[] element);

  /** Enqueues a task that does not throw. */
  void runOnHost(Runnable task);

  /** Enqueues a signal that fires after the work so far. */
  Signal signal(boolean timed);

  void waitFor(Signal signal);

  boolean isIdle();

  /** Called once, when its work is done. */
  void close();
}
