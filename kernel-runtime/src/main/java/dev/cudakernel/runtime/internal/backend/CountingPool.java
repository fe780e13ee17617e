package dev.cudakernel.runtime.internal.backend;

import dev.cudakernel.runtime.MemoryPool;

/** The pool of a device that has none: it keeps nothing back, and only counts. */
public abstract class CountingPool implements BackendPool {
  private long used;
  private long peak;
  private volatile long releaseThreshold;

  protected final synchronized void count(long change) {
    used += change;
    peak = Math.max(peak, used);
  }

  @Override
  public final long releaseThreshold() {
    return releaseThreshold;
  }

  @Override
  public final void setReleaseThreshold(long bytes) {
    releaseThreshold = bytes;
  }

  @Override
  public final void trimTo(long bytes) {}

  @Override
  public final synchronized MemoryPool.Usage usage() {
    return new MemoryPool.Usage(used, used, peak, peak);
  }

  @Override
  public final void close() {}
}
