package dev.cudakernel.runtime.internal.cpu;

import dev.cudakernel.Reduce;
import dev.cudakernel.runtime.Dim3;
import java.util.concurrent.atomic.AtomicLong;

/**
 * One worker of a kernel that returns a value. Each run of indices that it takes starts at a
 * multiple of a power of two, and so is a subtree of the tree that {@link Reduce} describes.
 */
final class ReducingRows extends IndexRows {
  /** How many values are gathered before they are joined: a power of two that fits the cache. */
  private static final int BATCH = 1024;

  private final Values batch;
  private int filled;

  private ReducingRows(CpuLaunch launch, Values batch) {
    super(launch);
    this.batch = batch;
  }

  static void run(CpuLaunch launch, Reduce operator) {
    Object result = launch.arguments.get(launch.code.descriptor().parameters().size() - 1);
    Dim3 size = launch.size;
    long total = size.x() * size.y() * size.z();
    long runLength =
        Long.highestOneBit(Math.max(1, total / ((long) RUNS_PER_CORE * CpuBackend.PROCESSORS)));
    int runs = (int) ((total - 1) / runLength + 1);
    Values ofRuns = new Values(operator, result.getClass(), runs);
    AtomicLong next = new AtomicLong();
    TaskGroup.inParallel(
        Math.min(runs, CpuBackend.PROCESSORS),
        () -> {
          ReducingRows worker =
              new ReducingRows(launch, ofRuns.another((int) Math.min(BATCH, runLength)));
          worker.runAsCurrent(
              () -> {
                for (long run = next.getAndIncrement(); run < runs; run = next.getAndIncrement()) {
                  long first = run * runLength;
                  worker.reduce(first, Math.min(runLength, total - first), ofRuns, (int) run);
                }
              });
        });
    ReducingRows last = new ReducingRows(launch, ofRuns);
    last.runAsCurrent(() -> last.join(ofRuns, runs, new Values(operator, result), 0));
  }

  /** Leaves the result of some indices at a place in {@code target}, unless there is a fault. */
  private void reduce(long first, long count, Values target, int place) {
    if (launch.hasFaulted()) {
      return;
    }
    if (count > BATCH) {
      long half = Long.highestOneBit(count - 1);
      Values halves = batch.another(2);
      reduce(first, half, halves, 0);
      reduce(first + half, count - half, halves, 1);
      join(halves, 2, target, place);
      return;
    }
    filled = 0;
    while (filled < count && !launch.hasFaulted()) {
      filled += callRow(first + filled, count - filled);
    }
    join(batch, (int) count, target, place);
  }

  private void join(Values values, int count, Values target, int place) {
    // After a fault, some of the values are missing.
    if (!launch.hasFaulted()) {
      try {
        values.join(count, target, place);
      } catch (Throwable e) {
        // A fault with a negative index is reported as that of a call of combine.
        reached(-1);
        fail(e);
      }
    }
  }

  @Override
  public Object values() {
    return batch.array();
  }

  @Override
  public int firstValue() {
    return filled;
  }
}
