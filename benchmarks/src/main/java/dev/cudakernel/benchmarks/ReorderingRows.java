package dev.cudakernel.benchmarks;

import dev.cudakernel.CudaKernel;
import dev.cudakernel.Index;
import dev.cudakernel.Reduce;
import dev.cudakernel.Shared;
import dev.cudakernel.algorithms.Compaction;
import dev.cudakernel.algorithms.Indexing;
import dev.cudakernel.algorithms.MergePass;
import dev.cudakernel.algorithms.MergeSort;
import dev.cudakernel.algorithms.RadixSort;
import dev.cudakernel.algorithms.SelectPass;
import dev.cudakernel.algorithms.SelectPassSlices;
import dev.cudakernel.algorithms.Sorted;
import dev.cudakernel.runtime.CudaStream;
import dev.cudakernel.runtime.LaunchConfig;
import dev.cudakernel.runtime.Range;
import dev.cudakernel.runtime.Slice;
import java.util.function.BiConsumer;

/**
 * Work that selects ints, searches for them, or changes their order. Users' kernels are checked.
 */
final class ReorderingRows {
  private static final int LENGTH = 1 << 27;
  private static final int SEARCHES = 1 << 24;
  private static final int TOP = 1000;

  private final Contest contest;
  private final CudaStream stream;
  private final Slice<int[]> data;
  private final Slice<int[]> indices;
  private final Slice<int[]> theirs;
  private final Slice<int[]> theirValues;
  private final Slice<int[]> ours;
  private final Slice<int[]> ourValues;

  ReorderingRows(Contest contest) {
    this.contest = contest;
    stream = contest.stream;
    data = contest.random(int[].class, LENGTH);
    indices = contest.indices(LENGTH);
    theirs = contest.zeros(int[].class, LENGTH);
    theirValues = contest.zeros(int[].class, LENGTH);
    ours = contest.zeros(int[].class, LENGTH);
    ourValues = contest.zeros(int[].class, LENGTH);
  }

  @CudaKernel
  static void positives(int[] in, int[] out, SelectPass pass) {
    char[] scratch = Shared.dynamicChars();
    pass.select(scratch, i -> in[i] > 0, (from, to) -> out[to] = in[from]);
  }

  @CudaKernel
  static void bySign(int[] in, int[] out, int[] rest, SelectPass pass) {
    char[] scratch = Shared.dynamicChars();
    pass.partition(
        scratch,
        i -> in[i] > 0,
        (from, to) -> out[to] = in[from],
        (from, to) -> rest[to] = in[from]);
  }

  @CudaKernel(reduce = Reduce.SUM)
  static int countPositives(@Index int i, int[] in) {
    return in[i] > 0 ? 1 : 0;
  }

  @CudaKernel(maxRegisters = 64)
  static void byLowBits(int[] in, int[] out, MergePass pass) {
    int[] tile = Shared.dynamicInts();
    pass.sort(in, out, tile, (a, b) -> Integer.compare(a & 0xFFFFFF, b & 0xFFFFFF));
  }

  void all() {
    selections();
    sorts();
    onSorted();
    Slice<int[]> shuffled = contest.zeros(int[].class, LENGTH);
    RadixSort.INTS.order(data, shuffled, stream);
    contest
        .row("gather, at random", LENGTH, "gather")
        .reads(data, shuffled)
        .writes(theirs, ours)
        .time(() -> Indexing.gather(data, shuffled, ours, stream));
    contest
        .row("scatter, at random", LENGTH, "scatter")
        .reads(data, shuffled)
        .writes(theirs, ours)
        .time(() -> Indexing.scatter(data, shuffled, ours, stream));
  }

  private void selections() {
    int kept = ReorderingRowsLauncher.countPositives(Range.of(LENGTH), data);
    Slice<int[]> count = contest.zeros(int[].class, 1);
    BiConsumer<LaunchConfig, SelectPassSlices> select =
        (config, pass) -> ReorderingRowsLauncher.positives(config, data, ours, pass);
    BiConsumer<LaunchConfig, SelectPassSlices> partition =
        (config, pass) -> ReorderingRowsLauncher.bySign(config, data, ours, ourValues, pass);
    contest
        .row("select half, by a predicate", LENGTH, "select_if")
        .reads(data)
        .writes(theirs, ours.slice(0, kept))
        .writes(theirValues, count)
        .time(() -> Compaction.select(LENGTH, count, stream, select));
    contest
        .row("partition, by a predicate", LENGTH, "partition_if")
        .reads(data)
        .writes(theirs, ours.slice(0, kept))
        .writes(theirValues, count)
        .time(() -> Compaction.select(LENGTH, count, stream, partition));
  }

  private void sorts() {
    new SortRows(contest)
        .keys("sort, descending", "sort_descending", RadixSort.INTS.descending(), data);
    contest
        .row("sort by a comparator", LENGTH, "sort_by_comparator")
        .writes(theirs, ours)
        .refillsBoth(theirs, ours, data)
        .time(() -> MergeSort.sort(ours, stream, ReorderingRowsLauncher::byLowBits));
    contest
        .row("order, as indices", LENGTH, "sort_int_pairs")
        .reads(data, indices)
        .writes(theirs, ours.slice(0, 0))
        .writes(theirValues, ourValues)
        .time(() -> RadixSort.INTS.order(data, ourValues, stream));
    Slice<int[]> top = ours.slice(0, TOP);
    Slice<int[]> topIndices = ourValues.slice(0, TOP);
    contest
        .row("top 1,000, beside a whole sort", LENGTH, "sort_int_pairs")
        .reads(data, indices)
        .writes(theirs, top)
        .writes(theirValues, topIndices)
        .time(() -> RadixSort.INTS.topK(data, top, topIndices, stream));
  }

  private void onSorted() {
    Slice<int[]> a = contest.random(int[].class, LENGTH / 2);
    Slice<int[]> b = contest.random(int[].class, LENGTH / 2);
    RadixSort.INTS.sort(a, stream);
    RadixSort.INTS.sort(b, stream);
    Slice<int[]> aValues = indices.slice(0, LENGTH / 2);
    Slice<int[]> bValues = indices.slice(LENGTH / 2, LENGTH);
    contest
        .row("merge", LENGTH, "merge_keys")
        .reads(a, b)
        .writes(theirs, ours)
        .time(() -> Sorted.INTS.merge(a, b, ours, stream));
    contest
        .row("merge with values", LENGTH, "merge_pairs")
        .reads(a, aValues, b, bValues)
        .writes(theirs, ours)
        .writes(theirValues, ourValues)
        .time(() -> Sorted.INTS.merge(a, aValues, b, bValues, ours, ourValues, stream));
    Slice<int[]> keys = data.slice(0, SEARCHES);
    Slice<int[]> bounds = ours.slice(0, SEARCHES);
    contest
        .row("lower bounds, in 2^26", SEARCHES, "lower_bounds")
        .reads(a, keys)
        .writes(theirs, bounds)
        .time(() -> Sorted.INTS.lowerBounds(a, keys, bounds, stream));
    contest
        .row("upper bounds, in 2^26", SEARCHES, "upper_bounds")
        .reads(a, keys)
        .writes(theirs, bounds)
        .time(() -> Sorted.INTS.upperBounds(a, keys, bounds, stream));
  }
}
