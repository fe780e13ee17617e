package dev.cudakernel.runtime.internal.cpu;

import dev.cudakernel.runtime.CudaException;
import dev.cudakernel.runtime.internal.Background;
import dev.cudakernel.runtime.internal.backend.Backend;
import dev.cudakernel.runtime.internal.backend.CountingPool;
import dev.cudakernel.runtime.internal.memory.ArrayMemory;
import dev.cudakernel.runtime.internal.memory.ChunkedMemory;
import dev.cudakernel.runtime.internal.memory.ElementType;
import dev.cudakernel.runtime.internal.memory.Memory;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * The CPU device's memory: Java arrays wherever possible, so that a whole slice passes without a
 * copy.
 */
final class CpuPool extends CountingPool {
  @Override
  public Memory allocate(ElementType<?> type, long length) {
    long bytes = type.bytes(length);
    if (bytes > Runtime.getRuntime().maxMemory()) {
      throw outOfHeap(bytes, null);
    }
    // Records are kept as bytes, so that they and their reinterpreted views behave as on a GPU.
    ElementType<?> stored = type.holdsObjects() ? ElementType.of(long[].class) : type;
    long elements = (bytes + stored.size() - 1) / stored.size();
    try {
      if (elements > ElementType.MAX_ARRAY_LENGTH) {
        return new ChunkedMemory(
            bytes, ByteBuffer::allocate, storage -> countWhileAlive(storage, bytes));
      }
      ArrayMemory<?> memory = ArrayMemory.allocate(stored, elements);
      memory.onFree(countWhileAlive(memory, bytes));
      return memory;
    } catch (OutOfMemoryError e) {
      throw outOfHeap(bytes, e);
    }
  }

  /** Counts the bytes until the result is run, or the storage is collected. */
  private Runnable countWhileAlive(Object storage, long bytes) {
    count(bytes);
    return Background.whenUnreachable(storage, () -> count(-bytes))::clean;
  }

  static long freeHeap() {
    Runtime jvm = Runtime.getRuntime();
    return jvm.maxMemory() - jvm.totalMemory() + jvm.freeMemory();
  }

  private static CudaException outOfHeap(long bytes, @Nullable Throwable cause) {
    return outOfMemory(
        bytes
            + " bytes were asked for, and "
            + freeHeap()
            + " of "
            + Runtime.getRuntime().maxMemory()
            + " are free. Raise -Xmx",
        cause);
  }

  static CudaException outOfMemory(String detail, @Nullable Throwable cause) {
    return new CudaException(
        "allocate",
        Backend.OUT_OF_MEMORY,
        "The CPU device is out of memory: "
            + detail
            + ". Or close slices that are no longer needed, or work in smaller parts.",
        cause);
  }
}
