package dev.cudakernel.runtime.internal.order;

import static java.util.Objects.requireNonNull;

import dev.cudakernel.runtime.CudaException;
import dev.cudakernel.runtime.internal.Background;
import dev.cudakernel.runtime.internal.backend.BackendStream;
import dev.cudakernel.runtime.internal.backend.Failure;
import dev.cudakernel.runtime.internal.backend.Signal;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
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

  /** Whether the back end orders it with other streams by itself. */
  enum Kind {
    NON_BLOCKING,
    BLOCKING,
    LEGACY
  }

  /** Told that the work up to an operation is done or, with an exception, never will be. */
  interface Observer {
    void reached(long sequence, @Nullable CudaException lost);
  }

  /** Called only under the lock, as work is enqueued. */
  final BackendStream stream;

  final UnreportedFailures failures = new UnreportedFailures();

  private final DeviceContext device;
  private final String name;
  private final Kind kind;

  private final ReentrantLock lock = new ReentrantLock();
  private final @Nullable Operation[] ring = new Operation[SLOTS];
  private final Deque<Operation> spare = new ArrayDeque<>();
  private final Markers markers = new Markers(this);
  private final Map<WorkQueue, Point> awaited = new HashMap<>();
  private final Observers observers = new Observers();
  private final OperationNumbers numbers = new OperationNumbers();

  /** What the operation that is being enqueued depends on. */
  private final Ancestry input;

  private volatile long submitted;
  private volatile long retired;
  private volatile boolean closed;

  /** Whether other libraries may enqueue work, which no operation stands for. */
  private volatile boolean shared;

  WorkQueue(DeviceContext device, String name, Kind kind, BackendStream stream) {
    this.kind = kind;
    this.device = device;
    this.name = name;
    this.stream = stream;
    this.input = new Ancestry(device.backend().faultLog());
    device.reclaimer.openQueues.add(this);
  }

  public DeviceContext device() {
    return device;
  }

  /** Uses the back end's stream, which nothing else uses or closes meanwhile. */
  public <T> T ask(Function<BackendStream, T> question) {
    device.requireUsable();
    lock.lock();
    try {
      requireOpen();
      return question.apply(stream);
    } finally {
      lock.unlock();
    }
  }

  /** Makes waits cover the work of other libraries from now on. */
  public void share() {
    shared = true;
  }

  /** Enqueues work after all that conflicts with its uses, or adds it to this thread's graph. */
  public void submit(Uses uses, Work work) {
    Capture capture = Capture.on(this);
    if (capture == null) {
      append(uses, work, null, null);
    } else {
      device.requireUsable();
      capture.add(uses, work);
    }
  }

  /** Enqueues work that is no part of a graph, and tells where. */
  Point submitNow(Uses uses, Work work) {
    return new Point(this, append(uses, work, null, null));
  }

  /** Enqueues work and waits for it. A fault that spoils its result goes to the caller alone. */
  public @Nullable Failure attempt(Uses uses, Work work) {
    Operation.Outcome outcome = new Operation.Outcome();
    await(append(uses, work, null, outcome));
    return outcome.failure;
  }

  boolean isDrained() {
    return isRetired(submitted);
  }

  public void waitFor(Marker marker) {
    DeviceContext other = marker.queue.device;
    if (other.backend().isGpu() != device.backend().isGpu()) {
      throw new IllegalArgumentException(
          this
              + " cannot wait for an event of "
              + other
              + ". Call the event's synchronize() instead.");
    }
    Work.Blocking wait = (target, slot) -> stream.waitFor(marker.signal);
    append(Uses.NONE, wait, new Point(marker.queue, marker.sequence), null);
  }

  private long append(
      Uses uses, Work work, @Nullable Point waitsFor, Operation.@Nullable Outcome outcome) {

    device.requireUsable();
    Work.Blocking blocking = work instanceof Work.Blocking mayBlock ? mayBlock : null;
    if (kind == Kind.LEGACY) {
      // A marker that they got later would wait for this work too.
      device.reclaimer.openQueues.stream()
          .filter(other -> other.kind == Kind.BLOCKING)
          .forEach(WorkQueue::poll);
    }
    while (true) {
      Point obstacle;
      long sequence;
      boolean full;
      lock.lock();
      try {
        requireOpen();
        sequence = submitted + 1;
        if (blocking != null) {
          // It must not hold up those who need only earlier work.

          markTail();
        }
        full = submitted - retired == SLOTS;
        input.reset(input.log(), numbers.of(sequence));
        obstacle = full ? null : uses.claim(this, sequence, input, work.mayFault());
        if (!full && obstacle == null) {
          Operation operation = enqueue(uses, work, sequence);
          operation.blocking = blocking;
          operation.outcome = outcome;
          operation.awaited = waitsFor;
          if (waitsFor != null && !waitsFor(waitsFor.queue(), waitsFor.sequence())) {
            awaited.put(waitsFor.queue(), waitsFor);
          }
        }
      } finally {
        lock.unlock();
      }
      if (full) {
        await(sequence - SLOTS);
      } else if (obstacle != null) {
        overcome(obstacle);
      } else {
        if (sequence % MARKER_INTERVAL == 0 || kind == Kind.LEGACY) {
          poll();
        }
        return sequence;
      }
    }
  }

  private Operation enqueue(Uses uses, Work work, long sequence) {
    int slot = (int) (sequence % SLOTS);
    Operation operation = spare.isEmpty() ? new Operation() : spare.pop();
    ring[slot] = operation;
    operation.uses.copyFrom(uses);
    // The stamps bear this number already, so it is used up even if the work is refused.
    submitted = sequence;
    try {
      stream.setUpstream(input);
      work.enqueue(stream, slot);
    } catch (RuntimeException | Error e) {
      operation.uses.abandon();
      throw e;
    }
    return operation;
  }

  private void overcome(Point obstacle) {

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

  /** A marker for an event, after the work so far. */
  Marker mark(boolean timed, boolean blocking) {
    Capture.refuse("An event");
    // It is an operation, so that a wait for the stream covers the event too.
    Signal[] signal = new Signal[1];
    Point point =
        submitNow(Uses.NONE, (target, slot) -> signal[0] = stream.signal(timed, blocking));
    return new Marker(this, point.sequence(), signal[0], null);
  }

  /** Tells an observer, on a background thread, when the work so far is done. */
  void observe(Observer observer) {
    Capture.refuse("A callback or a future");
    var unused =
        ask(
            open -> {
              Marker marker = new Marker(this, submitted, open.signal(false, true), null);
              long sequence = submitted;
              observers.add(sequence, () -> observer.reached(sequence, marker.awaitAndClose()));
              return marker;
            });
  }

  /** The earliest marker that follows an operation, or null if that is known to be done. */
  private @Nullable Marker markerThrough(long sequence) {
    lock.lock();
    try {
      return isRetired(sequence) ? null : markers.through(sequence, submitted);
    } finally {
      lock.unlock();
    }
  }

  private void markTail() {
    if (submitted > retired) {
      markers.mark(submitted);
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
    await(lastOperation());
  }

  public void synchronize() {
    Capture.refuse("A wait");
    long last = lastOperation();
    await(last);
    throwFailureThrough(last);
  }

  /** The number of an operation that follows all work so far, ours or not. */
  private long lastOperation() {
    device.requireUsable();
    requireOpen();
    return shared ? append(Uses.NONE, (target, slot) -> {}, null, null) : submitted;
  }

  public boolean isFinished() {
    long last = ask(open -> (isDrained() && !shared) || open.isIdle() ? submitted : -1);
    if (last >= 0) {
      retireThrough(last);
    }
    return last >= 0;
  }

  /**
   * Retires what is done by now. Unlike {@link #poll}, it needs no earlier call to see all of it.
   */
  void retireFinished() {
    long last;
    lock.lock();
    try {
      last = isDrained() || stream.isIdle() ? submitted : -1;
    } finally {
      lock.unlock();
    }
    if (last >= 0) {
      retireThrough(last);
    } else {
      poll();
    }
  }

  /** Retires what is done by now, and leaves a marker for the next poll. */
  private void poll() {
    long done;
    lock.lock();
    try {
      markTail();
      done = markers.lastFired();
    } finally {
      lock.unlock();
    }
    retireThrough(done);
  }

  /** Settles operations that are known to be done, each after all that it waited for. */
  void retireThrough(long sequence) {
    Point first = retireOwn(sequence);
    if (first == null) {
      return;
    }
    Deque<Point> pending = new ArrayDeque<>(List.of(first, new Point(this, sequence)));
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
        ring[slot] = null;
        spare.push(operation);
      }
      markers.dropThrough(retired);
      return null;
    } finally {
      lock.unlock();
    }
  }

  void throwFailureThrough(long sequence) {
    observers.awaitThrough(sequence);
    failures.throwFirstThrough(sequence);
  }

  public void throwUnseenFailure() {
    failures.throwFirstUnseen();
  }

  /** Waits for the work, and releases the back end's stream. */
  public void close() {
    HostTask.requireOutside();
    Signal foreignWork;
    lock.lock();
    try {
      if (closed) {
        return;
      }
      closed = true;
      foreignWork = shared ? stream.signal(false, false) : null;
    } finally {
      lock.unlock();
    }
    try {
      device.requireUsable();
      if (foreignWork != null) {
        foreignWork.await();
        foreignWork.release();
      }
      await(submitted);
      observers.awaitThrough(submitted);
    } finally {
      device.reclaimer.openQueues.remove(this);
    }
    markers.close();
    stream.close();
  }

  /** For a queue that nobody holds any more, and so has nobody to tell that its device is lost. */
  public void closeInBackground() {
    var unused = CompletableFuture.runAsync(this::close, Background.THREADS);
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
