package dev.cudakernel.suite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cudakernel.CudaKernel;
import dev.cudakernel.Long2;
import dev.cudakernel.Shared;
import dev.cudakernel.algorithms.Fold;
import dev.cudakernel.algorithms.RadixSort;
import dev.cudakernel.algorithms.ScanKernel;
import dev.cudakernel.algorithms.ScanPass;
import dev.cudakernel.runtime.CudaGraph;
import dev.cudakernel.runtime.CudaStream;
import dev.cudakernel.runtime.Device;
import dev.cudakernel.runtime.KernelFaultException;
import dev.cudakernel.runtime.Slice;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SegmentFoldTest extends OnAlgorithms {
  /** Its operands cannot be swapped. It is so large that a block has one warp, and few elements. */
  record Text(long hash, long power, Long2 unused, Long2 alsoUnused, Long2 stillUnused) {
    static Text of(long hash, long power) {
      Long2 zeros = new Long2(0, 0);
      return new Text(hash, power, zeros, zeros, zeros);
    }

    Text then(Text later) {
      return of(hash * later.power + later.hash, power * later.power);
    }
  }

  private static final Text EMPTY = Text.of(0, 1);
  private static final int TEXTS_IN_A_BLOCK = 480;
  private static final int INTS_IN_A_BLOCK = 7936;

  @CudaKernel(signature = ScanKernel.class)
  static void join(Text[] in, Text[] totals, Text[] out, Text identity, ScanPass pass) {
    Text[] tile = Shared.dynamicLike(in);
    pass.run(in, totals, out, identity, tile, Text::then);
  }

  private static final Fold<Text[]> JOIN =
      Fold.of(Text[].class, EMPTY, new SegmentFoldTestLauncher.JoinFunction());

  private Text[] texts(int length) {
    return Stream.generate(() -> Text.of(random.nextLong(), 31)).limit(length).toArray(Text[]::new);
  }

  private <A, T> void assertFolds(
      Fold<A> fold, A in, int[] offsets, T identity, BinaryOperator<T> operator) {
    List<T> inclusive = listOf(in);
    List<T> exclusive = listOf(in);
    List<T> totals = new ArrayList<>();
    for (int segment = 0; segment + 1 < offsets.length; segment++) {
      T sum = identity;
      for (int i = offsets[segment]; i < offsets[segment + 1]; i++) {
        exclusive.set(i, sum);
        sum = operator.apply(sum, inclusive.get(i));
        inclusive.set(i, sum);
      }
      totals.add(sum);
    }
    Slice<A> data = view(in, 1);
    Slice<A> out = view(in, 0);
    Slice<A> results = like(in, totals.size());
    Slice<int[]> segments = view(offsets, 3);

    fold.reduceSegments(data, segments, results, first);
    fold.inclusiveScanSegments(data, segments, out, first);
    fold.exclusiveScanSegments(data, segments, data, first);

    assertHolds(results, totals);
    assertHolds(out, inclusive);
    assertHolds(data, exclusive);
  }

  @Test
  void intsAreFoldedInSegmentsOfEveryShape() {
    for (int n : sizes(INTS_IN_A_BLOCK)) {
      for (int[] offsets : segmentations(n)) {
        assertFolds(Fold.INT_SUM, random.ints(n).toArray(), offsets, 0, Integer::sum);
      }
    }
  }

  @Test
  void aUsersOperatorGetsItsOperandsInOrder() {
    // Blocks look back in groups, of 31 for these records.
    for (int n : new int[] {0, 1, TEXTS_IN_A_BLOCK - 1, 63 * TEXTS_IN_A_BLOCK + 5}) {
      for (int[] offsets : segmentations(n)) {
        assertFolds(JOIN, texts(n), offsets, EMPTY, Text::then);
      }
    }
  }

  @Test
  void aUsersFoldAlsoTakesAWholeSlice() {
    for (int n : new int[] {0, 1, TEXTS_IN_A_BLOCK, 63 * TEXTS_IN_A_BLOCK + 5}) {
      Text[] sums = texts(n);
      Slice<Text[]> data = view(sums, 1);
      Slice<Text[]> total = view(texts(1), 0);

      JOIN.reduce(data, total, first);
      JOIN.inclusiveScan(data, data, first);

      Arrays.parallelPrefix(sums, Text::then);
      assertHolds(total, List.of(n == 0 ? EMPTY : sums[n - 1]));
      assertHolds(data, List.of(sums));
    }
  }

  @Test
  void manyEmptySegmentsGiveTheIdentity() {
    int[] offsets = IntStream.range(0, 3 * INTS_IN_A_BLOCK).map(i -> i / 9001 * 20).toArray();

    assertFolds(Fold.LONG_MAX, random.longs(50).toArray(), offsets, Long.MIN_VALUE, Math::max);
  }

  record Exact(int value) {}

  @CudaKernel(signature = ScanKernel.class)
  static void addExact(Exact[] in, Exact[] totals, Exact[] out, Exact identity, ScanPass pass) {
    Exact[] tile = Shared.dynamicLike(in);
    pass.run(in, totals, out, identity, tile, (a, b) -> new Exact(Math.addExact(a.value, b.value)));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 100, 500, 5000})
  void anOperatorNeverGetsOperandsOfTwoSegments(int length) {
    Exact zero = new Exact(0);
    Exact[] in = new Exact[4 * length];
    Arrays.fill(in, new Exact(1_500_000_000 / length));

    assertFolds(
        Fold.of(Exact[].class, zero, new SegmentFoldTestLauncher.AddExactFunction()),
        in,
        IntStream.rangeClosed(0, 4).map(i -> i * length).toArray(),
        zero,
        (a, b) -> new Exact(a.value + b.value));
  }

  @Test
  void aNanStaysInItsSegment() {
    float[] floats = {1, Float.NaN, 2, -0f, 0f, 3};
    double[] doubles = {1, Double.NaN, 2, -0d, 0d, 3};
    int[] offsets = {0, 3, 3, 4, 6};

    assertFolds(Fold.FLOAT_MIN, floats, offsets, Float.POSITIVE_INFINITY, Math::min);
    assertFolds(Fold.FLOAT_SUM, floats, offsets, 0f, Float::sum);
    assertFolds(Fold.DOUBLE_MAX, doubles, offsets, Double.NEGATIVE_INFINITY, Math::max);
  }

  @Test
  void floatsGiveTheSameBitsOnEveryRunAndDevice() {
    // On a GPU, the blocks are enough for several groups of the look-back.
    float[] in = floats(thorough ? 600 * INTS_IN_A_BLOCK : 20_000);
    int[] offsets = {0, 5, in.length / 7, in.length};
    List<float[]> results = new ArrayList<>();
    for (CudaStream stream : List.of(first, second, Device.cpu().defaultStream())) {
      float[] out = new float[in.length];
      Fold.FLOAT_SUM.inclusiveScanSegments(
          Slice.onHost(in), Slice.onHost(offsets), Slice.onHost(out), stream);
      results.add(out);
    }

    assertThat(results)
        .allSatisfy(out -> assertThat(Arrays.mismatch(out, results.get(0))).isEqualTo(-1));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "0 3 2 4; offsets[2] is 2, but must not be less",
        "0 1 2 5; offsets[3] is 5, but must be from 0",
        "-1 1 2 4; offsets[0] is -1, but must be from 0"
      })
  void aBadOffsetIsAFaultThatNamesItsPosition(String values, String message) {
    Slice<int[]> offsets = ints(Stream.of(values.split(" ")).mapToInt(Integer::parseInt).toArray());
    Slice<int[]> guarded = ints(9, 9, 9, 9, 9, 9, 9, 9);
    Slice<int[]> data = guarded.slice(2, 6);
    List<Runnable> calls =
        List.of(
            () -> Fold.INT_SUM.reduceSegments(ints(1, 2, 3, 4), offsets, data.slice(0, 3), first),
            () -> Fold.INT_SUM.inclusiveScanSegments(data, offsets, data, first),
            () -> RadixSort.INTS.sortSegments(data, offsets, first));
    for (Runnable call : calls) {
      data.fill(1);

      call.run();

      assertThatThrownBy(first::synchronize)
          .isInstanceOf(KernelFaultException.class)
          .hasMessageContaining(message);
      assertThatThrownBy(data::toArray).hasMessageContaining(message);
      assertThat(guarded.slice(0, 2).toArray()).containsOnly(9);
      assertThat(guarded.slice(6, 8).toArray()).containsOnly(9);
    }
  }

  @Test
  void whatTheHostCanSeeIsRefusedAtOnce() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Fold.INT_SUM.reduceSegments(ints(1), ints(), ints(), first))
        .withMessageContaining("'offsets' is empty");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Fold.INT_SUM.reduceSegments(ints(1), ints(0, 1), ints(0, 0), first))
        .withMessageContaining("'out' has 2 elements, but needs 1");
  }

  @Test
  void segmentsWorkInAGraph() {
    Slice<int[]> data = ints(5, 3, 4, 2, 1);
    Slice<int[]> offsets = ints(0, 0, 0);
    Slice<int[]> sums = ints(0, 0);
    CudaGraph graph =
        own(
            first.capture(
                () -> {
                  RadixSort.INTS.sortSegments(data, offsets, first);
                  Fold.INT_SUM.reduceSegments(data, offsets, sums, first);
                }));

    offsets.copyFrom(new int[] {0, 2, 5});
    graph.launch(second);
    assertThat(data.toArray()).containsExactly(3, 5, 1, 2, 4);
    assertThat(sums.toArray()).containsExactly(8, 7);

    offsets.copyFrom(new int[] {0, 4, 5});
    graph.launch(second);
    assertThat(data.toArray()).containsExactly(1, 2, 3, 5, 4);
    assertThat(sums.toArray()).containsExactly(11, 4);
  }

  @Test
  void aGraphWorksAgainOnceItsBadOffsetsAreMended() {
    Slice<int[]> data = ints(1, 2, 3);
    Slice<int[]> offsets = ints(0, 2, 1);
    Slice<int[]> sums = ints(0, 0);
    CudaGraph graph =
        own(
            first.capture(
                () -> {
                  Fold.INT_SUM.reduceSegments(data, offsets, sums, first);
                  RadixSort.INTS.sort(sums, first);
                }));
    graph.launch(first);
    assertThatThrownBy(first::synchronize).hasMessageContaining("offsets[2] is 1");

    offsets.copyFrom(new int[] {0, 2, 2});
    sums.fill(-1);
    graph.launch(first);

    assertThat(sums.toArray()).containsExactly(0, 3);
  }
}
