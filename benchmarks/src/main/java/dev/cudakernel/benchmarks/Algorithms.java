package dev.cudakernel.benchmarks;

import dev.cudakernel.algorithms.Fold;
import dev.cudakernel.algorithms.RadixSort;
import dev.cudakernel.runtime.Device;
import dev.cudakernel.runtime.Slice;
import java.io.IOException;
import java.util.stream.IntStream;

/** Times kernel-algorithms beside CUB, Thrust and cuBLAS, and compares their results. */
public final class Algorithms {
  private Algorithms() {}

  /**
   * Prints the tables. The system property {@code workload} keeps only the rows whose title has a
   * match of that pattern.
   */
  public static void main(String[] args) throws IOException, InterruptedException {
    Device device = Device.getDefault();
    if (!device.isGpu()) {
      System.err.println("This benchmark needs a GPU, but got " + device + ".");
      System.exit(1);
    }
    // CUB's scratch memory stays allocated too.
    device.memoryPool().setReleaseThreshold(Long.MAX_VALUE);
    System.out.println(device.name());
    Contest contest = new Contest(new Nvidia());
    ProductRows products = new ProductRows(contest);
    contest.table(() -> small(contest));
    contest.table(
        () -> {
          new FoldRows(contest).kernels();
          new FoldRows(contest).folds();
          histogram(contest, 1 << 30);
        });
    contest.table(new SortRows(contest)::all);
    contest.table(() -> new SegmentRows(contest).all());
    contest.table(() -> new ReorderingRows(contest).all());
    contest.table(() -> IntStream.of(1024, 4096).forEach(products::ofSide));
    products.printCostsOfChecks();
    if (!contest.failures.messages().isEmpty()) {
      contest.failures.messages().forEach(System.err::println);
      System.exit(1);
    }
  }

  private static void small(Contest contest) {
    int length = 1 << 20;
    Slice<int[]> in = contest.random(int[].class, length);
    Slice<int[]> theirs = contest.zeros(int[].class, length);
    Slice<int[]> ours = contest.zeros(int[].class, length);
    Slice<int[]> sum = ours.slice(0, 1);
    contest
        .row("small sum of ints", length, "reduce_int_sum")
        .reads(in)
        .writes(theirs, sum)
        .time(() -> Fold.INT_SUM.reduce(in, sum, contest.stream));
    contest
        .row("small exclusive scan of ints", length, "exclusive_scan")
        .reads(in)
        .writes(theirs, ours)
        .time(() -> Fold.INT_SUM.exclusiveScan(in, ours, contest.stream));
    new SortRows(contest).keys("small sort of ints", "sort_int", RadixSort.INTS, in);
    histogram(contest, length);
  }

  private static void histogram(Contest contest, int length) {
    Slice<byte[]> bytes = contest.random(byte[].class, length);
    Slice<int[]> ours = contest.zeros(int[].class, 256);
    contest
        .row("histogram of bytes", length, "histogram")
        .reads(bytes)
        .writes(contest.zeros(int[].class, 256), ours)
        .time(() -> dev.cudakernel.algorithms.Histogram.ofBytes(bytes, ours, contest.stream));
  }
}
