package dev.cudakernel.runtime.internal.cpu;

import dev.cudakernel.runtime.internal.Background;
import dev.cudakernel.runtime.internal.backend.BackendStream;
import dev.cudakernel.runtime.internal.backend.Failure;
import dev.cudakernel.runtime.internal.backend.Launch;
import dev.cudakernel.runtime.internal.backend.Signal;
import dev.cudakernel.runtime.internal.memory.ArrayMemory;
import dev.cudakernel.runtime.internal.memory.HostCopy;
import dev.cudakernel.runtime.internal.memory.Region;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/** Runs tasks one after the other, on a background thread that it borrows while it has any. */
final class CpuStream implements BackendStream {
  private final Queue<Runnable> tasks = new ArrayDeque<>();
  private final AtomicReferenceArray<@Nullable Failure> faults = new AtomicReferenceArray<>(SLOTS);
  private boolean running;

  @Override
  public void launch(Launch launch, int slot) {
    CpuLaunch snapshot = new CpuLaunch(launch);
    runOnHost(() -> faults.set(slot, snapshot.run()));
  }

  @Override
  public @Nullable Failure takeFault(int slot) {
    return faults.getAndSet(slot, null);
  }

  @Override
  public void copy(Region from, Region to) {
    if (isObjectArray(from) || isObjectArray(to)) {
      // Converting objects may throw, which the caller must see. It waits for a heap array anyway.
      signal(false).await();
      HostCopy.copy(from, to);
      return;
    }
    runOnHost(() -> HostCopy.copy(from, to));
  }

  private static boolean isObjectArray(Region region) {
    return region.memory() instanceof ArrayMemory<?> memory && memory.type().holdsObjects();
  }

  @Override
  public void fill(Region region, byte[] element) {
    runOnHost(() -> HostCopy.fill(region, element));
  }

  @Override
  public synchronized void runOnHost(Runnable task) {
    if (!running) {
      Background.THREADS.execute(this::work);
      running = true;
    }
    tasks.add(task);
  }

  private void work() {
    for (Runnable task = next(); task != null; task = next()) {
      task.run();
    }
  }

  private synchronized @Nullable Runnable next() {
    Runnable task = tasks.poll();
    running = task != null;
    return task;
  }

  @Override
  public Signal signal(boolean timed) {
    CpuSignal signal = new CpuSignal(new CompletableFuture<>());
    runOnHost(() -> signal.firedAt.complete(System.nanoTime()));
    return signal;
  }

  @Override
  public void waitFor(Signal signal) {
    runOnHost(signal::await);
  }

  @Override
  public synchronized boolean isIdle() {
    return !running;
  }

  @Override
  public void close() {}

  private record CpuSignal(CompletableFuture<Long> firedAt) implements Signal {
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
    public void release() {}
  }
}
