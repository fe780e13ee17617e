package dev.cudakernel.runtime.internal.order;

import static java.util.Objects.requireNonNull;

import dev.cudakernel.runtime.internal.backend.BackendStream;
import dev.cudakernel.runtime.internal.backend.Failure;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * The inside of a stream: it orders work after conflicting work elsewhere, and remembers each
 * operation until it is seen to be done.
 *
 * <p>A thread never holds two queues' locks. It may take allocations' locks while it holds one.
 */
public final class WorkQueue {
  private static final int SLOTS = BackendStream.SLOTS;

  /** A marker this often lets a stream that nobody waits for let go of its slices. */
  private static final int MARKER_INTERVAL = SLOTS / 4;

  private static final Uses NO_USES = new Uses();

  private final DeviceContext device;
  private final String name;
  private final BackendStream stream;
  private final ReentrantLock lock = new ReentrantLock();
  private final @Nullable Operation[] ring = new Operation[SLOTS];
  private final Deque<Marker> markers = new ArrayDeque<>();
  private final Map<WorkQueue, Point> awaited = new HashMap<>();
  private final UnreportedFailures failures = new UnreportedFailures();
  private volatile long submitted;
  private volatile long retired;
  private volatile boolean closed;

  WorkQueue(DeviceContext device, String name) {
    this.device = device;
    this.name = name;
    this.stream = device.backend().createStream();
  }

  public DeviceContext device() {
    return device;
  }

  /** Enqueues work after all that conflicts with its uses. */
  public void submit(Uses uses, Work work) {
    append(uses, work, null, null, null);
  }

  /** Enqueues work and waits for it. A fault that spoils its result goes to the caller alone. */
  public @Nullable Failure attempt(Uses uses, Work work) {
    Operation.Outcome outcome = new Operation.Outcome();
    await(append(uses, work, null, null, outcome));
    return outcome.failure;
  }

  boolean isDrained() {
    return isRetired(submitted);
  }

  public void runOnHost(Runnable body) {
    HostTask task = new HostTask(body);
    append(NO_USES, (target, slot) -> target.runOnHost(task), null, task, null);
  }

  public void waitFor(Marker marker) {
    DeviceContext other = marker.point.queue().device;
    if (other.backend().isGpu() != device.backend().isGpu()) {
      throw new IllegalArgumentException(
          this
              + " cannot wait for an event of "
              + other
              + ". Call the event's synchronize() instead.");
    }
    append(NO_USES, (target, slot) -> target.waitFor(marker.signal), marker.point, null, null);
  }

  private long append(
      Uses uses,
      Work work,
      @Nullable Point waitsFor,
      @Nullable HostTask task,
      Operation.@Nullable Outcome outcome) {
    HostTask.requireOutside();
    while (true) {
      Point obstacle;
      long sequence;
      lock.lock();
      try {
        requireOpen();
        sequence = submitted + 1;
        if (task != null || waitsFor != null) {
          // Either may block for long, and must not hold up those who need earlier work.

          markTail();
        }
        obstacle =
            submitted - retired == SLOTS
                ? new Point(this, retired + 1)
                : uses.claim(this, sequence);
        if (obstacle == null) {
          Operation operation = enqueue(uses, work, sequence);
          operation.hostTask = task;
          operation.outcome = outcome;
          operation.awaited = waitsFor;
          if (waitsFor != null && !waitsFor(waitsFor.queue(), waitsFor.sequence())) {
            awaited.put(waitsFor.queue(), waitsFor);
          }
        }
      } finally {
        lock.unlock();
      }
      if (obstacle == null) {
        if (sequence % MARKER_INTERVAL == 0) {
          poll();
        }
        return sequence;
      }
      overcome(obstacle);
    }
  }

  private Operation enqueue(Uses uses, Work work, long sequence) {
    int slot = (int) (sequence % SLOTS);
    Operation operation = ring[slot];
    if (operation == null) {
      operation = new Operation();
      ring[slot] = operation;
    }
    operation.uses.copyFrom(uses);
    // The stamps bear this number already, so it is used up even if the work is refused.
    submitted = sequence;
    try {
      work.enqueue(stream, slot);
    } catch (RuntimeException | Error e) {
      operation.uses.abandon();
      throw e;
    }
    return operation;
  }

