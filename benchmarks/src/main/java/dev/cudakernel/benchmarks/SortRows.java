package dev.cudakernel.benchmarks;

import dev.cudakernel.CudaKernel;
import dev.cudakernel.Index;
import dev.cudakernel.algorithms.RadixSort;
import dev.cudakernel.runtime.Range;
import dev.cudakernel.runtime.Slice;

/** Radix sorts of every type of key, alone and with values. */
record SortRows(Contest contest) {
  private static final int LENGTH = 1 << 27;

  /** No key is a NaN or a zero, which CUB orders in another way. */
  @CudaKernel
  static void toNumbers(@Index int i, long[] bits, float[] floats, double[] doubles) {
    floats[i] = (bits[i] | 1) * 0x1p-63f;
    doubles[i] = (bits[i] | 1) * 0x1p-63;
  }

  void all() {
    Slice<int[]> ints = contest.random(int[].class, LENGTH);
    Slice<long[]> longs = contest.random(long[].class, LENGTH);
    Slice<float[]> floats = contest.zeros(float[].class, LENGTH);
    Slice<double[]> doubles = contest.zeros(double[].class, LENGTH);
    SortRowsLauncher.toNumbers(Range.of(LENGTH), longs, floats, doubles);
    Slice<int[]> values = contest.random(int[].class, LENGTH);
    ofType(RadixSort.INTS, ints, values);
    ofType(RadixSort.LONGS, longs, values);
    ofType(RadixSort.FLOATS, floats, values);
    ofType(RadixSort.DOUBLES, doubles, values);
    pairs("sort, int keys with long values", "sort_long_values", RadixSort.INTS, ints, longs);
  }

  private <A> void ofType(RadixSort<A> sort, Slice<A> keys, Slice<int[]> values) {
    String type = keys.arrayType().getComponentType().getName();
    keys("sort, " + type + " keys", "sort_" + type, sort, keys);
    pairs("sort, " + type + " keys with int values", "sort_" + type + "_pairs", sort, keys, values);
  }

  <A> void keys(String title, String peer, RadixSort<A> sort, Slice<A> keys) {
    Slice<A> ours = contest.zeros(keys.arrayType(), keys.length());
    contest
        .row(title, keys.length(), peer)
        .reads(keys)
        .writes(contest.zeros(keys.arrayType(), keys.length()), ours)
        .refills(ours, keys)
        .time(() -> sort.sort(ours, contest.stream));
  }

  private <A, V> void pairs(
      String title, String peer, RadixSort<A> sort, Slice<A> keys, Slice<V> values) {
    Slice<A> ours = contest.zeros(keys.arrayType(), LENGTH);
    Slice<V> ourValues = contest.zeros(values.arrayType(), LENGTH);
    contest
        .row(title, LENGTH, peer)
        .reads(keys, values)
        .writes(contest.zeros(keys.arrayType(), LENGTH), ours)
        .writes(contest.zeros(values.arrayType(), LENGTH), ourValues)
        .refills(ours, keys)
        .refills(ourValues, values)
        .time(() -> sort.sort(ours, ourValues, contest.stream));
  }
}
