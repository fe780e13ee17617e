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
  private static final Duration PAUSE = Duration.ofMillis(5);
  private static final Duration WAIT_FOR_CLEANER = Duration.ofMillis(250);

  /** Bounded, because that work may be waiting for the very thread that allocates. */
  private static final Duration WAIT_FOR_WORK = Duration.ofSeconds(10);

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
    // A queue keeps dropped slices reachable until it has seen their work end.
    openQueues.forEach(WorkQueue::retireFinished);
    System.gc();
    long start = System.nanoTime();
    do {
      LockSupport.parkNanos(PAUSE.toNanos());
      freeFinished();
      made = attempt(allocator);
    } while (made == null
        && System.nanoTime() - start
            < (closingWork().findAny().isPresent() ? WAIT_FOR_WORK : WAIT_FOR_CLEANER).toNanos());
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
  private void freeFinished() {
    if (!closing.isEmpty()) {
      closingWork().map(Point::queue).distinct().forEach(WorkQueue::retireFinished);
    }
  }

  private Stream<Point> closingWork() {
    return List.copyOf(closing).stream().flatMap(allocation -> allocation.inFlight().stream());
  }
}
