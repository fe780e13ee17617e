package dev.cudakernel.runtime;

import dev.cudakernel.runtime.internal.Background;
import dev.cudakernel.runtime.internal.order.Marker;
import dev.cudakernel.runtime.internal.order.WorkQueue;
import java.lang.ref.Reference;
import java.util.function.Consumer;

/** A queue of work that one device runs in order. */
public final class CudaStream implements AutoCloseable {
  private final WorkQueue queue;

  CudaStream(WorkQueue queue) {
    this.queue = queue;
    if (!isDefault()) {
      // Closing waits for the queue's work, which must not hold up the cleaner's thread.
      Background.CLEANER.register(this, () -> Background.THREADS.execute(queue::close));
    }
  }

  /** The device that runs its work. */
  public Device device() {
    return Device.of(queue.device());
  }

  /**
   * Waits for all work enqueued so far.
   *
   * @throws KernelFaultException for the first fault since the last wait
   */
  public void synchronize() {
    use(WorkQueue::synchronize);
  }

  /** Whether all work enqueued so far is done. */
  public boolean isFinished() {
    try {
      return queue.isFinished();
    } finally {
      Reference.reachabilityFence(this);
    }
  }

  /**
   * Makes later work wait for the event's latest recording. The caller does not wait.
   *
   * @throws IllegalStateException if the event was never recorded
   */
  public void waitFor(CudaEvent event) {
    try (Marker marker = event.recording()) {
      use(own -> own.waitFor(marker));
    }
  }

  /**
   * Enqueues a function that runs on a host thread, and that later work waits for. What it throws
   * is the cause of a {@link java.util.concurrent.CompletionException} at this stream's next wait.
   * It may not use a device itself.
   */
  public void launchHostFn(HostFn function) {
    use(own -> own.runOnHost(function.task()));
  }

  /**
   * Waits for the stream's work and releases it. Closing a default stream, or closing twice, does
   * nothing.
   *
   * @throws KernelFaultException for a fault that no call has thrown yet
   */
  @Override
  public void close() {
    if (!isDefault()) {
      queue.close();
      queue.throwUnseenFailure();
    }
  }

  private boolean isDefault() {
    return queue == queue.device().defaultQueue();
  }

  /** Keeps the cleaner from closing the queue under the action. */
  void use(Consumer<WorkQueue> action) {
    try {
      action.accept(queue);
    } finally {
      Reference.reachabilityFence(this);
    }
  }

  WorkQueue queue() {
    return queue;
  }

  @Override
  public String toString() {
    return queue.toString();
  }
}
