package dev.cudakernel.suite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cudakernel.CudaKernel;
import dev.cudakernel.Long2;
import dev.cudakernel.Shared;
import dev.cudakernel.algorithms.MergePass;
import dev.cudakernel.algorithms.MergeSort;
import dev.cudakernel.algorithms.RadixSort;
import dev.cudakernel.algorithms.Sorted;
import dev.cudakernel.runtime.KernelFaultException;
import dev.cudakernel.runtime.Slice;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Merges, searches, and the sorts that merge: in segments, and by a comparator. */
class MergeTest extends OnAlgorithms {
  private static final int TILE = 4352;

  /** It is so large that a block has one warp, and few elements. */
  record Row(int key, int index, Long2 unused, Long2 alsoUnused, Long2 stillUnused) {}

  private static final int ROWS_IN_A_BLOCK = 544;

  @CudaKernel
  static void byKey(Row[] in, Row[] out, MergePass pass) {
    Row[] tile = Shared.dynamicLike(in);
    pass.sort(in, out, tile, Comparator.comparingInt(Row::key));
  }

  @CudaKernel
  static void byScore(int[] in, int[] out, float[] scores, MergePass pass) {
    int[] tile = Shared.dynamicInts();
    pass.sort(in, out, tile, (a, b) -> Float.compare(scores[b], scores[a]));
  }

  private static <T> List<T> sorted(List<T> all, int[] offsets, Comparator<T> order) {
    List<T> sorted = new ArrayList<>(all);
    for (int segment = 0; segment + 1 < offsets.length; segment++) {
      sorted.subList(offsets[segment], offsets[segment + 1]).sort(order);
    }
    return sorted;
  }

  @Test
  void recordsAreSortedStablyByAComparator() {
    Long2 zeros = new Long2(0, 0);
    for (int n : new int[] {0, 1, 2, ROWS_IN_A_BLOCK, 11 * ROWS_IN_A_BLOCK + 1}) {
      Row[] rows = new Row[n];
      Arrays.setAll(rows, i -> new Row(random.nextInt(500), i, zeros, zeros, zeros));
      for (int[] offsets : segmentations(n)) {
        Slice<Row[]> data = view(rows, 1);

        MergeSort.sortSegments(data, view(offsets, 0), first, MergeTestLauncher::byKey);

        assertHolds(data, sorted(List.of(rows), offsets, Comparator.comparingInt(Row::key)));
      }
    }
  }

  @Test
  void aComparatorMayReadOtherArrays() {
    for (int n : sizes(TILE)) {
      float[] scores = edgyFloats(n);
      Slice<float[]> onDevice = view(scores, 0);
      int[] indices = IntStream.range(0, n).toArray();
      Slice<int[]> order = view(indices, 1);

      MergeSort.sort(
          order,
          first,
          (config, in, out, pass) -> MergeTestLauncher.byScore(config, in, out, onDevice, pass));

      Comparator<Integer> byScore = (a, b) -> Float.compare(scores[b], scores[a]);
      assertHolds(order, sorted(listOf(indices), new int[] {0, n}, byScore));
    }
  }

  @Test
  void aFaultInAComparatorEndsTheSort() {
    Slice<int[]> order = view(IntStream.range(0, TILE + 9).toArray(), 0);
    Slice<float[]> tooFew = view(new float[TILE], 0);

    MergeSort.sort(
        order,
        first,
        (config, in, out, pass) -> MergeTestLauncher.byScore(config, in, out, tooFew, pass));

    assertThatThrownBy(first::synchronize).hasCauseInstanceOf(ArrayIndexOutOfBoundsException.class);
  }

  @CudaKernel
  static void byDifference(int[] in, int[] out, MergePass pass) {
    int[] tile = Shared.dynamicInts();
    pass.sort(in, out, tile, (a, b) -> a - b);
  }

  @ParameterizedTest
  @ValueSource(ints = {20, 40, 100, 1000, 2 * TILE})
  void aComparatorThatContradictsItselfLosesNoElementSilently(int n) {
    int[] all = random.ints(n).toArray();
    Slice<int[]> data = view(all, 0);

    MergeSort.sort(data, first, MergeTestLauncher::byDifference);

    try {
      first.synchronize();
      assertThat(data.toArray()).containsExactlyInAnyOrder(all);
    } catch (KernelFaultException fault) {
      assertThat(fault).hasMessageContaining("The comparator contradicts itself");
    }
  }

  @Test
  void intKeysAreSortedInSegmentsOfEveryShape() {
    for (int n : thorough ? sizes(TILE) : new int[] {0, 1, 257, 2 * TILE + 1}) {
      for (int[] offsets : segmentations(n)) {
        int[] keys = random.ints(n).toArray();
        Slice<int[]> data = view(keys, 1);

        RadixSort.INTS.sortSegments(data, view(offsets, 1), first);

        assertHolds(data, sorted(listOf(keys), offsets, Comparator.<Integer>naturalOrder()));
      }
    }
  }

