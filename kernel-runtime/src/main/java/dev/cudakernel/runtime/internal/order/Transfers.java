package dev.cudakernel.runtime.internal.order;

import static java.util.Objects.requireNonNull;

import dev.cudakernel.runtime.internal.memory.Axes;
import dev.cudakernel.runtime.internal.memory.ChunkedMemory;
import dev.cudakernel.runtime.internal.memory.HostCopy;
import dev.cudakernel.runtime.internal.memory.RowsMemory;
import dev.cudakernel.runtime.internal.memory.SharedRows;
import java.nio.ByteBuffer;

/** Copies and fills, in order with all other uses of their elements. */
public final class Transfers {
  private static final int BOUNCE_BYTES = 16 << 20;

  private Transfers() {}

  /** Copies, and returns when that is done. */
  public static <A> void copy(View<A> from, View<A> to) {
    requireCopyable(from, to);
    // Waiting here leaves the target untouched if the source turns out to be spoiled.
    from.awaitReadable();
    to.awaitIdle();
    if (from.region().length() == 0 || from.region().isSameAs(to.region())) {
      return;
    }
    DeviceContext device = from.isOnHeap() ? to.device() : from.device();
    if (device == null) {
      HostCopy.copy(from.region(), to.region());
    } else if (to.isOnHeap() || reaches(device, to)) {
      device.run(uses(from, to), (target, slot) -> target.copy(from.region(), to.region()));
    } else if (from.region().hasGaps() || to.region().hasGaps()) {
      copyRowsThroughHeap(from, to);
    } else {
      copyThroughHeap(from.asBytes(), to.asBytes());
    }
    if (to.isOnHeap()) {
      to.spoil(null);
    }
  }

  public static <A> void copyOn(WorkQueue queue, View<A> from, View<A> to) {
    requireCopyable(from, to);
    if (from.device() != queue.device() && to.device() != queue.device()) {
      requireReachable(queue, from);
      requireReachable(queue, to);
    }
    if (!reaches(queue.device(), from) || !reaches(queue.device(), to)) {
      Capture.refuse("A copy that involves the heap");
      QueueWaits.drain(queue);
      copy(from, to);
    } else if (from.region().length() > 0 && !from.region().isSameAs(to.region())) {
      queue.submit(uses(from, to), (target, slot) -> target.copy(from.region(), to.region()));
    }
  }

  /** GPUs share one address space, in which any of them can copy. */
  private static boolean reaches(DeviceContext device, View<?> view) {
    DeviceContext home = view.device();
    return home != null && home.backend().isGpu() == device.backend().isGpu();
  }

  private static void copyThroughHeap(View<byte[]> from, View<byte[]> to) {
    long step = Math.min(from.length(), BOUNCE_BYTES);
    View<byte[]> bounce = View.ofArray(new byte[(int) step]);
    for (long done = 0; done < from.length(); done += step) {
      long end = Math.min(done + step, from.length());
      copy(from.slice(done, end), bounce.slice(0, end - done));
      copy(bounce.slice(0, end - done), to.slice(done, end));
    }
  }

  private static <A> void copyRowsThroughHeap(View<A> from, View<A> to) {
    long[] shape = from.shape();
    shape[0] = Math.max(1, Math.min(shape[0], BOUNCE_BYTES / (from.region().bytes() / shape[0])));
    Axes axes = Axes.packed(from.type(), shape);
    ChunkedMemory bytes =
        new ChunkedMemory(
            axes.count() * from.type().size(), ByteBuffer::allocate, storage -> () -> {});
    View<A> bounce =
        View.onHost(bytes, from.type().flat(), 0, axes.count()).along(from.type(), axes);
    for (long done = 0; done < from.length(); done += shape[0]) {
      long end = Math.min(done + shape[0], from.length());
      copy(from.slice(done, end), bounce.slice(0, end - done));
      copy(bounce.slice(0, end - done), to.slice(done, end));
    }
  }

  public static void zero(View<?> view) {
    fillWith(view, new byte[view.type().size()]);
  }

  public static void fill(View<?> view, Object value) {
    fillWith(view, view.type().encode(value));
  }

  public static void zeroOn(WorkQueue queue, View<?> view) {
    fillOnWith(queue, view, new byte[view.type().size()]);
  }

  public static void fillOn(WorkQueue queue, View<?> view, Object value) {
    fillOnWith(queue, view, view.type().encode(value));
  }

  private static void fillOnWith(WorkQueue queue, View<?> view, byte[] element) {
    view.requireOpen();
    requireReachable(queue, view);
    if (view.isOnHeap()) {
      Capture.refuse("A fill of the heap");
      QueueWaits.drain(queue);
      fillWith(view, element);
    } else if (view.region().length() > 0) {
      queue.submit(
          new Uses().add(view, Access.OVERWRITE),
          (target, slot) -> target.fill(view.region(), element));
    }
  }

  private static void fillWith(View<?> view, byte[] element) {
    view.requireOpen();
    view.requireWritable();
    DeviceContext device = view.device();
    if (device == null) {
      HostCopy.fill(view.region(), element);
      view.spoil(null);
    } else if (view.region().length() > 0) {
      device.run(
          new Uses().add(view, Access.OVERWRITE),
          (target, slot) -> target.fill(view.region(), element));
    }
  }

  /** A heap array needs no tracking: whoever uses it blocks until that use has ended. */
  private static Uses uses(View<?> from, View<?> to) {
    Uses uses = new Uses();
    if (!from.isOnHeap()) {
      uses.add(from, Access.READ);
    }
    return to.isOnHeap() ? uses : uses.add(to, Access.OVERWRITE);
  }

  private static void requireCopyable(View<?> from, View<?> to) {
    from.requireOpen();
    to.requireOpen();
    to.requireWritable();
    Axes axes = from.region().axes();
    String remedy = null;
    if (from.type() != to.type()) {
      remedy = "their types differ. Reinterpret one of them.";
    } else if (axes != null && !axes.hasShapeOf(requireNonNull(to.region().axes()))) {
      remedy = "their shapes differ. Take a view of the larger one with slice(axis, from, to).";
    } else if (from.length() != to.length()) {
      remedy = "their lengths differ. Take a view of the longer one with slice(from, to).";
    } else if (from.region().overlaps(to.region()) && !from.region().isSameAs(to.region())) {
      remedy = "they partly overlap. Copy through a third slice.";
    }
    if (remedy != null) {
      throw new IllegalArgumentException(from + " cannot be copied to " + to + ": " + remedy);
    }
    if (SharedRows.concerns(to.region()) || from.region().memory() instanceof RowsMemory) {
      SharedRows rows = new SharedRows();
      rows.add(to.region(), "the target", true);
      rows.add(from.region(), "the source", false);
    }
  }

  private static void requireReachable(WorkQueue queue, View<?> view) {
    if (!view.isOnHeap() && view.device() != queue.device()) {
      throw new IllegalArgumentException(
          queue + " cannot use " + view + ". Use a stream of that device.");
    }
  }
}
