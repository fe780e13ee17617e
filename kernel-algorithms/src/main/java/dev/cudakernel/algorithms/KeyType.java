package dev.cudakernel.algorithms;

import dev.cudakernel.runtime.IndexKernelFunction;
import dev.cudakernel.runtime.KernelFunction;
import dev.cudakernel.runtime.Slice;

/** The kernels that are compiled for one type of key. */
record KeyType<K extends Keys.Key<K>>(
    Class<K[]> type,
    int bytes,
    KernelFunction<SweepsLauncher.CountSignature<K>> count,
    KernelFunction<SweepsLauncher.SweepKeysSignature<K>> sweepKeys,
    KernelFunction<SweepsLauncher.SweepPairsSignature<K>> sweepPairs,
    KernelFunction<KeyMergesLauncher.SortTilesSignature<K>> sortTiles,
    KernelFunction<KeyMerges_MergeSignature<K>> mergeKeys,
    KernelFunction<KeyMerges_MergeSignature<K>> mergePairs,
    KernelFunction<TopKLauncher.CountCandidatesSignature<K>> countCandidates,
    KernelFunction<TopKLauncher.CollectSignature<K>> collect,
    KernelFunction<RunsLauncher.FindSignature<K>> findRuns,
    IndexKernelFunction<SortedLauncher.SearchSignature<K>> search) {

  static final KeyType<Keys.IntKey> INTS =
      new KeyType<>(
          Keys.IntKey[].class,
          Integer.BYTES,
          SweepsLauncher.CountFunction.INT_KEY,
          SweepsLauncher.SweepKeysFunction.INT_KEY,
          SweepsLauncher.SweepPairsFunction.INT_KEY,
          KeyMergesLauncher.SortTilesFunction.INT_KEY,
          KeyMergesLauncher.MergeNarrowKeysFunction.INT_KEY,
          KeyMergesLauncher.MergePairsFunction.INT_KEY,
          TopKLauncher.CountCandidatesFunction.INT_KEY,
          TopKLauncher.CollectFunction.INT_KEY,
          RunsLauncher.FindFunction.INT_KEY,
          SortedLauncher.SearchFunction.INT_KEY);

  static final KeyType<Keys.LongKey> LONGS =
      new KeyType<>(
          Keys.LongKey[].class,
          Long.BYTES,
          SweepsLauncher.CountFunction.LONG_KEY,
          SweepsLauncher.SweepKeysFunction.LONG_KEY,
          SweepsLauncher.SweepPairsFunction.LONG_KEY,
          KeyMergesLauncher.SortTilesFunction.LONG_KEY,
          KeyMergesLauncher.MergeWideKeysFunction.LONG_KEY,
          KeyMergesLauncher.MergePairsFunction.LONG_KEY,
          TopKLauncher.CountCandidatesFunction.LONG_KEY,
          TopKLauncher.CollectFunction.LONG_KEY,
          RunsLauncher.FindFunction.LONG_KEY,
          SortedLauncher.SearchFunction.LONG_KEY);

  static final KeyType<Keys.FloatKey> FLOATS =
      new KeyType<>(
          Keys.FloatKey[].class,
          Float.BYTES,
          SweepsLauncher.CountFunction.FLOAT_KEY,
          SweepsLauncher.SweepKeysFunction.FLOAT_KEY,
          SweepsLauncher.SweepPairsFunction.FLOAT_KEY,
          KeyMergesLauncher.SortTilesFunction.FLOAT_KEY,
          KeyMergesLauncher.MergeNarrowKeysFunction.FLOAT_KEY,
          KeyMergesLauncher.MergePairsFunction.FLOAT_KEY,
          TopKLauncher.CountCandidatesFunction.FLOAT_KEY,
          TopKLauncher.CollectFunction.FLOAT_KEY,
          RunsLauncher.FindFunction.FLOAT_KEY,
          SortedLauncher.SearchFunction.FLOAT_KEY);

  static final KeyType<Keys.DoubleKey> DOUBLES =
      new KeyType<>(
          Keys.DoubleKey[].class,
          Double.BYTES,
          SweepsLauncher.CountFunction.DOUBLE_KEY,
          SweepsLauncher.SweepKeysFunction.DOUBLE_KEY,
          SweepsLauncher.SweepPairsFunction.DOUBLE_KEY,
          KeyMergesLauncher.SortTilesFunction.DOUBLE_KEY,
          KeyMergesLauncher.MergeWideKeysFunction.DOUBLE_KEY,
          KeyMergesLauncher.MergePairsFunction.DOUBLE_KEY,
          TopKLauncher.CountCandidatesFunction.DOUBLE_KEY,
          TopKLauncher.CollectFunction.DOUBLE_KEY,
          RunsLauncher.FindFunction.DOUBLE_KEY,
          SortedLauncher.SearchFunction.DOUBLE_KEY);

  Slice<K[]> view(Slice<?> keys) {
    return keys.reinterpret(type);
  }
}
