package dev.cudakernel.testing.internal;

import dev.cudakernel.runtime.internal.cpu.Inspector.Finding;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * A launch's first read of shared memory that nothing had written. It may only have won a race, so
 * the kernel goes on for a while, to let the write be found too.
 */
final class UnwrittenRead {
  /** Garbage may keep a loop from ending. */
  private static final int MOST_FURTHER_STEPS = 1_000_000;

  private final AtomicInteger steps = new AtomicInteger();
  private String array = "";
  private volatile @Nullable Finding finding;

  synchronized void note(String name, int index, Access access) {
    if (finding == null) {
      array = withoutRow(name);
      finding = Reports.unwritten(name, index, access);
    }
  }

  void step() {
    if (finding != null && steps.incrementAndGet() > MOST_FURTHER_STEPS) {
      report();
    }
  }

  void report() {
    Finding first = finding;
    if (first != null) {
      throw first;
    }
  }

  /** Whatever else goes wrong afterwards may come from the garbage. */
  synchronized Throwable instead(Throwable thrown) {
    return finding == null
            || (thrown instanceof Reports.Race race && withoutRow(race.array).equals(array))
        ? thrown
        : finding;
  }

  private static String withoutRow(String name) {
    return name.replaceFirst("\\[\\d+]$", "");
  }
}