  private <A, T extends Comparable<T>> void assertPairs(RadixSort<A> sort, A keys) {
    List<T> all = listOf(keys);
    int n = all.size();
    int[] offsets = {0, Math.min(n, 3), n / 2 + 2, n};
    int[] indices = IntStream.range(0, n).toArray();
    Comparator<Integer> order = Comparator.comparing(all::get);
    Slice<A> data = view(keys, 1);
    Slice<int[]> narrow = view(indices, 0);
    Slice<long[]> wide = view(IntStream.of(indices).mapToLong(i -> -i).toArray(), 1);

    sort.sortSegments(data, narrow, view(offsets, 0), first);
    sort.descending().sortSegments(view(keys, 0), wide, view(offsets, 0), first);

    assertHolds(data, sorted(all, offsets, Comparator.naturalOrder()));
    assertHolds(narrow, sorted(listOf(indices), offsets, order));
    assertHolds(
        wide,
        sorted(listOf(indices), offsets, order.reversed()).stream().map(i -> (long) -i).toList());
  }

  @Test
  void valuesFollowTheirKeysStablyInBothDirections() {
    int n = thorough ? 9 * TILE + 7 : 67;
    assertPairs(RadixSort.INTS, random.ints(Math.max(n, TILE + 9), -50, 50).toArray());
    assertPairs(RadixSort.LONGS, random.longs(n, -9, 9).map(x -> x << 37).toArray());
    assertPairs(RadixSort.FLOATS, edgyFloats(n));
    assertPairs(RadixSort.DOUBLES, edgyDoubles(n));
  }

  @Test
  void twoSlicesAreMerged() {
    for (int n : sizes(TILE)) {
      for (int ofA : new int[] {0, n / 3, n}) {
        int[] a = random.ints(ofA, -n, n + 1).sorted().toArray();
        int[] b = random.ints(n - ofA, -n, n + 1).sorted().toArray();
        Slice<int[]> out = like(a, n);

        Sorted.INTS.merge(view(a, 1), view(b, 2), out, first);

        assertHolds(
            out, IntStream.concat(IntStream.of(a), IntStream.of(b)).sorted().boxed().toList());
      }
    }
  }

  @Test
  void ofEqualKeysThoseOfTheFirstSliceComeFirst() {
    Slice<double[]> a = view(new double[] {Double.NaN, 1, 0d, -0d}, 1);
    Slice<double[]> b = view(new double[] {Double.longBitsToDouble(-7), 1, 0d}, 0);
    Slice<double[]> out = view(new double[7], 0);
    Slice<int[]> narrow = view(new int[7], 1);
    Slice<long[]> wide = view(new long[7], 1);
    Sorted<double[]> descending = Sorted.DOUBLES.descending();

    descending.merge(a, ints(0, 2, 4, 6), b, ints(1, 3, 5), out, narrow, first);
    descending.merge(
        a, view(new long[] {0, 2, 4, 6}, 0), b, view(new long[] {1, 3, 5}, 0), out, wide, first);

    assertHolds(out, List.of(Double.NaN, Double.NaN, 1d, 1d, 0d, 0d, -0d));
    assertThat(narrow.toArray()).containsExactly(0, 1, 2, 3, 4, 5, 6);
    assertThat(wide.toArray()).containsExactly(0, 1, 2, 3, 4, 5, 6);
  }

  @Test
  void unsortedInputsWriteNothingOutOfBounds() {
    int n = 3 * TILE;
    Slice<int[]> guarded = view(new int[2 * n + 2], 0);
    Slice<int[]> a = view(random.ints(n, 1, 99).toArray(), 0);
    Slice<int[]> b = view(random.ints(n, 1, 99).toArray(), 0);

    Sorted.INTS.merge(a, b, guarded.slice(1, 2 * n + 1), first);

    try {
      first.synchronize();
    } catch (KernelFaultException fault) {
      assertThat(fault).hasMessageContaining("are not in order");
    }
    assertThat(guarded.slice(0, 1).toArray()).containsOnly(0);
    assertThat(guarded.slice(2 * n + 1, 2 * n + 2).toArray()).containsOnly(0);
  }

  private <A, T extends Comparable<T>> void assertBounds(Sorted<A> search, A sorted, A keys) {
    List<T> all = listOf(sorted);
    List<T> wanted = listOf(keys);
    Slice<int[]> lower = view(new int[wanted.size()], 1);
    Slice<int[]> upper = view(new int[wanted.size()], 0);

    search.lowerBounds(view(sorted, 1), view(keys, 3), lower, first);
    search.upperBounds(view(sorted, 0), view(keys, 0), upper, first);

    assertHolds(lower, wanted.stream().map(key -> countBelow(all, key, 0)).toList());
    assertHolds(upper, wanted.stream().map(key -> countBelow(all, key, 1)).toList());
  }

  private static <T extends Comparable<T>> int countBelow(List<T> all, T key, int limit) {
    return (int) all.stream().filter(other -> other.compareTo(key) < limit).count();
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2, 500})
  void boundsCountTheKeysBefore(int n) {
    float[] floats = edgyFloats(n);
    double[] doubles = edgyDoubles(n);
    Arrays.sort(floats);
    Arrays.sort(doubles);

    assertBounds(
        Sorted.INTS,
        random.ints(n, -50, 50).sorted().toArray(),
        random.ints(99, -60, 60).toArray());
    assertBounds(Sorted.LONGS, random.longs(n).sorted().toArray(), random.longs(n).toArray());
    assertBounds(Sorted.FLOATS, floats, edgyFloats(99));
    assertBounds(Sorted.DOUBLES, doubles, edgyDoubles(99));
  }
}
