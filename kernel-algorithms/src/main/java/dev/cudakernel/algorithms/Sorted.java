package dev.cudakernel.algorithms;

import dev.cudakernel.CudaKernel;
import dev.cudakernel.Index;
import dev.cudakernel.runtime.CudaStream;
import dev.cudakernel.runtime.Range;
import dev.cudakernel.runtime.Slice;

/**
 * Searches and merges of slices that are in the order of {@link RadixSort}. A call enqueues its
 * work and returns. If an input is out of order, the results are unspecified, or a fault.
 *
 * @param <A> the array type of the keys
 */
public final class Sorted<A> {
  /** For int keys. */
  public static final Sorted<int[]> INTS = new Sorted<>(KeyType.INTS, 0);

  /** For long keys. */
  public static final Sorted<long[]> LONGS = new Sorted<>(KeyType.LONGS, 0);

  /** For float keys. */
  public static final Sorted<float[]> FLOATS = new Sorted<>(KeyType.FLOATS, 0);

  /** For double keys. */
  public static final Sorted<double[]> DOUBLES = new Sorted<>(KeyType.DOUBLES, 0);

  private final KeyType<?> type;
  private final int flip;

  private Sorted(KeyType<?> type, int flip) {
    this.type = type;
    this.flip = flip;
  }

  /** The same for slices in the order of {@link RadixSort#descending}. */
  public Sorted<A> descending() {
    return new Sorted<>(type, -1);
  }

  /** Sets each element of {@code out} to how many of {@code sorted} come before its key. */
  public void lowerBounds(Slice<A> sorted, Slice<A> keys, Slice<int[]> out, CudaStream stream) {
    bounds(type, sorted, keys, false, out, stream);
  }

  /** Like {@link #lowerBounds}, and it also counts those that equal the key. */
  public void upperBounds(Slice<A> sorted, Slice<A> keys, Slice<int[]> out, CudaStream stream) {
    bounds(type, sorted, keys, true, out, stream);
  }

  private <K extends Keys.Key<K>> void bounds(
      KeyType<K> of,
      Slice<A> sorted,
      Slice<A> keys,
      boolean upper,
      Slice<int[]> out,
      CudaStream stream) {
    Sizes.require("out", out, keys.length());
    Sizes.requireApart("out", out, sorted, keys);
    of.search()
        .launch(
            Range.of(Sizes.of(keys)).on(stream),
            new SortedLauncher.SearchArguments<>(of.view(sorted), of.view(keys), upper, flip, out));
  }

  /** Merges two slices into one of their joint length. Of equal keys, those of a come first. */
  public void merge(Slice<A> a, Slice<A> b, Slice<A> out, CudaStream stream) {
    Sizes.require("out", out, a.length() + b.length());
    Sizes.requireApart("out", out, a, b);
    try (Scratch scratch = new Scratch(stream)) {
      Slice<int[]> none = scratch.empty(int[].class);
      merge(a, none, b, none, out, none, scratch);
    }
  }

  /**
   * Merges two slices, and moves each key's value with it.
   *
   * @param <V> an array type whose elements have a multiple of 4 bytes
   */
  public <V> void merge(
      Slice<A> a,
      Slice<V> aValues,
      Slice<A> b,
      Slice<V> bValues,
      Slice<A> out,
      Slice<V> outValues,
      CudaStream stream) {
    Sizes.require("aValues", aValues, a.length());
    Sizes.require("bValues", bValues, b.length());
    Sizes.require("out", out, a.length() + b.length());
    Sizes.require("outValues", outValues, out.length());
    Sizes.requireApart("out", out, a, aValues, b, bValues);
    Sizes.requireApart("outValues", outValues, a, aValues, b, bValues, out);
    Slice<int[]> ofA = Sizes.words("aValues", aValues);
    Slice<int[]> ofB = Sizes.words("bValues", bValues);
    Slice<int[]> words = Sizes.words("outValues", outValues);
    try (Scratch scratch = new Scratch(stream)) {
      if (words.length() == out.length()) {
        merge(a, ofA, b, ofB, out, words, scratch);
        return;
      }
      words.slice(0, ofA.length()).copyFromAsync(ofA, stream);
      words.slice(ofA.length(), words.length()).copyFromAsync(ofB, stream);
      Words.permute(
          outValues,
          scratch,
          order -> {
            Slice<int[]> both = scratch.copyOf(order);
            Slice<int[]> second = both.slice(a.length(), both.length());
            merge(a, both.slice(0, a.length()), b, second, out, order, scratch);
          });
    }
  }

  private void merge(
      Slice<A> a,
      Slice<int[]> aValues,
      Slice<A> b,
      Slice<int[]> bValues,
      Slice<A> out,
      Slice<int[]> outValues,
      Scratch scratch) {
    new KeyMerges<>(type, flip, scratch)
        .mergeArrays(
            new KeyMerges.Pairs(a, aValues),
            new KeyMerges.Pairs(b, bValues),
            new KeyMerges.Pairs(out, outValues));
  }

  @CudaKernel(
      specialize = {
        Keys.IntKey.class,
        Keys.FloatKey.class,
        Keys.LongKey.class,
        Keys.DoubleKey.class
      })
  static <K extends Keys.Key<K>> void search(
      @Index int i, K[] sorted, K[] keys, boolean upper, int flip, int[] out) {
    K key = keys[i];
    int low = 0;
    int high = sorted.length;
    while (low < high) {
      int middle = (low + high) >>> 1;
      K other = sorted[middle];
      if (upper ? key.precedes(other, flip) : !other.precedes(key, flip)) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    out[i] = low;
  }
}
