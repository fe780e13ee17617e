package dev.cudakernel.runtime.internal.backend;

import dev.cudakernel.runtime.internal.memory.Memory;

/** Code that was loaded at run time. As a block of memory, it is freed once no launch uses it. */
public interface BackendModule extends Memory {
  String ptx();

  LoadedKernel function(String symbol);
}
