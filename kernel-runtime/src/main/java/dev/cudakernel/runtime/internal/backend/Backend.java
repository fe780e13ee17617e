package dev.cudakernel.runtime.internal.backend;

import dev.cudakernel.runtime.CudaException;
import dev.cudakernel.runtime.internal.memory.ElementType;
import dev.cudakernel.runtime.internal.memory.Memory;
import dev.cudakernel.runtime.internal.memory.PinnedMemory;

/** One device. Its methods are thread-safe, and none waits for a stream's work. */
public interface Backend {
  /** The value of {@code CUDA_ERROR_OUT_OF_MEMORY}. */
  int OUT_OF_MEMORY = 2;

  /** The device as {@code cudakernel.device} spells it. */
  String id();

  String name();

  boolean isGpu();

  /** The most shared memory that a block may have, static and dynamic together. */
  int maxSharedBytes();

  /**
   * Allocates uninitialised memory.
   *
   * @throws CudaException with the code {@link #OUT_OF_MEMORY} if there is too little
   */
  Memory allocate(ElementType<?> type, long length);

  PinnedMemory allocatePinned(long bytes);

  /** Whether its kernels can work on the caller's own arrays. */
  boolean runsOnHeap();

  BackendStream createStream();

  LoadedKernel load(KernelCode code);
}
