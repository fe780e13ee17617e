package dev.cudakernel.runtime.internal.backend;

import dev.cudakernel.runtime.CudaException;
import dev.cudakernel.runtime.MemoryPool;
import dev.cudakernel.runtime.internal.memory.ElementType;
import dev.cudakernel.runtime.internal.memory.Memory;

/** A source of device memory. */
public interface BackendPool {
  /**
   * Allocates uninitialised memory.
   *
   * @throws CudaException with the code {@link Backend#OUT_OF_MEMORY} if there is too little
   */
  Memory allocate(ElementType<?> type, long length);

  long releaseThreshold();

  void setReleaseThreshold(long bytes);

  void trimTo(long bytes);

  MemoryPool.Usage usage();

  /** Memory that is still allocated stays valid. */
  void close();
}
