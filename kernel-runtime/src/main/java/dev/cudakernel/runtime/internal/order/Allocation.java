package dev.cudakernel.runtime.internal.order;

import dev.cudakernel.runtime.internal.Background;
import dev.cudakernel.runtime.internal.backend.Failure;
import dev.cudakernel.runtime.internal.memory.ArrayMemory;
import dev.cudakernel.runtime.internal.memory.Memory;
import dev.cudakernel.runtime.internal.memory.Region;
import java.lang.ref.Cleaner;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A block of memory, with the work in flight on it. Slices and queues keep it alive. */
public final class Allocation {
  private static final AtomicLong IDS = new AtomicLong();

  /** The latest use of some bytes by one queue. */
  private static final class Stamp {
    WorkQueue queue;
    long sequence;
    long from;
    long to;
    boolean write;

    Stamp(WorkQueue queue) {
      this.queue = queue;
    }

    boolean conflictsWith(Region region, boolean writing) {
      return (write || writing)
          && Math.max(from, region.offset()) < Math.min(to, region.end())
          && !queue.isRetired(sequence);
    }
  }

  final long id = IDS.incrementAndGet();
  final ReentrantLock lock = new ReentrantLock();
  final Spoils spoils = new Spoils();

  /** Null for the caller's own array. */
  final @Nullable DeviceContext device;

  private final Cleaner.@Nullable Cleanable free;
  private final List<Stamp> stamps = new ArrayList<>();
  private int claims;
  private volatile boolean closed;

  Allocation(@Nullable DeviceContext device, Memory memory) {
    this.device = device;
    // The collector frees an array by itself, and registering costs time.
    this.free =
        device == null
            ? null
            : memory instanceof ArrayMemory
                ? memory::free
                : Background.CLEANER.register(this, memory::free);
  }

  boolean isClosed() {
    return closed;
  }

  /**
   * A use in flight that must end before this one starts. The caller holds the lock.
   *
   * @param queue where the new use will run, or null for the calling thread
   */
  @Nullable Point conflict(Region region, boolean write, @Nullable WorkQueue queue) {
    for (int i = 0; i < stamps.size(); i++) {
      Stamp stamp = stamps.get(i);
      if (stamp.queue != queue
          && stamp.conflictsWith(region, write)
          && (queue == null || !queue.waitsFor(stamp.queue, stamp.sequence))) {
        return new Point(stamp.queue, stamp.sequence);
      }
    }
    return null;
  }

  /** Records a use that has no conflict. The caller holds the lock, and later calls release. */
  void stamp(Region region, boolean write, WorkQueue queue, long sequence) {
    Stamp spare = null;
    for (int i = stamps.size() - 1; i >= 0; i--) {
      Stamp old = stamps.get(i);
      // Whatever would have to wait for the old use will wait for the new one, which follows it.
      boolean superseded =
          old.from >= region.offset()
              && old.to <= region.end()
              && (write || (!old.write && old.queue == queue));
      if (superseded || old.queue.isRetired(old.sequence)) {
        spare = stamps.remove(i);
      }
    }
    Stamp stamp = spare == null ? new Stamp(queue) : spare;
    stamp.queue = queue;
    stamp.sequence = sequence;
    stamp.from = region.offset();
    stamp.to = region.end();
    stamp.write = write;
    stamps.add(stamp);
    claims++;
  }

  /**
   * Refuses to read what the caller already knows to be spoiled. A fault that nobody has seen yet
   * spreads to the reader's outputs instead, so that the outcome does not depend on timing.
   */
  void refuseKnownSpoil(Region region, Access access) {
    Failure fault = access.reads ? spoils.in(region) : null;
    if (fault != null && fault.isSeen() && conflict(region, false, null) == null) {
      throw fault.toSpoiledReadException();
    }
  }

  /** Blocks until the calling thread could use the region. */
  void awaitConflicts(Region region, boolean write) {
    for (Point point : inFlight(stamp -> stamp.conflictsWith(region, write))) {
      point.await();
    }
  }

  List<Point> inFlight() {
    return inFlight(stamp -> !stamp.queue.isRetired(stamp.sequence));
  }

  private List<Point> inFlight(Predicate<Stamp> filter) {
    lock.lock();
    try {
      return stamps.stream().filter(filter).map(s -> new Point(s.queue, s.sequence)).toList();
    } finally {
      lock.unlock();
    }
  }

  void release() {
    lock.lock();
    try {
      claims--;
      if (closed && claims == 0) {
        freeNow();
      }
    } finally {
      lock.unlock();
    }
  }

  public void close() {
    if (device != null && HostTask.isInside()) {
      closed = true;
      Background.THREADS.execute(this::close);
      return;
    }
    lock.lock();
    try {
      closed = true;
      if (claims == 0) {
        freeNow();
      } else if (device != null) {
        device.closing.add(this);
      }
    } finally {
      lock.unlock();
    }
  }

  private void freeNow() {
    if (device != null) {
      device.closing.remove(this);
    }
    if (free != null) {
      free.clean();
    }
  }
}
