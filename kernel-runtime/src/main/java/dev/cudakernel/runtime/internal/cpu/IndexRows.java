package dev.cudakernel.runtime.internal.cpu;

import dev.cudakernel.internal.GridPlace;
import dev.cudakernel.runtime.Dim3;
import dev.cudakernel.runtime.internal.fault.Failure;
import java.util.concurrent.atomic.AtomicLong;

/**
 * One worker of an index kernel. It takes runs of indices, and calls the kernel a row at a time.
 */
sealed class IndexRows extends CpuThread permits ReducingRows {
  /** Enough runs for each core that uneven work still balances. */
  static final int RUNS_PER_CORE = 16;

  private final int[] index = new int[3];
  private int end;

  IndexRows(CpuLaunch launch) {
    super(launch);
  }

  static void run(CpuLaunch launch) {
    Dim3 size = launch.size;
    long total = Math.multiplyExact(size.x() * size.y(), size.z());
    long runLength = Math.max(1, total / ((long) RUNS_PER_CORE * CpuBackend.PROCESSORS));
    AtomicLong next = new AtomicLong();
    TaskGroup.inParallel(
        Math.min(total, CpuBackend.PROCESSORS),
        () -> {
          IndexRows worker = new IndexRows(launch);
          worker.runAsCurrent(() -> worker.takeRuns(next, runLength, total));
        });
  }

  private void takeRuns(AtomicLong next, long runLength, long total) {

    long at = 0;
    long stop = 0;
    while (!launch.hasFaulted()) {
      if (at == stop) {
        at = next.getAndAdd(runLength);
        stop = Math.min(at + runLength, total);
      }
      if (at >= total) {
        return;
      }
      at += callRow(at, stop - at);
    }
  }

  /** Calls the kernel from an index on, to the end of its row at most, and says how often. */
  final int callRow(long first, long most) {
    Block.locate(first, launch.size, index);
    int count = (int) Math.min(launch.size.x() - index[0], most);
    end = index[0] + count;
    callKernel();
    return count;
  }

  @Override
  Failure describe(String kernel, Throwable cause) {
    return Failure.atIndex(kernel, launch.code.descriptor().indices(), index, cause);
  }

  @Override
  public int from() {
    return index[0];
  }

  @Override
  public int to() {
    return end;
  }

  @Override
  public int y() {
    return index[1];
  }

  @Override
  public int z() {
    return index[2];
  }

  @Override
  public void reached(int x) {
    index[0] = x;
  }

  @Override
  public GridPlace grid() {
    throw outsideGrid();
  }
}
