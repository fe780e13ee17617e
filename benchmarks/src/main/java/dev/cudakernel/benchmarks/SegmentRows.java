package dev.cudakernel.benchmarks;

import dev.cudakernel.algorithms.Fold;
import dev.cudakernel.algorithms.RadixSort;
import dev.cudakernel.algorithms.Runs;
import dev.cudakernel.algorithms.Sorted;
import dev.cudakernel.runtime.CudaStream;
import dev.cudakernel.runtime.Slice;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Work on ints in segments, which are given by offsets or by keys. */
final class SegmentRows {
  private static final int LENGTH = 1 << 27;
  private static final int LONGEST_SKEWED = 1 << 22;

  private final Contest contest;
  private final CudaStream stream;
  private final Slice<int[]> data;
  private final Slice<int[]> indices;
  private final Slice<int[]> keys;
  private final List<Slice<int[]>> theirs;
  private final List<Slice<int[]>> ours;

  SegmentRows(Contest contest) {
    this.contest = contest;
    stream = contest.stream;
    data = contest.random(int[].class, LENGTH);
    indices = contest.indices(LENGTH);
    keys = contest.zeros(int[].class, LENGTH);
    theirs = Stream.generate(() -> contest.zeros(int[].class, LENGTH)).limit(3).toList();
    ours = Stream.generate(() -> contest.zeros(int[].class, LENGTH)).limit(3).toList();
  }

  void all() {
    shape("8", () -> 8);
    shape("1,000", () -> 1000);
    shape("a million", () -> 1_000_000);
    // Half are empty, and one in k is at least k long.
    SplittableRandom random = new SplittableRandom(1);
    shape("skewed lengths", () -> (int) Math.min(LONGEST_SKEWED, 1 / random.nextDouble() - 1));
  }

  private void shape(String name, IntSupplier lengths) {
    int[] starts =
        IntStream.concat(
                IntStream.iterate(0, at -> at < LENGTH, at -> at + lengths.getAsInt()),
                IntStream.of(LENGTH))
            .toArray();
    int runs =
        (int) IntStream.range(1, starts.length).filter(i -> starts[i] > starts[i - 1]).count();
    try (Slice<int[]> offsets = contest.device.copyOf(starts)) {
      Sorted.INTS.upperBounds(offsets, indices, keys, stream);
      byOffsets("segments of " + name, offsets);
      byKeys("runs of " + name, runs);
    }
  }

  private void byOffsets(String shape, Slice<int[]> offsets) {
    Slice<int[]> out = ours.get(0);
    Slice<int[]> values = ours.get(1);
    Slice<int[]> sums = out.slice(0, offsets.length() - 1);
    contest
        .row("reduce, " + shape, LENGTH, "reduce_segments")
        .reads(data, offsets)
        .writes(theirs.get(0), sums)
        .time(() -> Fold.INT_SUM.reduceSegments(data, offsets, sums, stream));
    contest
        .row("scan, " + shape, LENGTH, "scan_by_key")
        .reads(keys, data)
        .writes(theirs.get(0), out)
        .time(() -> Fold.INT_SUM.inclusiveScanSegments(data, offsets, out, stream));
    contest
        .row("sort, " + shape, LENGTH, "sort_segments")
        .reads(data, offsets)
        .writes(theirs.get(0), out)
        .refills(out, data)
        .time(() -> RadixSort.INTS.sortSegments(out, offsets, stream));
    contest
        .row("sort with values, " + shape, LENGTH, "sort_segments_pairs")
        .reads(data, indices, offsets)
        .writes(theirs.get(0), out)
        .writes(theirs.get(1), values)
        .refills(out, data)
        .refills(values, indices)
        .time(() -> RadixSort.INTS.sortSegments(out, values, offsets, stream));
  }

  /** Our outputs have room for a run at each key, since a caller cannot know how many there are. */
  private void byKeys(String shape, int runs) {
    Slice<int[]> unique = ours.get(0);
    Slice<int[]> out = ours.get(1);
    Slice<int[]> count = ours.get(2).slice(0, 1);
    contest
        .row("reduce by key, " + shape, LENGTH, "reduce_by_key")
        .reads(keys, data)
        .writes(theirs.get(0), unique.slice(0, runs))
        .writes(theirs.get(1), out.slice(0, runs))
        .writes(theirs.get(2), count)
        .time(() -> Runs.INTS.reduceByKey(keys, data, Fold.INT_SUM, unique, out, count, stream));
    contest
        .row("scan by key, " + shape, LENGTH, "scan_by_key")
        .reads(keys, data)
        .writes(theirs.get(0), out)
        .time(() -> Runs.INTS.inclusiveScanByKey(keys, data, Fold.INT_SUM, out, stream));
    contest
        .row("run lengths, " + shape, LENGTH, "run_lengths")
        .reads(keys)
        .writes(theirs.get(0), unique.slice(0, runs))
        .writes(theirs.get(1), out.slice(0, runs))
        .writes(theirs.get(2), count)
        .time(() -> Runs.INTS.lengths(keys, unique, out, count, stream));
    contest
        .row("unique, " + shape, LENGTH, "unique")
        .reads(keys)
        .writes(theirs.get(0), unique.slice(0, runs))
        .writes(theirs.get(2), count)
        .time(() -> Runs.INTS.unique(keys, unique, count, stream));
  }
}
