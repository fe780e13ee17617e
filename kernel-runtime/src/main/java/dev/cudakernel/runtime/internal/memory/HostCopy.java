package dev.cudakernel.runtime.internal.memory;

import java.nio.ByteBuffer;

/** Copies and fills that the calling thread carries out, on regions of host memory. */
public final class HostCopy {
  private static final int CHUNK_BYTES = 1 << 16;

  private HostCopy() {}

  public static void copy(Region from, Region to) {
    copyPacked(from.packed(), to.packed());
  }

  private static void copyPacked(Region from, Region to) {
    int size = from.type().size();
    if (from.memory() instanceof ArrayMemory<?> source
        && to.memory() instanceof ArrayMemory<?> target
        && source.type() == from.type()
        && target.type() == from.type()
        && !from.type().hasIdentity()
        && !from.type().hasInnerArrays()
        && from.offset() % size == 0
        && to.offset() % size == 0) {
      System.arraycopy(
          source.array(),
          (int) (from.offset() / size),
          target.array(),
          (int) (to.offset() / size),
          (int) from.length());
      return;
    }
    ByteBuffer chunk = chunk(from);
    for (long done = 0; done < from.bytes(); done += chunk.capacity()) {
      chunk.clear().limit((int) Math.min(chunk.capacity(), from.bytes() - done));
      ((HostMemory) from.memory()).read(from.offset() + done, chunk);
      ((HostMemory) to.memory()).write(to.offset() + done, chunk.flip());
    }
  }

  /** Reads every element, for the sake of the errors that this may throw. */
  public static void encodeAll(Region elements) {
    Region region = elements.packed();
    ByteBuffer chunk = chunk(region);
    for (long done = 0; done < region.bytes(); done += chunk.capacity()) {
      ((HostMemory) region.memory())
          .read(
              region.offset() + done,
              chunk.clear().limit((int) Math.min(chunk.capacity(), region.bytes() - done)));
    }
  }

  public static void fill(Region elements, byte[] element) {
    Region region = elements.packed();
    ByteBuffer chunk = chunk(region);
    while (chunk.hasRemaining()) {
      chunk.put(element);
    }
    for (long done = 0; done < region.bytes(); done += chunk.capacity()) {
      chunk.clear().limit((int) Math.min(chunk.capacity(), region.bytes() - done));
      ((HostMemory) region.memory()).write(region.offset() + done, chunk);
    }
  }

  private static ByteBuffer chunk(Region region) {
    int size = region.type().size();
    long elements = Math.min(region.length(), Math.max(1, CHUNK_BYTES / size));
    return HostMemory.wrap(new byte[(int) elements * size]);
  }
}
