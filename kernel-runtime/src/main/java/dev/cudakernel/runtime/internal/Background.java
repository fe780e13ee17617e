package dev.cudakernel.runtime.internal;

import java.lang.ref.Cleaner;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** The runtime's own threads. None keeps the JVM alive. */
public final class Background {
  public static final Cleaner CLEANER = Cleaner.create();

  /** Starts a thread whenever none is idle, so tasks may block on each other. */
  public static final ExecutorService THREADS =
      Executors.newCachedThreadPool(
          task -> {
            Thread thread = new Thread(null, task, "cudakernel", 0, false);
            thread.setDaemon(true);
            return thread;
          });

  private Background() {}
}
