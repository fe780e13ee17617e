package dev.cudakernel.runtime.internal.launch;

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
    final View<A> heap;
    final View<A> onDevice;
    boolean needsContents;
    boolean written;

    Staged(View<A> heap, DeviceContext device) {
      this.heap = heap;
      this.onDevice = device.allocate(heap.type(), heap.length());
    }

    void copyIn() {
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

  private final DeviceContext device;
  private final List<Staged<?>> staged = new ArrayList<>();

  HeapStaging(DeviceContext device) {
    this.device = device;
  }

  /**
   * What the kernel gets in place of a heap view.
   *
   * @param access null if the kernel asks only for its length
   */
  View<?> stage(View<?> heap, @Nullable Access access) {
    if (device.backend().runsOnHeap()) {
      return heap.lentTo(device);
    }
    Staged<?> copy =
        staged.stream().filter(s -> s.heap.region().isSameAs(heap.region())).findAny().orElse(null);
    if (copy == null) {
      copy = new Staged<>(heap, device);
      staged.add(copy);
    }
    // Elements that a kernel may leave alone must come back as they were.
    copy.needsContents |= access != null && access != Access.OVERWRITE;
    copy.written |= access != null && access.writes();
    return copy.onDevice;
  }

  void copyIn() {
    staged.forEach(Staged::copyIn);
  }

  void copyBack() {
    staged.forEach(Staged::copyBack);
  }

  @Override
  public void close() {
    staged.forEach(copy -> copy.onDevice.allocation().close());
  }
}
