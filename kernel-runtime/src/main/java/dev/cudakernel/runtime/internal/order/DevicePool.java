package dev.cudakernel.runtime.internal.order;

import static java.util.Objects.requireNonNull;

import dev.cudakernel.runtime.internal.backend.BackendPool;
import dev.cudakernel.runtime.internal.memory.Axes;
import dev.cudakernel.runtime.internal.memory.ElementType;
import dev.cudakernel.runtime.internal.memory.Memory;
import dev.cudakernel.runtime.internal.resource.Pool;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The inside of a memory pool: it hands out views, at once or in the order of a queue. */
public final class DevicePool {
  private final DeviceContext device;
  private final Pool pool;

  public DevicePool(DeviceContext device) {
    device.requireUsable();
    this.device = device;
    this.pool = new Pool(device.backend().createPool());
  }

  public DeviceContext device() {
    return device;
  }

  /** Uses the back end's pool, which is not closed meanwhile. */
  public <T> T withPool(Function<BackendPool, T> action) {
    device.requireUsable();
    return pool.whileOpen(action);
  }

  public void configure(Consumer<BackendPool> action) {
    withPool(
        open -> {
          action.accept(open);
          return open;
        });
  }

  public <A> View<A> allocate(ElementType<A> type, long length) {
    long bytes = type.bytes(length);
    return View.of(
        device,
        withPool(open -> device.reclaimer.allocate(bytes, () -> open.allocate(type, length))),
        type,
        length);
  }

  /** An array of arrays, or a plain one if there is one length. */
  public <A> View<A> allocate(ElementType<A> type, long[] shape) {
    if (type.rank() == 1 && shape.length == 1) {
      return allocate(type, shape[0]);
    }
    Axes axes = Axes.packed(type, shape);
    return allocate(type.flat(), axes.count()).along(type, axes);
  }

  /** Memory that exists from this point of a queue on. Other queues that use it wait for that. */
  public <A> View<A> allocateOn(WorkQueue queue, ElementType<A> type, long length) {
    long bytes = type.bytes(length);
    if (queue.device() != device) {
      throw new IllegalArgumentException(
          queue + " cannot allocate on " + device + ". Use a stream of that device.");
    }
    Capture capture = Capture.on(queue);
    if (capture != null) {
      // Every replay uses the same memory.
      View<A> view = allocate(type, length);
      capture.noteAllocated(view.allocation());
      return view;
    }
    Creation creation = new Creation();
    QueuePosition point =
        withPool(
            open ->
                device.reclaimer.allocate(
                    bytes,
                    () ->
                        queue.submitNow(
                            Uses.NONE,
                            (target, slot) ->
                                creation.memory = queue.stream().allocate(open, type, length))));
    View<A> view = View.of(device, requireNonNull(creation.memory), type, length);
    view.allocation().creation = point;
    try {
      // This claim keeps the memory from being freed before it exists.
      queue.submit(new Uses().add(view, Access.WRITE), (target, slot) -> {});
    } catch (IllegalStateException closedMeanwhile) {
      point.await();
      view.allocation().close();
      throw closedMeanwhile;
    }
    return view;
  }

  private static final class Creation {
    @Nullable Memory memory;
  }

  /** Closes a whole allocation so that later work of a queue can reuse its memory. */
  public static void freeOn(WorkQueue queue, View<?> whole) {
    queue.device().requireUsable();
    queue.requireOpen();
    if (whole.device() != queue.device()) {
      throw new IllegalArgumentException(
          queue + " cannot free " + whole + ". Use a stream of that device.");
    }
    TrackedAllocation allocation = whole.allocation();
    Memory memory = whole.region().memory();
    Capture capture = Capture.on(queue);
    if (capture != null) {
      capture.noteFreed(allocation);
    }
    if (capture != null
        || memory.isBorrowed()
        || !allocation.closeAndHoldAlone(memory.canBeFreedByStream())) {
      allocation.close();
      return;
    }
    try {
      queue.submit(
          Uses.ofHeld().add(whole, Access.WRITE), (target, slot) -> queue.stream().free(memory));
    } finally {
      allocation.releaseHold();
    }
  }

  public void close() {
    pool.close();
  }
}
