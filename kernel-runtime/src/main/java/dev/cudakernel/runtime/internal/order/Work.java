package dev.cudakernel.runtime.internal.order;

import dev.cudakernel.runtime.internal.backend.BackendStream;

/** Something to enqueue, once the queue has ordered it. */
public interface Work {
  void enqueue(BackendStream stream, int slot);
}
