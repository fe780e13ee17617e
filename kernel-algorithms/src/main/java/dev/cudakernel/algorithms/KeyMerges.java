package dev.cudakernel.algorithms;

import dev.cudakernel.Constant;
import dev.cudakernel.CudaKernel;
import dev.cudakernel.CudaSignature;
import dev.cudakernel.Shared;
import dev.cudakernel.runtime.LaunchConfig;
import dev.cudakernel.runtime.Slice;

/** Merges, and sorts of segments, for the built-in keys. A key may carry a value of one word. */
record KeyMerges<K extends Keys.Key<K>>(KeyType<K> type, int flip, Scratch scratch) {

  /** Keys, and their values or nothing. */
  record Pairs(Slice<?> keys, Slice<int[]> values) {}

  private record Entry<K>(K key, int value) {}

  /** Keys and values that lie in arrays of their own. Without values, each is taken for 0. */
  @SuppressWarnings("ArrayRecordComponent")
  private record Entries<K>(K[] keys, int[] values, int words) implements Boxes.Cells<Entry<K>> {
    @Override
    public int length() {
      return keys.length;
    }

    @Override
    public Entry<K> get(int index) {
      return new Entry<>(keys[index], words == 0 ? 0 : values[index]);
    }

    @Override
    public void set(int index, Entry<K> entry) {
      keys[index] = entry.key();
      if (words != 0) {
        values[index] = entry.value();
      }
    }

    @Override
    @SuppressWarnings({"unchecked", "rawtypes"}) // Java has no arrays of generic types.
    public Entry<K>[] local(int length) {
      return new Entry[length];
    }

    @Override
    public void requireShared() {
      Shared.require(keys);
    }
  }

  void sortSegments(Pairs data, Segments segments) {
    if (data.keys.length() < 2) {
      return;
    }
    int words = data.values.isEmpty() ? 0 : 1;
    Pairs spare =
        new Pairs(
            scratch.take(type.type(), data.keys.length()),
            scratch.take(int[].class, data.values.length()));
    MergeRounds.run(
        segments,
        tiling(words),
        scratch,
        (config, source, pass) -> {
          if (pass.step() == MergePass.Step.SORT) {
            type.sortTiles()
                .launch(
                    config,
                    new KeyMergesLauncher.SortTilesArguments<>(
                        type.view(data.keys),
                        data.values,
                        type.view(spare.keys),
                        spare.values,
                        words,
                        flip,
                        pass));
          } else {
            Pairs in = source == 0 ? data : spare;
            launchMerge(config, in, in, source == 0 ? spare : data, pass);
          }
        });
  }

  void mergeArrays(Pairs a, Pairs b, Pairs out) {
    if (a.keys.isEmpty() || b.keys.isEmpty()) {
      Pairs all = a.keys.isEmpty() ? b : a;
      copy(all.keys, out.keys);
      out.values.copyFromAsync(all.values, scratch.stream);
      return;
    }
    Tiling tiling = tiling(out.values.isEmpty() ? 0 : 1);
    int count = Sizes.parts(Sizes.of(out.keys), tiling.tile());
    Slice<int[]> jobs = scratch.zeros(int[].class, (long) count * MergeSteps.JOB);
    Slice<int[]> none = jobs.slice(0, 0);
    launchMerge(
        MergeRounds.toCut(count, tiling, scratch.stream),
        a,
        b,
        out,
        new MergePassSlices(MergePass.Step.CUT, 0, none, none, jobs, none));
    launchMerge(
        tiling.config(count, 0, scratch.stream),
        a,
        b,
        out,
        new MergePassSlices(MergePass.Step.MERGE, 0, none, none, jobs, none));
  }

  private <A> void copy(Slice<A> from, Slice<?> to) {
    to.reinterpret(from.arrayType()).copyFromAsync(from, scratch.stream);
  }

  private Tiling tiling(int words) {
    return Tiling.of(type.bytes() + words * Integer.BYTES, MergeTile.ITEMS);
  }

  private void launchMerge(LaunchConfig config, Pairs a, Pairs b, Pairs out, MergePassSlices pass) {
    (out.values.isEmpty() ? type.mergeKeys() : type.mergePairs())
        .launch(
            config,
            new KeyMerges_MergeArguments<>(
                type.view(a.keys),
                a.values,
                type.view(b.keys),
                b.values,
                type.view(out.keys),
                out.values,
                flip,
                pass));
  }

