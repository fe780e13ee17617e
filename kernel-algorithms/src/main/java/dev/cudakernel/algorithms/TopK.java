package dev.cudakernel.algorithms;

import static dev.cudakernel.Gpu.blockIdx;
import static dev.cudakernel.Gpu.gridDim;
import static dev.cudakernel.Gpu.syncThreads;
import static dev.cudakernel.Gpu.threadIdx;

import dev.cudakernel.Atomic;
import dev.cudakernel.CudaKernel;
import dev.cudakernel.Local;
import dev.cudakernel.Shared;
import dev.cudakernel.Unroll;
import dev.cudakernel.Warp;
import dev.cudakernel.runtime.CudaStream;
import dev.cudakernel.runtime.LaunchConfig;
import dev.cudakernel.runtime.Slice;

/**
 * Finds the first keys of an order without sorting the rest. Radix selection learns the last of
 * them one digit at a time, from the highest. The keys before that threshold, and as many as are
 * needed of those that equal it, are then collected in the order of their indices.
 */
final class TopK {
  private static final int RADIX = Sweeps.RADIX;
  private static final int BATCH = 16;

  // The elements of a search's state: the digits of the threshold so far, and the keys before them.
  private static final int PREFIX = 0;
  private static final int BEFORE = 1;

  private TopK() {}

  /** Fills the outputs, but leaves them unsorted. */
  static <K extends Keys.Key<K>> void collectFirst(
      KeyType<K> type,
      int flip,
      Slice<?> all,
      Slice<?> top,
      Slice<int[]> indices,
      Scratch scratch) {
    CudaStream stream = scratch.stream;
    Slice<K[]> keys = type.view(all);
    Slice<long[]> state = scratch.zeros(long[].class, 2);
    int blocks =
        Math.min(
            Sizes.parts(Sizes.of(keys), BATCH * RADIX),
            16 * stream.device().properties().multiprocessors());
    for (int digit = type.bytes() - 1; digit >= 0; digit--) {
      boolean isHighest = digit == type.bytes() - 1;
      Slice<int[]> counts = scratch.zeros(int[].class, RADIX);
      type.countCandidates()
          .launch(
              LaunchConfig.of(blocks, RADIX).on(stream),
              new TopKLauncher.CountCandidatesArguments<>(
                  keys, Byte.SIZE * digit, isHighest, flip, state, counts));
      TopKLauncher.chooseDigit(
          LaunchConfig.of(1, RADIX).on(stream), counts, Sizes.of(top), isHighest, state);
    }
    for (boolean ties : new boolean[] {false, true}) {
      Compaction.select(
          keys.length(),
          scratch.take(int[].class, 1),
          stream,
          (config, pass) ->
              type.collect()
                  .launch(
                      config,
                      new TopKLauncher.CollectArguments<>(
                          keys, flip, state, ties, type.view(top), indices, pass)));
    }
  }

  @CudaKernel(
      blockDim = RADIX,
      specialize = {
        Keys.IntKey.class,
        Keys.FloatKey.class,
        Keys.LongKey.class,
        Keys.DoubleKey.class
      })
  static <K extends Keys.Key<K>> void countCandidates(
      K[] keys, int shift, boolean isHighest, int flip, long[] state, int[] counts) {
    int[] own = Shared.ints(RADIX);
    own[threadIdx.x()] = 0;
    syncThreads();
    long prefix = state[PREFIX];
    K[] batch = Local.like(keys, BATCH);
    for (int tile = blockIdx.x();
        tile <= (keys.length - 1) / (BATCH * RADIX);
        tile += gridDim.x()) {
      int first = tile * BATCH * RADIX + threadIdx.x();
      for (@Unroll int i = 0; i < BATCH; i++) {
        batch[i] = keys[Math.min(first + i * RADIX, keys.length - 1)];
      }
      for (@Unroll int i = 0; i < BATCH; i++) {
        if (first + i * RADIX < keys.length
            && (isHighest || (batch[i].ordinal() ^ flip) >> (shift + Byte.SIZE) == prefix)) {
          Atomic.add(own, batch[i].digit(shift, flip), 1);
        }
      }
    }
    syncThreads();
    Atomic.add(counts, threadIdx.x(), own[threadIdx.x()]);
  }

  @CudaKernel(blockDim = RADIX)
  static void chooseDigit(int[] counts, int k, boolean isHighest, long[] state) {
    int[] scratch = Shared.ints(RADIX / Warp.SIZE);
    int digit = threadIdx.x();
    long prefix = state[PREFIX];
    long before =
        state[BEFORE] + BlockFold.exclusiveScanInt(counts[digit], 0, scratch, Integer::sum);
    if (before < k && k <= before + counts[digit]) {
      // The highest digit holds the sign.
      state[PREFIX] = isHighest ? digit - RADIX / 2 : prefix * RADIX + digit;
      state[BEFORE] = before;
    }
  }

  // It is unchecked, as each key goes to an index that is computed, which it tests itself.
  @CudaKernel(
      blockDim = SelectTile.THREADS,
      checked = false,
      specialize = {
        Keys.IntKey.class,
        Keys.FloatKey.class,
        Keys.LongKey.class,
        Keys.DoubleKey.class
      })
  static <K extends Keys.Key<K>> void collect(
      K[] keys, int flip, long[] state, boolean ties, K[] top, int[] indices, SelectPass pass) {
    char[] scratch = Shared.dynamicChars();
    long threshold = state[PREFIX];
    int start = ties ? (int) state[BEFORE] : 0;
    pass.select(
        scratch,
        i -> {
          long ordinal = keys[i].ordinal() ^ flip;
          return ties ? ordinal == threshold : ordinal < threshold;
        },
        (from, to) -> {
          if (to < top.length - start) {
            top[start + to] = keys[from];
            indices[start + to] = from;
          }
        });
  }
}
