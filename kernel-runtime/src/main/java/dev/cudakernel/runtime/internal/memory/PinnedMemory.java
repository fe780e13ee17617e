package dev.cudakernel.runtime.internal.memory;

import java.nio.ByteBuffer;

/** Host memory outside the heap, which a device may use while Java code runs on. */
public interface PinnedMemory extends HostMemory {
  /** A buffer over part of it. The memory stays valid for as long as the buffer is reachable. */
  ByteBuffer buffer(long offset, int bytes);
}
