package dev.cudakernel.runtime;

import dev.cudakernel.runtime.internal.Background;
import dev.cudakernel.runtime.internal.order.DeviceContext;
import dev.cudakernel.runtime.internal.order.Marker;
import java.lang.ref.Cleaner;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** A point in a stream's work, for ordering and timing. Each recording replaces the last. */
public final class CudaEvent implements AutoCloseable {
  private static final AtomicLong COUNT = new AtomicLong();

  private final long number = COUNT.incrementAndGet();
  private final DeviceContext device;
  private final Latest latest = new Latest();
  private final Cleaner.Cleanable cleanable = Background.CLEANER.register(this, latest::close);

  CudaEvent(DeviceContext device) {
    this.device = device;
  }

  /** Records the event after the work enqueued so far on its device's default stream. */
  public void record() {
    record(Device.of(device).defaultStream());
  }

  /** Records the event after the work enqueued so far on a stream of its device. */
  public void record(CudaStream stream) {
    if (stream.queue().device() != device) {
      throw new IllegalArgumentException(
          this + " cannot be recorded on " + stream + ". Create the event on that device.");
    }
    stream.use(
        queue -> {
          if (!latest.replace(queue.markTime())) {
            throw closed();
          }
        });
  }

  /**
   * Waits for the work before the event. This counts as a wait of its stream.
   *
   * @throws IllegalStateException if the event was never recorded
   * @throws KernelFaultException if that work faulted, and no wait has said so yet
   */
  public void synchronize() {
    try (Marker marker = recording()) {
      marker.synchronize();
    }
  }

  /** Waits for this event and for {@code end}, and gives the time from the one to the other. */
  public Duration elapsedTime(CudaEvent end) {
    if (end.device != device) {
      throw new IllegalArgumentException(
          this + " and " + end + " have different clocks. Time two events of one device.");
    }
    try (Marker first = recording();
        Marker last = end.recording()) {
      first.synchronize();
      last.synchronize();
      return Duration.ofNanos(last.nanosSince(first));
    }
  }

  /** Releases the event. Work that waits for it is not affected. Closing twice does nothing. */
  @Override
  public void close() {
    cleanable.clean();
  }

  /** The latest recording, which the caller must close. */
  Marker recording() {
    synchronized (latest) {
      if (latest.closed) {
        throw closed();
      }
      if (latest.marker == null) {
        throw new IllegalStateException(this + " was never recorded. Call record() first.");
      }
      return latest.marker.retain();
    }
  }

  private IllegalStateException closed() {
    return new IllegalStateException(this + " is closed.");
  }

  @Override
  public String toString() {
    return "event " + number + " of " + device;
  }

  /** Apart from the event, so that the cleaner can hold it. */
  private static final class Latest {
    private @Nullable Marker marker;
    private boolean closed;

    synchronized boolean replace(@Nullable Marker next) {
      Marker spent = closed ? next : marker;
      marker = closed ? null : next;
      if (spent != null) {
        spent.close();
      }
      return !closed;
    }

    synchronized void close() {
      replace(null);
      closed = true;
    }
  }
}
