package dev.cudakernel.runtime.internal.cuda;

import dev.cudakernel.runtime.internal.memory.Memory;
import dev.cudakernel.runtime.internal.memory.Region;

/** Memory that the GPU can reach. */
interface Addressable extends Memory {
  long address();

  static long of(Region region) {
    return ((Addressable) region.memory()).address() + region.offset();
  }
}
