package dev.cudakernel.runtime.internal.backend;

/** A kernel that is ready to launch on one device. */
public interface LoadedKernel {
  /** The most threads that a block may have, given the kernel's registers. */
  int maxBlockThreads();

  long handle();

  int registers();

  int occupancy(int blockThreads, int dynamicSharedBytes);
}
