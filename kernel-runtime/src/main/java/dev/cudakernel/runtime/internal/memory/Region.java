package dev.cudakernel.runtime.internal.memory;

import java.lang.reflect.Array;
import java.util.Objects;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Elements in a block of memory.
 *
 * @param type of one dimension, also in an array of arrays
 * @param offset in bytes
 * @param length in elements
 * @param axes where the elements lie, if they form an array of arrays
 */
public record Region(
    Memory memory, ElementType<?> type, long offset, long length, @Nullable Axes axes) {
  private static final Object UNIFIED_ADDRESSES = new Object();

  public Region(Memory memory, ElementType<?> type, long offset, long length) {
    this(memory, type, offset, length, null);
  }

  /** The bytes of the elements, without any gaps between them. */
  public long bytes() {
    return length * type.size();
  }

  /** The offset just past the last element. */
  public long end() {
    return offset + (axes == null ? bytes() : axes.span());
  }

  /** The length that a kernel sees along an axis. */
  public long length(int axis) {
    return axes == null ? length : axes.length(axis);
  }

  /** Whether other elements lie between its rows. */
  public boolean hasGaps() {
    return axes != null && axes.hasGaps();
  }

  /** Some elements of a region without gaps, in one dimension. */
  public Region slice(long from, long to) {
    return new Region(memory, type, offset + from * type.size(), to - from);
  }

  public Region slice(int axis, long from, long to) {
    if (axes == null) {
      return slice(from, to);
    }
    Axes part = axes.withLength(axis, to - from);
    long start = part.count() == 0 ? offset : offset + from * axes.stride(axis);
    return new Region(memory, type, start, part.count(), part);
  }

  /** The elements of a region without gaps, along other axes. */
  public Region along(Axes other) {
    return new Region(memory, type, offset, length, other);
  }

  /** The elements of host memory in one dimension, with any gaps closed. */
  public Region packed() {
    if (axes == null) {
      return this;
    }
    return hasGaps() ? new Region(new PackedMemory(this), type, 0, length) : slice(0, length);
  }

  /** The bytes of each stretch that has no gap. */
  public long runBytes() {
    return axes != null && hasGaps() ? axes.runBytes() : bytes();
  }

  /** The bytes from one such stretch to the next, in a region with gaps. */
  public long pitch() {
    return Objects.requireNonNull(axes).pitch();
  }

  /** How many stretches follow at that pitch, from the one that has a byte of the elements on. */
  public long runsAtPitch(long packed) {
    return Objects.requireNonNull(axes).runsAtPitch(packed);
  }

  /** How far from the start one of the elements' {@link #bytes} lies. */
  public long offsetOf(long packed) {
    return axes == null ? packed : axes.offsetOf(packed);
  }

  /** The stretches that have no gap. */
  public Stream<Region> runs() {
    long each = runBytes();
    return LongStream.range(0, each == 0 ? 0 : bytes() / each)
        .mapToObj(
            run -> new Region(memory, type, offset + offsetOf(run * each), each / type.size()));
  }

  /** The Java array that holds exactly these elements, if one does. */
  public @Nullable Object wholeArray() {
    if (memory instanceof RowsMemory<?> rows) {
      return Objects.equals(rows.axes(), axes) && rows.elementType() == type && rows.hasSameRows()
          ? rows.array()
          : null;
    }
    return memory instanceof ArrayMemory<?> heap
            && axes == null
            && heap.type() == type
            && Array.getLength(heap.array()) == length
        ? heap.array()
        : null;
  }

  public boolean overlaps(Region other) {
    long distance = other.place() - place();
    if (storage() != other.storage()
        || !touches(offset + distance, offset + distance + other.end() - other.offset)) {
      return false;
    }
    if (other.axes == null || !other.hasGaps()) {
      return true;
    }
    return axes == null
        ? other.touches(other.offset - distance, other.offset - distance + bytes())
        : axes.overlap(other.axes, distance);
  }

  /** Whether an element has a byte between two offsets of the memory. */
  public boolean touches(long from, long to) {
    return Math.max(from, offset) < Math.min(to, end())
        && (axes == null || axes.firstFrom(from - offset) < to - offset);
  }

  /** The first offset from this one on that an element has, or {@link Long#MAX_VALUE}. */
  long firstFrom(long from) {
    if (from >= end() || length == 0) {
      return Long.MAX_VALUE;
    }
    return axes == null ? Math.max(from, offset) : offset + axes.firstFrom(from - offset);
  }

  /** The end of the stretch without gaps that has this offset. If none has, the offset itself. */
  long gapFrom(long from) {
    if (from >= end() || firstFrom(from) != from) {
      return from;
    }
    return axes == null ? end() : from + axes.restOfRun(from - offset);
  }

  /**
   * Whether it has a byte in common with a range of the same memory.
   *
   * @param within null, or a region with gaps outside which the range's bytes do not count
   */
  public boolean meets(long from, long to, @Nullable Region within) {
    return touches(from, to) && (within == null || overlaps(within));
  }

  /** Itself if it has gaps, as {@link #meets} takes it, and otherwise null. */
  public @Nullable Region ifGaps() {
    return hasGaps() ? this : null;
  }

  /** Whether Java would call the two the same array. */
  public boolean isSameAs(Region other) {
    return storage() == other.storage()
        && type == other.type
        && place() == other.place()
        && length == other.length
        && Objects.equals(axes, other.axes);
  }

  /** The address of the first element, in memory that a GPU reaches; otherwise its offset. */
  public long start() {
    return memory.address() + offset;
  }

  /** Where the first element lies in the {@link #storage}. */
  private long place() {
    return memory.nativeAddress() + offset;
  }

  /** One array or address may be wrapped many times, so the wrapper does not count. */
  private Object storage() {
    if (memory instanceof ArrayMemory<?> heap) {
      return heap.array();
    } else if (memory instanceof RowsMemory<?> rows) {
      return rows.array();
    }
    return memory.nativeAddress() == 0 ? memory : UNIFIED_ADDRESSES;
  }
}
