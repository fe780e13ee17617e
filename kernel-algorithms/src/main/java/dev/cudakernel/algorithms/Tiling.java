package dev.cudakernel.algorithms;

import dev.cudakernel.DeviceFunction;
import dev.cudakernel.Warp;
import dev.cudakernel.runtime.CudaStream;
import dev.cudakernel.runtime.LaunchConfig;

/** The shape of a block that holds its elements in dynamic shared memory. */
record Tiling(int threads, int items, int elementBytes) {
  static final int MAX_THREADS = 256;

  /** What every GPU gives a block, less some room for other arrays. */
  private static final int MAX_BYTES = 56 << 10;

  /** Large elements get fewer threads. */
  static Tiling of(int elementBytes, int items) {
    int fitting = MAX_BYTES / items / elementBytes;
    if (fitting < Warp.SIZE) {
      throw new IllegalArgumentException(
          "The elements have "
              + elementBytes
              + " bytes, but at most "
              + MAX_BYTES / items / Warp.SIZE
              + " fit into shared memory. Work on their indices, or on a part of each.");
    }
    return new Tiling(Math.min(MAX_THREADS, Integer.highestOneBit(fitting)), items, elementBytes);
  }

  /**
   * Faults unless a user's kernel has the block and the shared array that it was given. The
   * compiler then knows as much, and drops the checks of that array's indices.
   */
  @DeviceFunction
  static void require(boolean fits) {
    if (!fits) {
      throw new IllegalArgumentException(
          "The kernel lacks threads or memory. Launch it with the configuration and the slices that"
              + " it is given, and pass on the whole of dynamic shared memory.");
    }
  }

  int tile() {
    return threads * items;
  }

  LaunchConfig config(long blocks, int extraElements, CudaStream stream) {
    return LaunchConfig.builder()
        .gridDim(blocks)
        .blockDim(threads)
        .dynamicSharedBytes((long) (tile() + extraElements) * elementBytes)
        .stream(stream)
        .build();
  }
}
