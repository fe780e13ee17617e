package dev.cudakernel.runtime.internal.cpu;

import dev.cudakernel.runtime.internal.Background;
import java.util.ArrayDeque;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** Runs tasks one after the other, on a background thread that it borrows while it has any. */
final class TaskLine {
  private final Queue<Runnable> tasks = new ArrayDeque<>();
  private boolean running;

  /** Tasks that were added and have not ended. */
  private int unfinished;

  synchronized void add(Runnable task) {
    start(
        () -> {
          task.run();
          synchronized (this) {
            unfinished--;
          }
        });
    unfinished++;
  }

  synchronized CpuSignal signal() {
    CpuSignal signal = new CpuSignal();
    if (unfinished == 0) {
      signal.fire();
      return signal;
    }
    // As one step, so that nobody sees the one done without the other.
    start(
        () -> {
          synchronized (this) {
            unfinished--;
            signal.fire();
          }
        });
    unfinished++;
    return signal;
  }

  /** Makes later tasks wait for those that another line has now. */
  void follow(TaskLine other) {
    if (!other.isIdle()) {
      add(other.signal()::await);
    }
  }

  synchronized boolean isIdle() {
    return unfinished == 0;
  }

  private synchronized void start(Runnable task) {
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
}
