package dev.cudakernel.runtime.internal.memory;

import java.lang.reflect.Array;
import org.jspecify.annotations.Nullable;

/**
 * Elements in a block of memory.
 *
 * @param offset in bytes
 * @param length in elements
 */
public record Region(Memory memory, ElementType<?> type, long offset, long length) {
  public long bytes() {
    return length * type.size();
  }

  public long end() {
    return offset + bytes();
  }

  public Region slice(long from, long to) {
    return new Region(memory, type, offset + from * type.size(), to - from);
  }

  /** The Java array that holds exactly these elements, if one does. */
  public @Nullable Object wholeArray() {
    return memory instanceof ArrayMemory<?> heap
            && heap.type() == type
            && Array.getLength(heap.array()) == length
        ? heap.array()
        : null;
  }

  public boolean overlaps(Region other) {
    return storage() == other.storage()
        && Math.max(offset, other.offset) < Math.min(end(), other.end());
  }

  /** Whether Java would call the two the same array. */
  public boolean isSameAs(Region other) {
    return storage() == other.storage()
        && type == other.type
        && offset == other.offset
        && length == other.length;
  }

  /** One array may be wrapped many times, so it is the array that counts. */
  private Object storage() {
    return memory instanceof ArrayMemory<?> heap ? heap.array() : memory;
  }
}
