package dev.cudakernel.runtime.internal.backend;

import dev.cudakernel.runtime.internal.memory.Memory;

/** Recorded work. As a block of memory, it is freed once no replay uses it. */
public interface BackendGraph extends Memory {
  /** The {@code CUgraph}. */
  long handle();

  boolean mayFault();
}
