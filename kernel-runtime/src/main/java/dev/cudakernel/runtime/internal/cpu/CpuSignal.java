package dev.cudakernel.runtime.internal.cpu;

import dev.cudakernel.runtime.internal.Lazy;
import dev.cudakernel.runtime.internal.backend.Signal;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;

/** A point in a CPU stream, with the time at which it was reached. */
final class CpuSignal implements Signal {
  private static final AtomicLong HANDLES = new AtomicLong();

  private final CompletableFuture<Long> firedAt = new CompletableFuture<>();
  private final Lazy<Long> handle = new Lazy<>(HANDLES::incrementAndGet);

  void fire() {
    firedAt.complete(System.nanoTime());
  }

  @Override
  public boolean hasFired() {
    return firedAt.isDone();
  }

  @Override
  public void await() {
    firedAt.join();
  }

  @Override
  public long nanosSince(Signal start) {
    return firedAt.join() - ((CpuSignal) start).firedAt.join();
  }

  @Override
  public long handle() {
    return handle.get();
  }

  @Override
  public void release() {}
}