  private static <K extends Keys.Key<K>> MergeSteps<Entry<K>> steps(
      MergePass pass, Entries<K> tile, int flip) {
    return new MergeSteps<>(
        pass, new MergeTile<>(tile, (a, b) -> a.key().precedes(b.key(), flip), true));
  }

  // These kernels are unchecked, as nearly every index of a merge depends on the keys. Those are
  // clamped, so no input leads out of bounds.
  @CudaKernel(
      blockDim = Tiling.MAX_THREADS,
      checked = false,
      specialize = {
        Keys.IntKey.class,
        Keys.FloatKey.class,
        Keys.LongKey.class,
        Keys.DoubleKey.class
      })
  static <K extends Keys.Key<K>> void sortTiles(
      K[] keys,
      int[] values,
      K[] spareKeys,
      int[] spareValues,
      @Constant({0, 1}) int words,
      int flip,
      MergePass pass) {
    int[] tileValues = Shared.dynamicInts(words * MergeTile.size());
    K[] tileKeys = Shared.dynamicLike(keys);
    steps(pass, new Entries<>(tileKeys, tileValues, words), flip)
        .sortTiles(
            new Entries<>(keys, values, words), new Entries<>(spareKeys, spareValues, words));
  }

  @CudaSignature
  interface Merge<K> {
    void apply(
        K[] a,
        int[] aValues,
        K[] b,
        int[] bValues,
        K[] out,
        int[] outValues,
        int flip,
        MergePass pass);
  }

  // These tiles are small, so it takes many blocks to keep the memory busy.
  @CudaKernel(
      signature = Merge.class,
      blockDim = Tiling.MAX_THREADS,
      checked = false,
      minBlocks = 6,
      specialize = {Keys.IntKey.class, Keys.FloatKey.class})
  static <K extends Keys.Key<K>> void mergeNarrowKeys(
      K[] a,
      int[] aValues,
      K[] b,
      int[] bValues,
      K[] out,
      int[] outValues,
      int flip,
      MergePass pass) {
    K[] tileKeys = Shared.dynamicLike(a);
    cutOrMerge(
        new Entries<>(a, aValues, 0),
        new Entries<>(b, bValues, 0),
        new Entries<>(out, outValues, 0),
        steps(pass, new Entries<>(tileKeys, outValues, 0), flip));
  }

  @CudaKernel(
      signature = Merge.class,
      blockDim = Tiling.MAX_THREADS,
      checked = false,
      specialize = {Keys.LongKey.class, Keys.DoubleKey.class})
  static <K extends Keys.Key<K>> void mergeWideKeys(
      K[] a,
      int[] aValues,
      K[] b,
      int[] bValues,
      K[] out,
      int[] outValues,
      int flip,
      MergePass pass) {
    K[] tileKeys = Shared.dynamicLike(a);
    cutOrMerge(
        new Entries<>(a, aValues, 0),
        new Entries<>(b, bValues, 0),
        new Entries<>(out, outValues, 0),
        steps(pass, new Entries<>(tileKeys, outValues, 0), flip));
  }

  @CudaKernel(
      signature = Merge.class,
      blockDim = Tiling.MAX_THREADS,
      checked = false,
      specialize = {
        Keys.IntKey.class,
        Keys.FloatKey.class,
        Keys.LongKey.class,
        Keys.DoubleKey.class
      })
  static <K extends Keys.Key<K>> void mergePairs(
      K[] a,
      int[] aValues,
      K[] b,
      int[] bValues,
      K[] out,
      int[] outValues,
      int flip,
      MergePass pass) {
    int[] tileValues = Shared.dynamicInts(MergeTile.size());
    K[] tileKeys = Shared.dynamicLike(a);
    cutOrMerge(
        new Entries<>(a, aValues, 1),
        new Entries<>(b, bValues, 1),
        new Entries<>(out, outValues, 1),
        steps(pass, new Entries<>(tileKeys, tileValues, 1), flip));
  }

  private static <T> void cutOrMerge(
      Boxes.Cells<T> a, Boxes.Cells<T> b, Boxes.Cells<T> out, MergeSteps<T> steps) {
    if (steps.pass().step() == MergePass.Step.MERGE) {
      steps.merge(a, b, out);
    } else if (steps.pass().roundsLeft() > 0) {
      steps.cutRuns(a);
    } else {
      steps.cutArrays(new MergeTile.Run<>(a, 0, a.length()), new MergeTile.Run<>(b, 0, b.length()));
    }
  }
}
