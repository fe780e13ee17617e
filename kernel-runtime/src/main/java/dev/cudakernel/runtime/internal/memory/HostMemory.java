package dev.cudakernel.runtime.internal.memory;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Memory that Java code can read and write. Buffers are in native order. */
public interface HostMemory extends Memory {
  /** Fills what remains of {@code target} with the bytes from {@code offset} on. */
  void read(long offset, ByteBuffer target);

  /** Stores what remains of {@code source} at {@code offset}. */
  void write(long offset, ByteBuffer source);

  static ByteBuffer wrap(byte[] bytes) {
    return ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder());
  }
}
