package dev.cudakernel.runtime.internal.order;

import dev.cudakernel.runtime.internal.backend.Signal;
import java.util.concurrent.atomic.AtomicInteger;

/** A point that the host and other streams can wait for. Each holder closes it once. */
public final class Marker implements AutoCloseable {
  final Point point;
  final Signal signal;
  private final AtomicInteger holders = new AtomicInteger(1);

  Marker(Point point, Signal signal) {
    this.point = point;
    this.signal = signal;
  }

  public Marker retain() {
    holders.incrementAndGet();
    return this;
  }

  /** Waits as a user does, who is then told of a fault. */
  public void synchronize() {
    await();
    point.queue().throwFailureThrough(point.sequence());
  }

  void await() {
    HostTask.requireOutside();
    signal.await();
    point.queue().retireThrough(point.sequence());
  }

  public long nanosSince(Marker start) {
    return signal.nanosSince(start.signal);
  }

  @Override
  public void close() {
    if (holders.decrementAndGet() == 0) {
      signal.release();
    }
  }
}
