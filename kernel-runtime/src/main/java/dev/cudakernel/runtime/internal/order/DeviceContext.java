package dev.cudakernel.runtime.internal.order;

import dev.cudakernel.runtime.CudaException;
import dev.cudakernel.runtime.internal.Background;
import dev.cudakernel.runtime.internal.backend.Backend;
import dev.cudakernel.runtime.internal.backend.Failure;
import dev.cudakernel.runtime.internal.backend.KernelCode;
import dev.cudakernel.runtime.internal.backend.LoadedKernel;
import dev.cudakernel.runtime.internal.memory.ElementType;
import dev.cudakernel.runtime.internal.memory.Memory;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The inside of a device: its back end, its queues and its allocations. */
public final class DeviceContext {
  /** Allocations that are closed, and wait for their work before they are freed. */
  final Set<Allocation> closing = ConcurrentHashMap.newKeySet();

  private final Backend backend;
  private final WorkQueue defaultQueue;
  private final Deque<WorkQueue> idleQueues = new ConcurrentLinkedDeque<>();
  private final AtomicLong queueCount = new AtomicLong();

  public DeviceContext(Backend backend) {
    this.backend = backend;
    this.defaultQueue = new WorkQueue(this, "the default stream");
  }

  public Backend backend() {
    return backend;
  }

  public WorkQueue defaultQueue() {
    return defaultQueue;
  }

  public WorkQueue createQueue() {
    HostTask.requireOutside();
    return new WorkQueue(this, "stream " + queueCount.incrementAndGet());
  }

  public LoadedKernel load(KernelCode code) {
    HostTask.requireOutside();
    return backend.load(code);
  }

  /** Runs work to its end on a queue that no other caller has meanwhile. */
  public void run(Uses uses, Work work) {
    Failure fault = attempt(uses, work);
    if (fault != null) {
      throw fault.toSpoiledReadException();
    }
  }

  /** Like {@link #run}, but returns a fault. */
  public @Nullable Failure attempt(Uses uses, Work work) {
    HostTask.requireOutside();
    WorkQueue idle = idleQueues.pollFirst();
    WorkQueue queue = idle == null ? new WorkQueue(this, "a private stream") : idle;
    try {
      return queue.attempt(uses, work);
    } finally {
      if (queue.isDrained()) {
        idleQueues.addFirst(queue);
      } else {
        // Refused work may have left a wait behind, which must not hold up the next caller.
        Background.THREADS.execute(queue::close);
      }
    }
  }

  public <A> View<A> allocate(ElementType<A> type, long length) {
    return allocate(type, length, () -> backend.allocate(type, length));
  }

  public <A> View<A> allocatePinned(ElementType<A> type, long length) {
    return allocate(type, length, () -> backend.allocatePinned(length * type.size()));
  }

  private <A> View<A> allocate(ElementType<A> type, long length, Supplier<Memory> allocator) {
    HostTask.requireOutside();
    long limit = Long.MAX_VALUE / type.size();
    if (length < 0 || length > limit) {
      throw new IllegalArgumentException(
          "A "
              + type
              + " cannot have length "
              + length
              + ". It must lie between 0 and "
              + limit
              + ".");
    }
    closingWork().map(Point::queue).distinct().forEach(WorkQueue::poll);
    try {
      return View.of(this, allocator.get(), type, length);
    } catch (CudaException e) {
      if (e.code() != Backend.OUT_OF_MEMORY || closing.isEmpty()) {
        throw e;
      }
      closingWork().forEach(Point::await);
      return View.of(this, allocator.get(), type, length);
    }
  }

  private Stream<Point> closingWork() {
    return List.copyOf(closing).stream().flatMap(allocation -> allocation.inFlight().stream());
  }

  @Override
  public String toString() {
    return backend.id() + " (" + backend.name() + ")";
  }
}
