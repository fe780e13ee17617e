package dev.cudakernel.runtime.internal.order;

import dev.cudakernel.runtime.internal.fault.Failure;
import dev.cudakernel.runtime.internal.memory.ArrayMemory;
import dev.cudakernel.runtime.internal.memory.Axes;
import dev.cudakernel.runtime.internal.memory.ElementType;
import dev.cudakernel.runtime.internal.memory.LentMemory;
import dev.cudakernel.runtime.internal.memory.Memory;
import dev.cudakernel.runtime.internal.memory.PinnedMemory;
import dev.cudakernel.runtime.internal.memory.Region;
import dev.cudakernel.runtime.internal.memory.RowsMemory;
import java.lang.reflect.Array;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Some elements of an allocation: the inside of a slice.
 *
 * @param <A> the array type
 */
public record View<A>(TrackedAllocation allocation, ElementType<A> type, Region region) {
  static <A> View<A> of(
      @Nullable DeviceContext device, Memory memory, ElementType<A> type, long length) {
    return new View<>(
        new TrackedAllocation(device, memory), type, new Region(memory, type, 0, length));
  }

  public static <A> View<A> ofArray(A array) {
    ElementType<A> type = ElementType.ofArray(array);
    if (type.rank() > 1) {
      RowsMemory<?> rows = RowsMemory.of(type, array);
      return of(null, rows, type.flat(), rows.axes().count()).along(type, rows.axes());
    }
    return of(null, new ArrayMemory<>(type, array), type, Array.getLength(array));
  }

  /** Elements from a byte on, in memory that no device owns. */
  public static <A> View<A> onHost(Memory memory, ElementType<A> type, long offset, long length) {
    return new View<>(
        new TrackedAllocation(null, memory), type, new Region(memory, type, offset, length));
  }

  /** Lets operations claim something that is no memory, and so keep it from being freed. */
  public static View<?> standingFor(DeviceContext device, Memory resource) {
    return of(device, resource, ElementType.of(byte[].class), 1);
  }

  /** The same heap elements for one launch, with a history of their own. */
  public View<A> lentTo(@Nullable DeviceContext device) {
    return new View<>(new TrackedAllocation(device, region.memory()), type, region);
  }

  /** The same heap elements, for a kernel that only writes them, and so may meet nulls. */
  public View<A> keepingNulls() {
    return movedBy(ElementType::keepingNulls);
  }

  /** The same heap elements, for a kernel that writes into their inner arrays. */
  public View<A> keepingRecords() {
    return movedBy(ElementType::keepingRecords);
  }

  /** Picks a variant of any type. */
  private interface Variant {
    <B> ElementType<B> of(ElementType<B> type);
  }

  private View<A> movedBy(Variant variant) {
    if (region.memory() instanceof RowsMemory<?> rows && rows.elementType().holdsObjects()) {
      return in(rows.movedBy(variant.of(rows.elementType())));
    }
    // The array's own type decides: primitives that are seen as records have no nulls.
    if (!(region.memory() instanceof ArrayMemory<?> heap && heap.type().holdsObjects())) {
      return this;
    }
    return in(movedBy(heap, variant));
  }

  private static <B> Memory movedBy(ArrayMemory<B> heap, Variant variant) {
    return new ArrayMemory<>(variant.of(heap.type()), heap.array());
  }

  private View<A> in(Memory memory) {
    return new View<>(
        new TrackedAllocation(null, memory),
        type,
        new Region(memory, region.type(), region.offset(), region.length(), region.axes()));
  }

  /** The length of the array that a kernel sees, which for an array of arrays counts its rows. */
  public long length() {
    return region.length(0);
  }

  public long[] shape() {
    return region.axes() == null ? new long[] {length()} : region.axes().lengths();
  }

  /** A new Java array of this type and shape. */
  public A newArray() {
    return region.axes() == null
        ? type.newArray(length())
        : type.arrayType().cast(RowsMemory.newArray(region.type(), region.axes()));
  }

  public @Nullable DeviceContext device() {
    return allocation.device;
  }

  /** Whether no device owns it. Such memory is a Java array, or else {@link LentMemory}. */
  public boolean isOnHeap() {
    return allocation.device == null;
  }

  public void requireOpen() {
    if (allocation.isClosed()) {
      throw closed();
    }
  }

  public void requireWritable() {
    if (region.memory().isReadOnly()) {
      throw new IllegalArgumentException(this + " cannot be written. Write to a copy of it.");
    }
  }

  public void hold() {
    if (!allocation.tryHold()) {
      throw closed();
    }
  }

  private IllegalStateException closed() {
    return new IllegalStateException(this + " is closed, or is a view of a closed slice.");
  }

  /** The bytes of elements that are not on the heap, whatever their type. */
  View<byte[]> asBytes() {
    ElementType<byte[]> bytes = ElementType.of(byte[].class);
    return new View<>(
        allocation, bytes, new Region(region.memory(), bytes, region.offset(), region.bytes()));
  }

  public View<A> slice(long from, long to) {
    return slice(0, from, to);
  }

