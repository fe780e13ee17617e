package dev.cudakernel.runtime.internal.backend;

/** A kernel that is ready to launch on one device. */
public interface LoadedKernel {
  /** The most threads that a block may have, given the kernel's registers. */
  int maxBlockThreads();

  /** How many blocks can run at once. */
  int maxResidentBlocks(int blockThreads, int dynamicSharedBytes);

  /** As the compiler laid it out, or 0 if that is unknown. */
  int staticSharedBytes();

  long handle();

  int registers();

  int occupancy(int blockThreads, int dynamicSharedBytes);
}
