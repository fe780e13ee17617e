package dev.cudakernel.runtime.internal.launch;

import dev.cudakernel.runtime.internal.fault.Failure;
import dev.cudakernel.runtime.internal.memory.HostCopy;
import dev.cudakernel.runtime.internal.order.Access;
import dev.cudakernel.runtime.internal.order.DeviceContext;
import dev.cudakernel.runtime.internal.order.Transfers;
import dev.cudakernel.runtime.internal.order.View;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Device copies of a launch's heap arguments. Arguments that are one array share one copy. */
final class HeapStaging implements AutoCloseable {
  private static final class Staged<A> {
    View<A> heap;
    final View<A> onDevice;
    boolean read;
    boolean needsContents;
    boolean written;

    Staged(View<A> heap, DeviceContext device) {
      // A view of its own, so that the copies neither meet nor clear the slice's spoils.
      this.heap = heap.lentTo(null);
      this.onDevice = device.defaultPool().allocate(heap.type(), heap.shape());
    }

    void copyIn() {
      if (!read) {
        heap = heap.keepingNulls();
      }
      if (needsContents) {
        Transfers.copy(heap, onDevice);
      }
    }

    void copyBack() {
      if (written) {
        Transfers.copy(onDevice, heap);
      }
    }
  }

  private record Output(View<?> heap, boolean overwritten) {}

  private final DeviceContext device;
  private final List<Output> outputs = new ArrayList<>();
  private final List<Staged<?>> staged = new ArrayList<>();

  private final boolean writesInnerArrays;

  HeapStaging(DeviceContext device, boolean writesInnerArrays) {
    this.writesInnerArrays = writesInnerArrays;
    this.device = device;
  }

  /**
   * What the kernel gets in place of a heap view.
   *
   * @param access null if the kernel asks only for its length
   */
  View<?> stage(View<?> heap, @Nullable Access access) {
    if (access != null && access.reads()) {
      heap.requireSound();
    }
    if (access != null && access.writes()) {
      outputs.add(new Output(heap, access == Access.OVERWRITE));
    }
    View<?> moved =
        writesInnerArrays && heap.type().flat().hasInnerArrays() ? heap.keepingRecords() : heap;
    if (device.backend().runsOnHeap()) {
      if (access != null && access.reads() && heap.type().holdsObjects()) {
        // Refuses a null, as the copy to a GPU does.
        HostCopy.encodeAll(heap.region());
      }
      return moved.lentTo(device);
    }
    Staged<?> copy = copyOf(moved);
    // Elements that a kernel may leave alone must come back as they were.
    copy.needsContents |= access != null && access != Access.OVERWRITE;
    copy.read |= access != null && access.reads();
    copy.written |= access != null && access.writes();
    return copy.onDevice;
  }

  private Staged<?> copyOf(View<?> heap) {
    for (Staged<?> copy : staged) {
      if (copy.heap.region().isSameAs(heap.region())) {
        return copy;
      }
    }
    Staged<?> copy = new Staged<>(heap, device);
    staged.add(copy);
    return copy;
  }

  void copyIn() {
    for (Staged<?> copy : staged) {
      copy.copyIn();
    }
  }

  /** Copies back what the kernel wrote or, after a fault, spoils it. */
  void finish(@Nullable Failure fault) {
    if (fault == null) {
      for (Staged<?> copy : staged) {
        copy.copyBack();
      }
    }
    for (Output output : outputs) {
      if (fault != null || output.overwritten) {
        output.heap.spoil(fault);
      }
    }
  }

  @Override
  public void close() {
    for (Staged<?> copy : staged) {
      copy.onDevice.allocation().close();
    }
  }
}
