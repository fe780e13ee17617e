package dev.cudakernel.runtime.internal.cpu;

import dev.cudakernel.runtime.internal.memory.ArrayMemory;
import dev.cudakernel.runtime.internal.memory.HostCopy;
import dev.cudakernel.runtime.internal.memory.Region;
import org.jspecify.annotations.Nullable;

/** A Java array that stands in for a region during one launch. */
final class BorrowedArray {
  final Region view;
  private final ArrayMemory<?> memory;
  private final Region copy;
  private boolean read;
  private boolean written;
  private Object @Nullable [] before;

  BorrowedArray(Region view) {
    this.view = view;
    // Bytes that no constructor accepts stay null: on a GPU too, they harm only a kernel that reads
    // them.
    this.memory = ArrayMemory.allocate(view.type().skippingInvalid(), view.length());
    this.copy = new Region(memory, view.type(), 0, view.length());
  }

  Object use(boolean reads, boolean writes) {
    read |= reads;
    written |= writes;
    return memory.array();
  }

  void copyIn() {
    if (read || (written && !view.type().holdsObjects())) {
      HostCopy.copy(view, copy);
    }
    if (written && memory.array() instanceof Object[] objects) {
      before = objects.clone();
    }
  }

  void copyBack() {
    if (before == null) {
      if (written) {
        HostCopy.copy(copy, view);
      }
      return;
    }
    // Each run of elements that the kernel has replaced.
    Object[] after = (Object[]) memory.array();
    int start = 0;
    for (int end = 0; end <= after.length; end++) {
      if (end == after.length || after[end] == before[end]) {
        if (end > start) {
          HostCopy.copy(copy.slice(start, end), view.slice(start, end));
        }
        start = end + 1;
      }
    }
  }
}
