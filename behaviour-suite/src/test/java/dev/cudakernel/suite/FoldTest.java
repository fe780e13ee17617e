package dev.cudakernel.suite;

import static dev.cudakernel.Gpu.threadIdx;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.cudakernel.CudaKernel;
import dev.cudakernel.Local;
import dev.cudakernel.Shared;
import dev.cudakernel.algorithms.BlockFold;
import dev.cudakernel.algorithms.Fold;
import dev.cudakernel.algorithms.FoldKernel;
import dev.cudakernel.algorithms.FoldPass;
import dev.cudakernel.algorithms.RadixSort;
import dev.cudakernel.algorithms.WarpFold;
import dev.cudakernel.runtime.CudaGraph;
import dev.cudakernel.runtime.CudaStream;
import dev.cudakernel.runtime.Device;
import dev.cudakernel.runtime.Dim3;
import dev.cudakernel.runtime.LaunchConfig;
import dev.cudakernel.runtime.Slice;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FoldTest extends OnAlgorithms {
  /** The function x → scale × x + shift. Chaining two is associative, but their order matters. */
  record Affine(int scale, int shift, short hops) {
    static final Affine SAME = new Affine(1, 0, (short) 0);

    Affine then(Affine next) {
      return new Affine(
          scale * next.scale, shift * next.scale + next.shift, (short) (hops + next.hops));
    }
  }

  @CudaKernel(signature = FoldKernel.class, blockDim = FoldPass.THREADS)
  static void chain(Affine[] in, Affine[] partial, Affine[] out, FoldPass pass) {
    Affine[] scratch = Shared.like(in, FoldPass.SCRATCH);
    pass.run(in, partial, out, scratch, Affine.SAME, Affine::then);
  }

  private Affine[] functions(int length) {
    return Stream.generate(() -> new Affine(random.nextInt() | 1, random.nextInt(), (short) 1))
        .limit(length)
        .toArray(Affine[]::new);
  }

  @Test
  void aResultInsideTheInputIsRefused() {
    Slice<int[]> data = view(new int[] {5, 6, 7}, 1);

    assertThatThrownBy(() -> Fold.INT_SUM.reduce(data, data.slice(1, 2), first))
        .hasMessageContaining("'result' overlaps");
    assertThat(data.toArray()).containsExactly(5, 6, 7);
  }

  @Test
  void aUsersOperatorGetsItsOperandsInOrder() {
    Fold<Affine[]> fold = Fold.of(Affine[].class, new FoldTestLauncher.ChainFunction());
    for (int n : sizes(4096)) {
      Affine[] in = functions(n);
      Affine[] sums = Stream.concat(Stream.of(Affine.SAME), Stream.of(in)).toArray(Affine[]::new);
      Arrays.parallelPrefix(sums, Affine::then);
      Slice<Affine[]> data = view(in, 1);
      Slice<Affine[]> out = view(in, 0);
      Slice<Affine[]> total = view(functions(1), 0);

      fold.reduce(data, total, first);
      fold.inclusiveScan(data, out, first);
      fold.exclusiveScan(data, data, first);

      assertThat(total.toArray()).as("size %d", n).containsExactly(sums[n]);
      assertThat(Arrays.mismatch(out.toArray(), Arrays.copyOfRange(sums, 1, n + 1)))
          .as("size %d", n)
          .isEqualTo(-1);
      assertThat(Arrays.mismatch(data.toArray(), Arrays.copyOf(sums, n)))
          .as("size %d", n)
          .isEqualTo(-1);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 3})
  void intsAreSummedAndScanned(int offset) {
    for (int n : sizes(4096, 7936)) {
      int[] in = random.ints(n).toArray();
      int[] sums = IntStream.concat(IntStream.of(0), IntStream.of(in)).toArray();
      Arrays.parallelPrefix(sums, Integer::sum);
      Slice<int[]> data = view(in, offset);
      Slice<int[]> out = view(in, offset);
      Slice<int[]> total = ints(5);

      Fold.INT_SUM.reduce(data, total, first);
      Fold.INT_SUM.inclusiveScan(data, out, first);
      Fold.INT_SUM.exclusiveScan(data, data, first);

      assertThat(total.toArray()).containsExactly(sums[n]);
      assertThat(out.toArray()).isEqualTo(Arrays.copyOfRange(sums, 1, n + 1));
      assertThat(data.toArray()).isEqualTo(Arrays.copyOf(sums, n));
    }
  }

  private <A> void assertScans(Fold<A> fold, A in, A exclusive, A total) {
    Slice<A> data = view(in, 1);
    Slice<A> result = view(total, 0);
    fold.reduce(data.slice(0, 0), result, first);
    assertThat(java.lang.reflect.Array.get(result.toArray(), 0))
        .isEqualTo(java.lang.reflect.Array.get(exclusive, 0));
    fold.reduce(data, result, first);
    fold.exclusiveScan(data, data, first);
    assertThat(result.toArray()).isEqualTo(total);
    assertThat(data.toArray()).isEqualTo(exclusive);
  }

  @Test
  void everyBuiltInFoldHasJavasOperator() {
    float inf = Float.POSITIVE_INFINITY;
    float nan = Float.NaN;
    assertScans(Fold.INT_MIN, new int[] {4, -2}, new int[] {Integer.MAX_VALUE, 4}, new int[] {-2});
    assertScans(
        Fold.INT_MAX, new int[] {-4, -2}, new int[] {Integer.MIN_VALUE, -4}, new int[] {-2});
    assertScans(
        Fold.LONG_SUM,
        new long[] {1L << 40, 3},
        new long[] {0, 1L << 40},
        new long[] {(1L << 40) + 3});
    assertScans(Fold.LONG_MIN, new long[] {4, -2}, new long[] {Long.MAX_VALUE, 4}, new long[] {-2});
    assertScans(
        Fold.LONG_MAX, new long[] {-4, -2}, new long[] {Long.MIN_VALUE, -4}, new long[] {-2});
    assertScans(Fold.FLOAT_SUM, new float[] {1.5f, 2}, new float[] {0, 1.5f}, new float[] {3.5f});
    assertScans(Fold.FLOAT_MIN, new float[] {0f, -0f}, new float[] {inf, 0f}, new float[] {-0f});
    assertScans(
        Fold.FLOAT_MAX, new float[] {1, nan, 2}, new float[] {-inf, 1, nan}, new float[] {nan});
    assertScans(Fold.DOUBLE_SUM, new double[] {1.5, 2}, new double[] {0, 1.5}, new double[] {3.5});
    assertScans(
        Fold.DOUBLE_MIN, new double[] {1, nan, 0}, new double[] {inf, 1, nan}, new double[] {nan});
    assertScans(
        Fold.DOUBLE_MAX, new double[] {-0d, 0d}, new double[] {-inf, -0d}, new double[] {0d});
  }

  @Test
  void floatsGiveTheSameBitsOnEveryRunAndDevice() {
    float[] in = floats(9001);
    List<float[]> results = new ArrayList<>();
    for (CudaStream stream : List.of(first, second, Device.cpu().defaultStream())) {
      float[] out = new float[in.length + 1];
      Fold.FLOAT_SUM.inclusiveScan(Slice.onHost(in), Slice.onHost(out).slice(0, in.length), stream);
      Fold.FLOAT_SUM.reduce(
          Slice.onHost(in), Slice.onHost(out).slice(in.length, out.length), stream);
      results.add(out);
    }

    assertThat(results).allSatisfy(out -> assertThat(out).isEqualTo(results.get(0)));
    assertThat((double) results.get(0)[in.length])
        .isCloseTo(
            IntStream.range(0, in.length).mapToDouble(i -> in[i]).sum(),
            org.assertj.core.data.Offset.offset(1e-3));
  }

  @Test
  void aLongInputTakesManyGroupsOfBlocks() {
    assumeTrue(thorough, "too slow on the CPU device, or under a sanitizer");
    int n = 50_000_017;
    Slice<long[]> data = own(device.allocate(long[].class, n));
    data.fill(3L);

    Fold.LONG_SUM.inclusiveScan(data, data, first);

    assertThat(
            Arrays.mismatch(data.toArray(), LongStream.rangeClosed(1, n).map(i -> 3 * i).toArray()))
        .isEqualTo(-1);
  }

  @Test
  void theAlgorithmsWorkInAGraph() {
    Slice<int[]> data = view(new int[300], 0);
    Slice<int[]> total = ints(0);
    CudaGraph graph =
        own(
            first.capture(
                () -> {
                  RadixSort.INTS.sort(data, first);
                  Fold.INT_SUM.inclusiveScan(data, data, first);
                  Fold.INT_MAX.reduce(data, total, first);
                }));
    for (int round = 0; round < 3; round++) {
      int[] in = random.ints(300, 0, 1000).toArray();
      data.copyFrom(in);

      graph.launch(second);

      Arrays.sort(in);
      Arrays.parallelPrefix(in, Integer::sum);
      assertThat(data.toArray()).isEqualTo(in);
      assertThat(total.toArray()).containsExactly(in[299]);
    }
  }

  @CudaKernel(blockDim = {16, 6})
  static void inBlock(Affine[] in, Affine[] out, float[] floats, long[] longs) {
    Affine[] scratch = Shared.like(in, 3);
    float[] ofFloats = Shared.floats(3);
    int t = threadIdx.y() * 16 + threadIdx.x();
    out[t] = BlockFold.exclusiveScan(in[t], Affine.SAME, scratch, Affine::then);
    out[96 + t] = BlockFold.reduce(in[t], scratch, (a, b) -> a.then(b));
    out[192 + t] = WarpFold.exclusiveScan(in[t], Affine.SAME, Affine::then);
    floats[t] = BlockFold.inclusiveScanFloat(t, ofFloats, (a, b) -> a + b);
    longs[t] = WarpFold.reduceLong(1L << (t % 64), (a, b) -> a | b);
  }

  @Test
  void warpsAndBlocksFoldWithALambda() {
    Affine[] in = functions(96);
    Affine[] out = new Affine[288];
    float[] floats = new float[96];
    long[] longs = new long[96];

    FoldTestLauncher.inBlock(LaunchConfig.of(Dim3.of(1), Dim3.of(16, 6)), in, out, floats, longs);

    for (int t = 0; t < 96; t++) {
      assertThat(out[t]).isEqualTo(Arrays.stream(in, 0, t).reduce(Affine.SAME, Affine::then));
      assertThat(out[96 + t]).isEqualTo(Stream.of(in).reduce(Affine.SAME, Affine::then));
      assertThat(out[192 + t])
          .isEqualTo(Arrays.stream(in, t / 32 * 32, t).reduce(Affine.SAME, Affine::then));
      assertThat(floats[t]).isEqualTo(t * (t + 1) / 2f);
      assertThat(longs[t]).isEqualTo(0xFFFFFFFFL << (t / 32 * 32));
    }
  }

  @CudaKernel(blockDim = 64)
  static void withoutAll(int[] out, int threads) {
    int[] scratch = Shared.ints(2);
    int t = threadIdx.x();
    if (t >= threads) {
      return;
    }
    out[t] = BlockFold.reduceInt(t, scratch, Integer::sum);
  }

  @ParameterizedTest
  @CsvSource({"32, All threads of a block", "40, All 32 lanes of a warp"})
  void aFoldThatSomeThreadsMissFailsAnAssertion(int threads, String message) {
    assertThatThrownBy(
            () -> FoldTestLauncher.withoutAll(LaunchConfig.of(1, 64), new int[64], threads))
        .hasCauseInstanceOf(AssertionError.class)
        .hasMessageContaining(message);
  }

  @CudaKernel(blockDim = 64)
  static void withOwnScratch(int[] out, Affine[] maps, int way) {
    int t = threadIdx.x();
    int[] ints = new int[2];
    Affine[] records = Local.like(maps, FoldPass.SCRATCH);
    switch (way) {
      case 0 -> out[t] = BlockFold.reduceInt(t, ints, Integer::sum);
      case 1 -> out[t] = BlockFold.reduceInt(t, out, Integer::sum);
      case 2 -> maps[t] = BlockFold.reduce(Affine.SAME, records, Affine::then);
      default ->
          new FoldPass(FoldPass.Kind.INCLUSIVE, 1, false)
              .run(maps, maps, maps, records, Affine.SAME, Affine::then);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2, 3})
  void scratchThatIsNotSharedIsAFault(int way) {
    Affine[] maps = new Affine[64];
    Arrays.fill(maps, Affine.SAME);

    assertThatThrownBy(
            () -> FoldTestLauncher.withOwnScratch(LaunchConfig.of(1, 64), new int[64], maps, way))
        .hasCauseInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("must be shared");
  }

  @CudaKernel(blockDim = 64)
  static void withOtherSharedScratch(long[] out) {
    int[][] rows = Shared.ints(2, 2);
    long[] dynamic = Shared.dynamicLongs(2);
    int t = threadIdx.x();
    Shared.require(rows);
    out[t] =
        BlockFold.reduceInt(t, rows[1], Integer::sum) + BlockFold.reduceLong(1, dynamic, Long::sum);
  }

  @Test
  void scratchMayBeARowOrDynamic() {
    long[] out = new long[64];

    FoldTestLauncher.withOtherSharedScratch(
        LaunchConfig.builder().blockDim(64).dynamicSharedBytes(16).build(), out);

    assertThat(out).containsOnly(63 * 64 / 2 + 64);
  }

  @Test
  void aFoldKernelIsRefusedForSegments() {
    Fold<Affine[]> fold = Fold.of(Affine[].class, new FoldTestLauncher.ChainFunction());
    Slice<Affine[]> data = view(functions(2), 0);

    assertThatThrownBy(() -> fold.inclusiveScanSegments(data, ints(0, 2), data, first))
        .hasMessageContaining("Give its kernel the signature ScanKernel");
  }

  @Test
  void aWrongLengthIsRefusedByName() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Fold.INT_SUM.inclusiveScan(ints(1, 2), ints(1), first))
        .withMessageContaining("'out' has 1 elements, but needs 2");
  }
}
