package dev.cudakernel.runtime.internal.order;

import dev.cudakernel.runtime.CudaException;
import dev.cudakernel.runtime.internal.backend.Signal;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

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
    Capture.refuse("A wait");
    await();
    point.queue().throwFailureThrough(point.sequence());
  }

  void await() {
    HostTask.requireOutside();
    signal.await();
    point.queue().retireThrough(point.sequence());
  }

  /** Returns the error of a device that is lost. */
  @Nullable CudaException awaitAndClose() {
    try {
      await();
      return null;
    } catch (CudaException e) {
      return e;
    } finally {
      close();
    }
  }

  public boolean isReached() {
    boolean fired = signal.hasFired();
    if (fired) {
      point.queue().retireThrough(point.sequence());
    }
    return fired;
  }

  public long handle() {
    return signal.handle();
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
