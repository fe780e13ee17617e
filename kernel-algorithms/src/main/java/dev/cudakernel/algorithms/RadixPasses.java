package dev.cudakernel.algorithms;

import dev.cudakernel.Warp;
import dev.cudakernel.runtime.CudaStream;
import dev.cudakernel.runtime.LaunchConfig;
import dev.cudakernel.runtime.Slice;
import java.util.List;

/** The launches of a radix sort: one that counts all digits, and a sweep for each. */
record RadixPasses<K extends Keys.Key<K>>(KeyType<K> type, int flip, Scratch scratch) {

  /** The values are words, the same number for each key, or none. */
  void sort(Slice<?> keys, Slice<int[]> values) {
    if (Sizes.of(keys) > 1) {
      run(type.view(keys), type.view(keys), values, false);
    }
  }

  void order(Slice<?> keys, Slice<int[]> indices) {
    if (Sizes.of(keys) > 0) {
      run(type.view(keys), scratch.take(type.type(), keys.length()), indices, true);
    }
  }

  /** With {@code numbers}, the values start as the keys' indices. */
  private void run(Slice<K[]> unsorted, Slice<K[]> sorted, Slice<int[]> values, boolean numbers) {
    CudaStream stream = scratch.stream;
    int digits = type.bytes();
    long wordsEach = values.length() / unsorted.length();
    int staged = wordsEach > 2 ? 1 : (int) wordsEach;
    int bytesEach = digits + staged * Integer.BYTES;
    // A GPU with little shared memory gets tiles that are partly filled.
    int room = stream.device().properties().maxSharedBytes() - Sweeps.COUNTS * Integer.BYTES;
    int tile =
        Math.min(
            Sweeps.RADIX * Sweeps.items(digits, staged), room / bytesEach / Warp.SIZE * Warp.SIZE);
    int tiles = Sizes.parts(unsorted.length(), tile);
    long states = (long) tiles * Sweeps.RADIX;
    List<Slice<K[]>> keys = List.of(sorted, scratch.take(type.type(), unsorted.length()));
    List<Slice<int[]>> words = List.of(values, scratch.take(int[].class, values.length()));
    Slice<int[]> zeros = scratch.zeros(int[].class, digits * (Sweeps.RADIX + states));
    Slice<int[]> totals = zeros.slice(0, (long) digits * Sweeps.RADIX);
    int counters = Math.min(tiles, 8 * stream.device().properties().multiprocessors());
    type.count()
        .launch(
            LaunchConfig.of(counters, Sweeps.RADIX).on(stream),
            new SweepsLauncher.CountArguments<>(unsorted, flip, totals));
    LaunchConfig config =
        LaunchConfig.builder()
            .gridDim(tiles)
            .blockDim(Sweeps.RADIX)
            .dynamicSharedBytes((long) tile * bytesEach)
            .stream(stream)
            .build();
    // The number of passes is even, so the last one writes the caller's slices.
    for (int pass = 0; pass < digits; pass++) {
      long start = totals.length() + pass * states;
      Slice<K[]> in = pass == 0 ? unsorted : keys.get(pass % 2);
      Slice<K[]> out = keys.get(1 - pass % 2);
      Slice<int[]> own = zeros.slice(start, start + states);
      int shift = Byte.SIZE * pass;
      if (staged == 0) {
        type.sweepKeys()
            .launch(
                config,
                new SweepsLauncher.SweepKeysArguments<>(in, out, totals, own, tile, shift, flip));
      } else {
        Slice<int[]> valuesIn = pass == 0 && numbers ? values.slice(0, 0) : words.get(pass % 2);
        type.sweepPairs()
            .launch(
                config,
                new SweepsLauncher.SweepPairsArguments<>(
                    in,
                    out,
                    valuesIn,
                    words.get(1 - pass % 2),
                    staged,
                    totals,
                    own,
                    tile,
                    shift,
                    flip));
      }
    }
  }
}
