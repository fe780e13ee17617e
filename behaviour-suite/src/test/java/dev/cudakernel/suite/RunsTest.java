package dev.cudakernel.suite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cudakernel.algorithms.Fold;
import dev.cudakernel.algorithms.RadixSort;
import dev.cudakernel.algorithms.Runs;
import dev.cudakernel.runtime.CudaGraph;
import dev.cudakernel.runtime.Slice;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class RunsTest extends OnAlgorithms {
  @Test
  void runsOfEveryShapeAreFoundAndFolded() {
    for (int n : sizes(8192)) {
      for (int longest : new int[] {1, 20, 20_000}) {
        assertRuns(n, longest);
      }
    }
  }

  private void assertRuns(int n, int longest) {
    int[] keys = new int[n];
    int[] values = random.ints(n).toArray();
    List<Integer> unique = new ArrayList<>();
    List<Integer> lengths = new ArrayList<>();
    List<Integer> sums = new ArrayList<>();
    List<Integer> before = new ArrayList<>();
    for (int i = 0; i < n; ) {
      int end = Math.min(n, i + 1 + random.nextInt(longest));
      int sum = 0;
      lengths.add(end - i);
      unique.add(unique.size() % 3);
      for (; i < end; i++) {
        keys[i] = unique.get(unique.size() - 1);
        before.add(sum);
        sum += values[i];
      }
      sums.add(sum);
    }
    Slice<int[]> in = view(keys, 1);
    Slice<int[]> data = view(values, 2);
    Slice<int[]> firsts = like(keys, unique.size());
    Slice<int[]> out = like(keys, unique.size());
    Slice<int[]> count = ints(-1);

    Runs.INTS.lengths(in, firsts, out, count, first);
    assertHolds(firsts, unique);
    assertHolds(out, lengths);
    assertThat(count.toArray()).containsExactly(unique.size());

    Runs.INTS.reduceByKey(in, data, Fold.INT_SUM, firsts, out, count, first);
    Runs.INTS.exclusiveScanByKey(in, data, Fold.INT_SUM, data, first);
    assertHolds(out, sums);
    assertHolds(data, before);
  }

  @Test
  void allNansAreOneKeyAndTheZerosAreTwo() {
    float[] floats = {-0f, 0f, 0f, Float.NaN, Float.intBitsToFloat(-7)};
    double[] doubles = {-0d, 0d, 0d, Double.NaN, Double.longBitsToDouble(-7)};
    Slice<float[]> unique = view(new float[] {9, 9, 9, 9}, 0);
    Slice<long[]> sums = view(new long[] {1, 2, 3, 4, 5}, 0);
    Slice<int[]> count = ints(0);

    Runs.FLOATS.unique(view(floats, 0), unique, count, first);
    Runs.DOUBLES.inclusiveScanByKey(view(doubles, 1), sums, Fold.LONG_SUM, sums, first);

    assertHolds(unique, List.of(-0f, 0f, Float.NaN, 9f));
    assertThat(count.toArray()).containsExactly(3);
    assertThat(sums.toArray()).containsExactly(1, 2, 5, 4, 9);
  }

  @Test
  void tooManyRunsAreAFaultThatCountsThem() {
    Slice<long[]> keys = view(new long[] {1, 1L << 32, 1, 1, 2}, 0);
    Slice<long[]> unique = view(new long[] {9, 9, 9, 9}, 0);
    Slice<int[]> sums = ints(9, 9, 9, 9);

    Runs.LONGS.reduceByKey(
        keys,
        ints(1, 2, 3, 4, 5),
        Fold.INT_SUM,
        unique.slice(0, 2),
        sums.slice(0, 2),
        ints(0),
        first);

    assertThatThrownBy(first::synchronize)
        .hasMessageContaining("There are 4 runs, but the outputs have room for 2");
    assertThat(unique.slice(2, 4).toArray()).containsOnly(9);
    assertThat(sums.slice(2, 4).toArray()).containsOnly(9);
  }

  @Test
  void aGroupByWorksInAGraph() {
    Slice<int[]> keys = ints(0, 0, 0, 0);
    Slice<float[]> values = view(new float[4], 0);
    Slice<int[]> unique = ints(0, 0, 0);
    Slice<float[]> sums = view(new float[3], 0);
    Slice<int[]> count = ints(0);
    CudaGraph graph =
        own(
            first.capture(
                () -> {
                  RadixSort.INTS.sort(keys, values, first);
                  Runs.INTS.reduceByKey(keys, values, Fold.FLOAT_SUM, unique, sums, count, first);
                }));
    for (int other : new int[] {7, 5}) {
      keys.copyFrom(new int[] {other, 3, 7, 3});
      values.copyFrom(new float[] {1, 2, 4, 8});

      graph.launch(second);

      assertThat(count.toArray()).containsExactly(other == 7 ? 2 : 3);
      assertThat(sums.toArray()).startsWith(10, other == 7 ? 5 : 1);
    }
  }
}
