package dev.cudakernel.suite;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/** Waits for what background threads and the collector bring about. */
final class Eventually {
  private static final int ATTEMPTS = 200;

  private Eventually() {}

  static void afterCollection(Runnable assertion) {
    holds(
        () -> {
          System.gc();
          assertion.run();
        });
  }

  static void holds(Runnable assertion) {
    for (int attempt = 1; ; attempt++) {
      try {
        assertion.run();
        return;
      } catch (AssertionError notYet) {
        if (attempt == ATTEMPTS) {
          throw notYet;
        }
        LockSupport.parkNanos(Duration.ofMillis(50).toNanos());
      }
    }
  }
}
