package dev.cudakernel.algorithms;

import dev.cudakernel.runtime.CudaStream;
import dev.cudakernel.runtime.Slice;

/**
 * Sorts a slice in place, into the order of {@code Arrays.sort}: -0.0 before 0.0, and NaN last.
 * Equal keys keep their order. A call enqueues its work and returns. It takes scratch memory of a
 * little more than the slices' size.
 *
 * @param <A> the array type of the keys
 */
public final class RadixSort<A> {
  /** The sort of int keys. */
  public static final RadixSort<int[]> INTS = new RadixSort<>(KeyType.INTS, 0);

  /** The sort of float keys. */
  public static final RadixSort<float[]> FLOATS = new RadixSort<>(KeyType.FLOATS, 0);

  /** The sort of long keys. */
  public static final RadixSort<long[]> LONGS = new RadixSort<>(KeyType.LONGS, 0);

  /** The sort of double keys. */
  public static final RadixSort<double[]> DOUBLES = new RadixSort<>(KeyType.DOUBLES, 0);

  private final KeyType<?> type;
  private final int flip;

  private RadixSort(KeyType<?> type, int flip) {
    this.type = type;
    this.flip = flip;
  }

  /** The sort that puts the greatest key first, and so NaN. Equal keys still keep their order. */
  public RadixSort<A> descending() {
    return new RadixSort<>(type, -1);
  }

  /** Sorts keys. */
  public void sort(Slice<A> keys, CudaStream stream) {
    try (Scratch scratch = new Scratch(stream)) {
      new RadixPasses<>(type, flip, scratch).sort(keys, scratch.empty(int[].class));
    }
  }

  /** Sorts keys, and moves each one's value with it. A value has a multiple of 4 bytes. */
  public void sort(Slice<A> keys, Slice<?> values, CudaStream stream) {
    Sizes.require("values", values, keys.length());
    Sizes.requireApart("values", values, keys);
    try (Scratch scratch = new Scratch(stream)) {
      new RadixPasses<>(type, flip, scratch).sort(keys, Sizes.words("values", values));
    }
  }

  /**
   * Writes the keys' indices in their sorted order, and leaves the keys alone. {@link
   * Indexing#gather} then puts any slice into that order. It takes scratch memory for the keys
   * twice.
   */
  public void order(Slice<A> keys, Slice<int[]> indices, CudaStream stream) {
    Sizes.require("indices", indices, keys.length());
    Sizes.requireApart("indices", indices, keys);
    try (Scratch scratch = new Scratch(stream)) {
      new RadixPasses<>(type, flip, scratch).order(keys, indices);
    }
  }

  /**
   * Writes the keys that would come first in this sort, and their indices, and leaves the keys
   * alone. So the greatest are {@code descending().topK(…)}.
   *
   * @param keys all keys
   * @param top gets the first keys in their order, as many as it is long
   * @param indices as long as {@code top}
   * @param stream where it runs
   */
  public void topK(Slice<A> keys, Slice<A> top, Slice<int[]> indices, CudaStream stream) {
    if (top.length() > keys.length()) {
      throw new IllegalArgumentException(
          "'top' has "
              + top.length()
              + " elements, but there are only "
              + keys.length()
              + " keys. Pass a view of at most that length.");
    }
    Sizes.require("indices", indices, top.length());
    Sizes.requireApart("top", top, keys);
    Sizes.requireApart("indices", indices, keys, top);
    if (!top.isEmpty()) {
      try (Scratch scratch = new Scratch(stream)) {
        TopK.collectFirst(type, flip, keys, top, indices, scratch);
        new RadixPasses<>(type, flip, scratch).sort(top, indices);
      }
    }
  }

  /**
   * Sorts each segment of the keys by itself. It merges, which is faster than going by digits when
   * segments are short.
   *
   * @param offsets the segments, as in {@link Fold#reduceSegments}
   */
  public void sortSegments(Slice<A> keys, Slice<int[]> offsets, CudaStream stream) {
    Sizes.requireApart("keys", keys, offsets);
    try (Scratch scratch = new Scratch(stream)) {
      sortSegments(keys, scratch.empty(int[].class), offsets, scratch);
    }
  }

  /** Sorts each segment, and moves each key's value with it. A value has a multiple of 4 bytes. */
  public void sortSegments(
      Slice<A> keys, Slice<?> values, Slice<int[]> offsets, CudaStream stream) {
    Sizes.require("values", values, keys.length());
    Sizes.requireApart("keys", keys, offsets);
    Sizes.requireApart("values", values, keys, offsets);
    try (Scratch scratch = new Scratch(stream)) {
      Words.permute(values, scratch, words -> sortSegments(keys, words, offsets, scratch));
    }
  }

  private void sortSegments(
      Slice<A> keys, Slice<int[]> values, Slice<int[]> offsets, Scratch scratch) {
    new KeyMerges<>(type, flip, scratch)
        .sortSegments(new KeyMerges.Pairs(keys, values), Segments.of(offsets, keys, scratch));
  }
}