  private void overcome(Point obstacle) {
    if (obstacle.queue() == this) {
      obstacle.await();
      return;
    }
    try (Marker marker = obstacle.queue().markerThrough(obstacle.sequence())) {
      if (marker != null) {
        waitFor(marker);
      }
    }
  }

  /** Whether this queue already waits for that operation of another. The caller holds the lock. */
  boolean waitsFor(WorkQueue other, long sequence) {
    Point point = awaited.get(other);
    return point != null && point.sequence() >= sequence;
  }

  boolean isRetired(long sequence) {
    return retired >= sequence;
  }

  /** A marker with a timestamp, after the work so far. */
  public Marker markTime() {
    HostTask.requireOutside();
    lock.lock();
    try {
      requireOpen();
      return new Marker(new Point(this, submitted), stream.signal(true));
    } finally {
      lock.unlock();
    }
  }

  /** The earliest marker that follows an operation, or null if that is known to be done. */
  private @Nullable Marker markerThrough(long sequence) {
    lock.lock();
    try {
      if (isRetired(sequence)) {
        return null;
      }
      for (Marker marker : markers) {
        if (marker.point.sequence() >= sequence) {
          return marker.retain();
        }
      }
      markTail();
      return markers.getLast().retain();
    } finally {
      lock.unlock();
    }
  }

  private void markTail() {
    if (submitted > retired
        && (markers.isEmpty() || markers.getLast().point.sequence() < submitted)) {
      markers.addLast(new Marker(new Point(this, submitted), stream.signal(false)));
    }
  }

  void await(long sequence) {
    HostTask.requireOutside();
    try (Marker marker = markerThrough(sequence)) {
      if (marker != null) {
        marker.await();
      }
    }
  }

  /** Waits for the work so far, and leaves any fault to a later wait. */
  public void drain() {
    requireOpen();
    await(submitted);
  }

  public void synchronize() {
    requireOpen();
    long last = submitted;
    await(last);
    throwFailureThrough(last);
  }

  public boolean isFinished() {
    HostTask.requireOutside();
    long last;
    lock.lock();
    try {
      requireOpen();
      last = submitted;
      if (!isRetired(last) && !stream.isIdle()) {
        return false;
      }
    } finally {
      lock.unlock();
    }
    retireThrough(last);
    return true;
  }

  /** Retires what is done by now, and leaves a marker for the next poll. */
  void poll() {
    long done = 0;
    lock.lock();
    try {
      markTail();
      for (Marker marker : markers) {
        if (!marker.signal.hasFired()) {
          break;
        }
        done = marker.point.sequence();
      }
    } finally {
      lock.unlock();
    }
    retireThrough(done);
  }

  /** Settles operations that are known to be done, each after all that it waited for. */
  void retireThrough(long sequence) {
    Deque<Point> pending = new ArrayDeque<>(List.of(new Point(this, sequence)));
    while (!pending.isEmpty()) {
      Point earlier = pending.peek().queue().retireOwn(pending.peek().sequence());
      if (earlier == null) {
        pending.pop();
      } else {
        pending.push(earlier);
      }
    }
  }

  /** Stops at an operation that follows unsettled work of another queue, and returns that work. */
  private @Nullable Point retireOwn(long sequence) {
    lock.lock();
    try {
      while (retired < sequence) {
        long next = retired + 1;
        int slot = (int) (next % SLOTS);
        Operation operation = requireNonNull(ring[slot]);
        Point before = operation.awaited;
        if (before != null) {
          if (!before.isRetired()) {
            return before;
          }
          awaited.remove(before.queue(), before);
        }
        failures.add(next, operation.retire(stream.takeFault(slot)));
        retired = next;
      }
      while (!markers.isEmpty() && markers.getFirst().point.isRetired()) {
        markers.removeFirst().close();
      }
      return null;
    } finally {
      lock.unlock();
    }
  }

  void throwFailureThrough(long sequence) {
    failures.throwFirstThrough(sequence);
  }

  public void throwUnseenFailure() {
    failures.throwFirstUnseen();
  }

  /** Waits for the work, and releases the back end's stream. */
  public void close() {
    HostTask.requireOutside();
    lock.lock();
    try {
      if (closed) {
        return;
      }
      closed = true;
    } finally {
      lock.unlock();
    }
    await(submitted);
    stream.close();
  }

  public void requireOpen() {
    if (closed) {
      throw new IllegalStateException(this + " is closed.");
    }
  }

  @Override
  public String toString() {
    return name + " of " + device;
  }
}
