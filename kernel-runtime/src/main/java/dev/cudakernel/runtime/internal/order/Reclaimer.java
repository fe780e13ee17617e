package dev.cudakernel.runtime.internal.order;

import dev.cudakernel.runtime.CudaException;
import dev.cudakernel.runtime.internal.backend.Backend;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Frees what closed and dropped slices still take up, before an allocation is given up. */
final class Reclaimer {
  /** How long the cleaner's thread gets after a collection, in doubling steps. */
  private static final long LONGEST_PAUSE_MILLIS = 128;

  /** Allocations that are closed, and wait for their work before they are freed. */
  final Set<Allocation> closing = ConcurrentHashMap.newKeySet();

  final Set<WorkQueue> openQueues = ConcurrentHashMap.newKeySet();

  private final Backend backend;

  Reclaimer(Backend backend) {
    this.backend = backend;
  }

  <T> T allocate(long bytes, Supplier<T> allocator) {
    freeFinished();
    T made = attempt(allocator);
    if (made != null || bytes > backend.properties().totalMemory()) {
      return made != null ? made : allocator.get();
    }
    closingWork().forEach(Point::await);
    made = attempt(allocator);
    if (made != null) {
      return made;
    }
    // A queue keeps dropped slices reachable until it has seen their work end.
    openQueues.forEach(WorkQueue::retireFinished);
    System.gc();
    for (long pause = 1; made == null && pause <= LONGEST_PAUSE_MILLIS; pause *= 2) {
      LockSupport.parkNanos(Duration.ofMillis(pause).toNanos());
      made = attempt(allocator);
    }
    return made != null ? made : allocator.get();
  }

  private static <T> @Nullable T attempt(Supplier<T> allocator) {
    try {
      return allocator.get();
    } catch (CudaException e) {
      if (e.code() != Backend.OUT_OF_MEMORY) {
        throw e;
      }
      return null;
    }
  }

  /** Frees the closed allocations whose work is done by now. */
  void freeFinished() {
    if (!closing.isEmpty()) {
      closingWork().map(Point::queue).distinct().forEach(WorkQueue::retireFinished);
    }
  }

  private Stream<Point> closingWork() {
    return List.copyOf(closing).stream().flatMap(allocation -> allocation.inFlight().stream());
  }
}
