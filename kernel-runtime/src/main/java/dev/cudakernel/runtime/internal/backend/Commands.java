package dev.cudakernel.runtime.internal.backend;

import dev.cudakernel.runtime.WaitFlag;
import dev.cudakernel.runtime.internal.memory.Region;

/** The work that can go into a stream or into a graph. One thread at a time calls it. */
public interface Commands {
  /** Enqueues a launch. {@code launch} is reused once this call returns. */
  void launch(Launch launch, int slot);

  /** Enqueues a copy. It may wait for it if a region is on the heap. */
  void copy(Region from, Region to);

  void fill(Region region, byte[] element);

  /** Enqueues a task that does not throw. */
  void runOnHost(Runnable task);

  /** Enqueues a write of one int or long. */
  void writeValue(Region element, long value, boolean barrier);

  /** Enqueues a wait for one int or long. */
  void waitValue(Region element, long value, WaitFlag condition, boolean flush);

  /** The {@code CUstream}. Its context is current on this thread afterwards. */
  long handle();
}
