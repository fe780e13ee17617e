package dev.cudakernel.runtime;

import dev.cudakernel.runtime.internal.Background;
import dev.cudakernel.runtime.internal.backend.BackendPool;
import dev.cudakernel.runtime.internal.memory.ElementType;
import dev.cudakernel.runtime.internal.order.DevicePool;
import dev.cudakernel.runtime.internal.order.Transfers;
import java.lang.ref.Reference;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * A source of device memory, which keeps what is freed for later allocations. The CPU device, and a
 * GPU without pools, keep nothing and only count.
 */
public final class MemoryPool implements AutoCloseable {
  /**
   * The bytes of a pool.
   *
   * @param used what its slices take up
   * @param reserved what it has taken from the device, used or not
   * @param peakUsed the most that was ever used
   * @param peakReserved the most that was ever reserved
   */
  public record Usage(long used, long reserved, long peakUsed, long peakReserved) {}

  private final DevicePool pool;

  MemoryPool(DevicePool pool) {
    this.pool = pool;
    if (!isDefault()) {
      Background.whenUnreachable(this, pool::close);
    }
  }

  /** The device whose memory it holds. */
  public Device device() {
    return Device.of(pool.device());
  }

  /** A slice of zeros. */
  public <A> DeviceSlice<A> allocate(Class<A> arrayType, long length) {
    return Slice.initialized(
        allocateUninitialized(arrayType, length), slice -> Transfers.zero(slice.view));
  }

  /** An array of arrays of zeros, with a length for each axis. */
  public <A> DeviceSlice<A> allocate(Class<A> arrayType, long... shape) {
    return Slice.initialized(
        allocateShaped(ElementType.of(arrayType), shape), slice -> Transfers.zero(slice.view));
  }

  <A> DeviceSlice<A> allocateShaped(ElementType<A> type, long[] shape) {
    return new DeviceSlice<>(withPool(own -> own.allocate(type, shape)), true);
  }

  /** A slice whose contents are unspecified until they are written. */
  public <A> DeviceSlice<A> allocateUninitialized(Class<A> arrayType, long length) {
    return new DeviceSlice<>(
        withPool(own -> own.allocate(ElementType.of(arrayType), length)), true);
  }

  /**
   * A slice of zeros that is allocated in stream order, and so can reuse what {@link
   * DeviceSlice#closeAsync} has freed there. Any stream may use it at once.
   */
  public <A> DeviceSlice<A> allocateAsync(Class<A> arrayType, long length, CudaStream stream) {
    return Slice.initialized(
        allocateUninitializedAsync(arrayType, length, stream),
        slice -> stream.use(queue -> Transfers.zeroOn(queue, slice.view)));
  }

  /** Like {@link #allocateAsync}, with unspecified contents. */
  public <A> DeviceSlice<A> allocateUninitializedAsync(
      Class<A> arrayType, long length, CudaStream stream) {
    ElementType<A> type = ElementType.of(arrayType);
    return new DeviceSlice<>(
        withPool(own -> stream.withQueue(queue -> own.allocateOn(queue, type, length))), true);
  }

  /**
   * The bytes that it may keep reserved when they are not used. It gives the rest back at a wait.
   */
  public long releaseThreshold() {
    return withPool(own -> own.withPool(BackendPool::releaseThreshold));
  }

  /** Sets the {@link #releaseThreshold}. {@link Long#MAX_VALUE} keeps everything. */
  public void setReleaseThreshold(long bytes) {
    requireSize(bytes);
    configure(open -> open.setReleaseThreshold(bytes));
  }

  /** Gives unused memory back to the device, as far as that leaves this many bytes reserved. */
  public void trimTo(long bytes) {
    requireSize(bytes);
    pool.device().freeFinished();
    configure(open -> open.trimTo(bytes));
  }

  private static void requireSize(long bytes) {
    if (bytes < 0) {
      throw new IllegalArgumentException("A pool cannot keep " + bytes + " bytes. Pass 0 or more.");
    }
  }

  /** Its bytes now. A closed slice counts until its work is done. */
  public Usage usage() {
    pool.device().freeFinished();
    return withPool(own -> own.withPool(BackendPool::usage));
  }

  /**
   * Releases the pool. Its slices stay valid. Closing a device's own pool, or closing twice, does
   * nothing.
   */
  @Override
  public void close() {
    if (!isDefault()) {
      pool.close();
    }
  }

  private boolean isDefault() {
    return pool == pool.device().defaultPool();
  }

  private void configure(Consumer<BackendPool> action) {
    try {
      pool.configure(action);
    } finally {
      Reference.reachabilityFence(this);
    }
  }

  /** Keeps the cleaner from closing the pool under the action. */
  private <T> T withPool(Function<DevicePool, T> action) {
    try {
      return action.apply(pool);
    } finally {
      Reference.reachabilityFence(this);
    }
  }

  @Override
  public String toString() {
    return (isDefault() ? "the" : "a") + " memory pool of " + pool.device();
  }
}
