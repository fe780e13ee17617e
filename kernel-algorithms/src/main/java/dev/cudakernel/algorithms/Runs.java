package dev.cudakernel.algorithms;

import static dev.cudakernel.Gpu.blockIdx;
import static dev.cudakernel.Gpu.gridDim;
import static dev.cudakernel.Gpu.threadIdx;

import dev.cudakernel.CudaKernel;
import dev.cudakernel.Shared;
import dev.cudakernel.runtime.CudaStream;
import dev.cudakernel.runtime.LaunchConfig;
import dev.cudakernel.runtime.Slice;
import org.jspecify.annotations.Nullable;

/**
 * Work on runs of equal neighbouring keys, which after a sort are the groups of equal keys. Floats
 * are equal as {@link Float#equals} has it. A call enqueues its work and returns.
 *
 * <p>Outputs with an element for each run may have any length, and what follows the last run is
 * left alone. If they are too short, that is a fault which says how many runs there are. {@code
 * count} is one element, which gets that number.
 *
 * @param <A> the array type of the keys
 */
public final class Runs<A> {
  /** For int keys. */
  public static final Runs<int[]> INTS = new Runs<>(KeyType.INTS);

  /** For long keys. */
  public static final Runs<long[]> LONGS = new Runs<>(KeyType.LONGS);

  /** For float keys. */
  public static final Runs<float[]> FLOATS = new Runs<>(KeyType.FLOATS);

  /** For double keys. */
  public static final Runs<double[]> DOUBLES = new Runs<>(KeyType.DOUBLES);

  private static final int THREADS = 256;

  private final KeyType<?> type;

  private Runs(KeyType<?> type) {
    this.type = type;
  }

  /** Writes the first key of each run to {@code unique}. */
  public void unique(Slice<A> keys, Slice<A> unique, Slice<int[]> count, CudaStream stream) {
    try (Scratch scratch = new Scratch(stream)) {
      var unused = findRuns(type, keys, unique, false, count, scratch);
    }
  }

  /** Like {@link #unique}, and it writes each run's length to {@code lengths}. */
  public void lengths(
      Slice<A> keys, Slice<A> unique, Slice<int[]> lengths, Slice<int[]> count, CudaStream stream) {
    Sizes.require("lengths", lengths, unique.length());
    Sizes.requireApart("lengths", lengths, keys, unique, count);
    try (Scratch scratch = new Scratch(stream)) {
      Segments runs = findRuns(type, keys, unique, true, count, scratch);
      int most = 8 * stream.device().properties().multiprocessors();
      RunsLauncher.subtract(
          LaunchConfig.of(Math.min(most, Sizes.parts(lengths.length(), THREADS)), THREADS)
              .on(stream),
          runs.offsets(),
          runs.count(),
          lengths);
    }
  }

  /**
   * Like {@link #unique}, and it combines each run's values into an element of {@code out}.
   *
   * @param <V> the array type of the values
   */
  public <V> void reduceByKey(
      Slice<A> keys,
      Slice<V> values,
      Fold<V> fold,
      Slice<A> unique,
      Slice<V> out,
      Slice<int[]> count,
      CudaStream stream) {
    Sizes.require("values", values, keys.length());
    Sizes.require("out", out, unique.length());
    Sizes.requireApart("out", out, keys, values, unique, count);
    Sizes.requireApart("unique", unique, values);
    Sizes.requireApart("count", count, values);
    OnePassEngine<?> engine = fold.forSegments();
    try (Scratch scratch = new Scratch(stream)) {
      Segments runs = findRuns(type, keys, unique, true, count, scratch);
      engine.inSegments(values, runs, out, FoldPass.Kind.REDUCE, scratch);
    }
  }

  /**
   * Like {@link Fold#inclusiveScan}, but it starts again at each run.
   *
   * @param <V> the array type of the values
   */
  public <V> void inclusiveScanByKey(
      Slice<A> keys, Slice<V> values, Fold<V> fold, Slice<V> out, CudaStream stream) {
    scanByKey(keys, values, fold, out, FoldPass.Kind.INCLUSIVE, stream);
  }

