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
  private static final Object UNIFIED_ADDRESSES = new Object();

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
        && Math.max(start(), other.start())
            < Math.min(start() + bytes(), other.start() + other.bytes());
  }

  /** Whether Java would call the two the same array. */
  public boolean isSameAs(Region other) {
    return storage() == other.storage()
        && type == other.type
        && start() == other.start()
        && length == other.length;
  }

  /** The address of the first element, in memory that has one; otherwise its offset. */
  public long start() {
    return memory.address() + offset;
  }

  /** One array or address may be wrapped many times, so the wrapper does not count. */
  private Object storage() {
    if (memory instanceof ArrayMemory<?> heap) {
      return heap.array();
    }
    return memory.address() == 0 ? memory : UNIFIED_ADDRESSES;
  }
}
