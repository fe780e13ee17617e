package dev.cudakernel.runtime.internal.cpu;

import dev.cudakernel.runtime.internal.memory.ArrayMemory;
import dev.cudakernel.runtime.internal.memory.Axes;
import dev.cudakernel.runtime.internal.memory.ElementType;
import dev.cudakernel.runtime.internal.memory.HostCopy;
import dev.cudakernel.runtime.internal.memory.Region;
import dev.cudakernel.runtime.internal.memory.RowsMemory;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** A Java array that stands in for a region during one launch. */
final class BorrowedArray {
  /** Converting so many records takes far longer than starting a thread. */
  private static final int RECORDS_PER_TASK = 1 << 15;

  final Region view;
  private final Object array;
  private final Region copy;
  private boolean read;
  private boolean written;
  private Object @Nullable [] before;

  BorrowedArray(Region view) {
    this.view = view;
    // Bytes that no constructor accepts stay null: on a GPU too, they harm only a kernel that reads
    // them.
    ElementType<?> type = view.type().skippingInvalid();
    Axes axes = view.axes();
    if (axes == null) {
      ArrayMemory<?> memory = ArrayMemory.allocate(type, view.length());
      this.array = memory.array();
      this.copy = new Region(memory, view.type(), 0, view.length());
    } else {
      this.array = RowsMemory.newArray(type, axes);
      this.copy =
          new Region(
              RowsMemory.of(ElementType.ofArray(array), array).movedBy(type),
              view.type(),
              0,
              view.length());
    }
  }

  Object use(boolean reads, boolean writes) {
    read |= reads;
    written |= writes;
    return array;
  }

  void copyIn() {
    if (view.type().hasIdentity()
        && view.memory() instanceof ArrayMemory<?> heap
        && heap.type() == view.type()) {
      // The kernel gets the caller's own objects, so nothing has to come back.
      System.arraycopy(
          heap.array(), (int) (view.offset() / view.type().size()), array, 0, (int) view.length());
      written = false;
      return;
    }
    if (read || view.type().hasIdentity() || (written && !view.type().holdsObjects())) {
      copy(view, copy);
    }
    if (written && view.type().holdsObjects() && !view.type().hasIdentity()) {
      before = objects();
    }
  }

  void copyBack() {
    if (before == null) {
      if (written) {
        copy(copy, view);
      }
      return;
    }
    // Each run of elements that the kernel has replaced, or may have changed within.
    boolean changeable = view.type().flat().hasInnerArrays();
    Object[] after = copy.memory() instanceof RowsMemory ? objects() : (Object[]) array;
    Region target = view.packed();
    int start = 0;
    for (int end = 0; end <= after.length; end++) {
      if (end == after.length || after[end] == (changeable ? null : before[end])) {
        if (end > start) {
          copy(copy.slice(start, end), target.slice(start, end));
        }
        start = end + 1;
      }
    }
  }

  private static void copy(Region from, Region to) {
    Region source = from.packed();
    Region target = to.packed();
    long length = source.length();
    if (length < 2 * RECORDS_PER_TASK || !source.type().holdsObjects()) {
      HostCopy.copy(source, target);
      return;
    }
    AtomicLong next = new AtomicLong();
    TaskGroup.inParallel(
        Math.min(length / RECORDS_PER_TASK, CpuBackend.PROCESSORS),
        () -> {
          for (long at = next.getAndAdd(RECORDS_PER_TASK);
              at < length;
              at = next.getAndAdd(RECORDS_PER_TASK)) {
            long end = Math.min(length, at + RECORDS_PER_TASK);
            HostCopy.copy(source.slice(at, end), target.slice(at, end));
          }
        });
  }

  /**
   * A large array is old to the collector from its start, and even dead it would have all its young
   * records copied and kept.
   */
  void discard() {
    if (array instanceof Object[] elements) {
      Arrays.fill(elements, null);
    }
    if (before != null) {
      Arrays.fill(before, null);
    }
  }

  /** The elements as they are now, in one dimension. */
  private Object[] objects() {
    return copy.memory() instanceof RowsMemory<?> rows
        ? rows.rows().stream().flatMap(row -> Arrays.stream((Object[]) row)).toArray()
        : ((Object[]) array).clone();
  }
}