  /**
   * Like {@link Fold#exclusiveScan}, but it starts again at each run.
   *
   * @param <V> the array type of the values
   */
  public <V> void exclusiveScanByKey(
      Slice<A> keys, Slice<V> values, Fold<V> fold, Slice<V> out, CudaStream stream) {
    scanByKey(keys, values, fold, out, FoldPass.Kind.EXCLUSIVE, stream);
  }

  private <V> void scanByKey(
      Slice<A> keys,
      Slice<V> values,
      Fold<V> fold,
      Slice<V> out,
      FoldPass.Kind kind,
      CudaStream stream) {
    Sizes.require("values", values, keys.length());
    Sizes.require("out", out, keys.length());
    OnePassEngine<?> engine = fold.forSegments();
    try (Scratch scratch = new Scratch(stream)) {
      Segments runs = findRuns(type, keys, null, true, scratch.take(int[].class, 1), scratch);
      engine.inSegments(values, runs, out, kind, scratch);
    }
  }

  private static <K extends Keys.Key<K>> Segments findRuns(
      KeyType<K> of,
      Slice<?> keys,
      @Nullable Slice<?> unique,
      boolean withOffsets,
      Slice<int[]> count,
      Scratch scratch) {
    int length = Sizes.of(keys);
    int room = unique == null ? length : Math.min(length, Sizes.of(unique));
    if (withOffsets && room == Integer.MAX_VALUE) {
      throw new IllegalArgumentException(
          "There is no room for the offsets of " + room + " runs. Work on views of the keys.");
    }
    Sizes.requireApart("count", count, keys);
    if (unique != null) {
      Sizes.requireApart("unique", unique, keys, count);
    }
    Slice<K[]> firsts = unique == null ? scratch.empty(of.type()) : of.view(unique);
    Slice<int[]> offsets = scratch.take(int[].class, withOffsets ? room + 1 : 0);
    Slice<int[]> found = scratch.zeros(int[].class, 1);
    Compaction.select(
        length,
        count,
        scratch.stream,
        (config, pass) ->
            of.findRuns()
                .launch(
                    config,
                    new RunsLauncher.FindArguments<>(
                        of.view(keys), firsts, offsets, room, found, pass)));
    return new Segments(offsets, found, length);
  }

  // It is unchecked, as each run goes to an index that is computed. It tests those itself, since
  // an output that is not wanted is empty.
  @CudaKernel(
      blockDim = SelectTile.THREADS,
      checked = false,
      specialize = {
        Keys.IntKey.class,
        Keys.FloatKey.class,
        Keys.LongKey.class,
        Keys.DoubleKey.class
      })
  static <K extends Keys.Key<K>> void find(
      K[] keys, K[] unique, int[] offsets, int room, int[] found, SelectPass pass) {
    char[] scratch = Shared.dynamicChars();
    int runs =
        new SelectTile(pass, scratch)
            .run(
                i -> {
                  boolean differs = keys[i].ordinal() != keys[Math.max(0, i - 1)].ordinal();
                  return differs || i == 0;
                },
                (from, to) -> {
                  // Outside of a branch, the loads of several moves are in flight together. If no
                  // keys are wanted, all read the first, which costs no traffic.
                  K key = keys[unique.length > 0 ? from : 0];
                  if (to < unique.length) {
                    unique[to] = key;
                  }
                  if (to < offsets.length) {
                    offsets[to] = from;
                  }
                },
                false,
                (from, to) -> {});
    if (SelectTile.isLastThread()) {
      if (runs > room) {
        throw new IndexOutOfBoundsException(
            "There are " + runs + " runs, but the outputs have room for " + room + ".");
      }
      if (runs < offsets.length) {
        offsets[runs] = keys.length;
      }
      found[0] = runs;
    }
  }

  @CudaKernel(blockDim = THREADS)
  static void subtract(int[] offsets, int[] count, int[] lengths) {
    int runs = count[0];
    long step = (long) gridDim.x() * THREADS;
    for (long run = (long) blockIdx.x() * THREADS + threadIdx.x(); run < runs; run += step) {
      lengths[(int) run] = offsets[(int) run + 1] - offsets[(int) run];
    }
  }
}
