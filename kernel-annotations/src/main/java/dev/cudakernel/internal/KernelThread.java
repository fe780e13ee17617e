package dev.cudakernel.internal;

import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** The hook through which the Java bodies of intrinsics reach the CPU device's scheduler. */
public abstract class KernelThread {
  private static final ThreadLocal<@Nullable KernelThread> CURRENT = new ThreadLocal<>();

  /** Launches that want checkpoints. While there are none, a checkpoint is one read. */
  private static final AtomicInteger WATCHED_LAUNCHES = new AtomicInteger();

  public static @Nullable KernelThread currentOrNull() {
    KernelThread thread = CURRENT.get();
    return thread == null ? null : thread.acting();
  }

  /**
   * Replaces the current kernel thread. A wrapper calls it to stand in for that thread, and again
   * to put it back.
   */
  protected static void makeCurrent(KernelThread thread) {
    CURRENT.set(thread);
  }

  protected static void checkpoint(KernelThread thread) {
    thread.onCheckpoint();
  }

  /** Tells that a thread has polled in vain, so that others should run. */
  public static void pause(KernelThread thread) {
    thread.onPause();
  }

  public static KernelThread current() {
    KernelThread thread = currentOrNull();
    if (thread == null) {
      throw outsideGrid();
    }
    return thread;
  }

  /** Keeps a spin loop from starving other threads, or from outliving its launch's fault. */
  public static void checkpoint() {
    if (WATCHED_LAUNCHES.get() > 0) {
      KernelThread thread = currentOrNull();
      if (thread != null) {
        thread.onCheckpoint();
      }
    }
  }

  public static void countWatchedLaunches(int change) {
    WATCHED_LAUNCHES.addAndGet(change);
  }

  protected static IllegalStateException outsideGrid() {
    return new IllegalStateException(
        "This call has a meaning only in a running grid kernel. Launch the kernel through its"
            + " generated launcher instead of calling the method.");
  }

  /** Runs {@code body} with this object as the current kernel thread. */
  public final void runAsCurrent(Runnable body) {
    CURRENT.set(this);
    try {
      body.run();
    } finally {
      CURRENT.remove();
    }
  }

  public abstract GridPlace grid();

  protected abstract void onCheckpoint();

  protected abstract void onPause();

  /** Itself, unless it plays several CUDA threads, and a wrapper stands in for the running one. */
  protected KernelThread acting() {
    return this;
  }
}
