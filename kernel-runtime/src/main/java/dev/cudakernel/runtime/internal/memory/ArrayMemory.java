package dev.cudakernel.runtime.internal.memory;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** A Java array, seen as the bytes that a device would hold for it. */
public final class ArrayMemory<A> implements HostMemory {
  private final ElementType<A> type;
  private A array;
  private @Nullable Runnable onFree;

  public ArrayMemory(ElementType<A> type, A array) {
    this.type = type;
    this.array = array;
  }

  public static <A> ArrayMemory<A> allocate(ElementType<A> type, long length) {
    return new ArrayMemory<>(type, type.newArray(length));
  }

  public ElementType<A> type() {
    return type;
  }

  public A array() {
    return array;
  }

  /** Lets go of the array, which a closed slice would otherwise keep. */
  @Override
  public void free() {
    array = type.newArray(0);
    if (onFree != null) {
      onFree.run();
    }
  }

  @Override
  public boolean isCollected() {
    return true;
  }

  public void onFree(Runnable action) {
    onFree = action;
  }

  @Override
  public void read(long offset, ByteBuffer target) {
    transfer(offset, target, false);
  }

  @Override
  public void write(long offset, ByteBuffer source) {
    transfer(offset, source, true);
  }

  private void transfer(long offset, ByteBuffer buffer, boolean store) {
    int size = type.size();
    long start = offset - buffer.position();
    while (buffer.hasRemaining()) {
      long at = start + buffer.position();
      int index = (int) (at / size);
      int skipped = (int) (at % size);
      int count = buffer.remaining() / size;
      if (skipped != 0 || count == 0) {
        transferPart(index, skipped, buffer, store);
      } else if (store) {
        type.read(buffer, array, index, count);
      } else {
        type.write(array, index, count, buffer);
      }
    }
  }

  /** Locked, because two reinterpreted views that do not overlap may still share an element. */
  private synchronized void transferPart(int index, int skipped, ByteBuffer buffer, boolean store) {
    byte[] element = new byte[type.size()];
    int bytes = Math.min(element.length - skipped, buffer.remaining());
    type.write(array, index, 1, HostMemory.wrap(element));
    if (store) {
      buffer.get(element, skipped, bytes);
      type.read(HostMemory.wrap(element), array, index, 1);
    } else {
      buffer.put(element, skipped, bytes);
    }
  }
}