  public View<A> slice(int axis, long from, long to) {
    requireOpen();
    if (axis < 0 || axis >= type.rank()) {
      throw new IllegalArgumentException(
          this + " has no axis " + axis + ". Pass one from 0 to " + (type.rank() - 1) + ".");
    }
    if (from < 0 || from > to || to > region.length(axis)) {
      throw new IllegalArgumentException(
          "slice("
              + (axis == 0 ? "" : axis + ", ")
              + from
              + ", "
              + to
              + ") does not lie within "
              + this
              + ". It needs 0 <= from <= to <= length.");
    }
    return new View<>(allocation, type, region.slice(axis, from, to));
  }

  /** The same elements in one dimension. */
  public View<?> flat() {
    requireOpen();
    if (region.hasGaps()) {
      throw new IllegalArgumentException(
          this
              + " has gaps between its rows, so its elements are no single run. Copy it to a slice"
              + " of its own.");
    }
    return new View<>(allocation, type.flat(), region.slice(0, region.length()));
  }

  /** The same elements in another shape. */
  public <B> View<B> reshape(ElementType<B> other, long... lengths) {
    Axes own = region.axes();
    if (own != null
        && region.hasGaps()
        && other.flat() == type.flat()
        && other.rank() >= own.rank()) {
      requireOpen();
      Axes wider = own.withRank(other.rank());
      if (Arrays.equals(wider.lengths(), lengths)) {
        return along(other, wider);
      }
    }
    View<?> flat = flat();
    if (other.flat() != flat.type) {
      throw new IllegalArgumentException(
          this
              + " cannot be seen as "
              + other
              + ": their elements differ. Reinterpret a slice of one dimension.");
    }
    boolean isFlat = other.rank() == 1 && lengths.length == 1;
    Axes axes = isFlat ? null : Axes.packed(other, lengths);
    long count = axes == null ? lengths[0] : axes.count();
    if (count != region.length()) {
      throw new IllegalArgumentException(
          this
              + " has "
              + region.length()
              + " elements, but the shape "
              + Axes.describe(lengths)
              + " has "
              + count
              + ". Reshape a view that has as many.");
    }
    return axes == null ? new View<>(allocation, other, flat.region) : flat.along(other, axes);
  }

  <B> View<B> along(ElementType<B> other, Axes axes) {
    return new View<>(allocation, other, region.along(axes));
  }

  public <B> View<B> reinterpret(ElementType<B> other) {
    requireOpen();
    String refusal = this + " cannot be seen as " + other + ": ";
    if (type.rank() > 1 || other.rank() > 1) {
      throw new IllegalArgumentException(
          refusal + "both types must have one dimension. Use flatten and reshape.");
    }
    if (other != type && !(type.isPlainData() && other.isPlainData())) {
      throw new IllegalArgumentException(
          refusal
              + "not every pattern of bits is a boolean or an enum constant. Use an integer type"
              + " instead.");
    }
    if (region.bytes() % other.size() != 0 || region.offset() % other.alignment() != 0) {
      throw new IllegalArgumentException(
          refusal
              + "it has "
              + region.bytes()
              + " bytes from byte "
              + region.offset()
              + " on. Take a view with a multiple of "
              + other.size()
              + " bytes that starts at a multiple of "
              + other.alignment()
              + ".");
    }
    if (other != type
        && isOnHeap()
        && type.holdsObjects()
        && !(region.memory() instanceof LentMemory)) {
      throw new IllegalArgumentException(
          refusal
              + "its elements are objects. Reinterpret a slice of primitives, or one on a device.");
    }
    long length = region.bytes() / other.size();
    return new View<>(
        allocation, other, new Region(region.memory(), other, region.offset(), length));
  }

  /**
   * For heap elements, whose uses are not tracked: marks them as spoiled or, with null, as sound.
   */
  public void spoil(@Nullable Failure fault) {
    allocation.spoiled.set(region, fault);
  }

  /** Waits for all work on these elements. */
  public void awaitIdle() {
    allocation.awaitConflicts(region, true);
  }

  /**
   * Waits until the caller may use the memory directly. A host function's stream has seen to that.
   */
  public void awaitHostAccess() {
    if (!HostTask.isInside()) {
      awaitIdle();
      requireSound();
      return;
    }
    // In a host function, work that is done but not retired may have made a spoil out of date.
    if (!allocation.isBeingWritten(region)) {
      requireSound();
    }
  }

  /** Waits for the work that writes these elements, and throws if it spoiled them. */
  public void awaitReadable() {
    allocation.awaitConflicts(region, false);
    requireSound();
  }

  public void requireSound() {
    Failure fault = allocation.spoiled.in(region);
    if (fault != null) {
      throw fault.toSpoiledReadException();
    }
  }

  @Override
  public String toString() {
    Memory memory = region.memory();
    String place =
        memory instanceof LentMemory
            ? (memory.isReadOnly() ? "in read-only host memory" : "in host memory")
            : isOnHeap()
                ? "on the heap"
                : (memory instanceof PinnedMemory ? "pinned for " : "on ") + device();
    return type.flat().arrayType().getComponentType().getSimpleName()
        + Axes.describe(shape())
        + " "
        + place;
  }
}
