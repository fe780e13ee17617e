package dev.cudakernel.suite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.cudakernel.runtime.CudaGraph;
import dev.cudakernel.runtime.DeviceSlice;
import dev.cudakernel.runtime.KernelFaultException;
import dev.cudakernel.runtime.Range;
import dev.cudakernel.runtime.Slice;
import dev.cudakernel.suite.Reducing.Affine;
import dev.cudakernel.suite.Reducing.Best;
import dev.cudakernel.suite.Reducing.Divisor;
import dev.cudakernel.suite.Reducing.Residue;
import dev.cudakernel.suite.Reducing.Stretch;
import java.util.Arrays;
import java.util.Random;
import java.util.function.BinaryOperator;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Index kernels that return a value. */
public class ReducingKernelTest extends OnDevice {
  private final Random random = new Random(19);

  /** Around what a warp, a block and several blocks take. */
  static IntStream sizes() {
    return IntStream.of(1, 2, 3, 31, 33, 128, 511, 512, 513, 1025, 4095, 4096, 4097, 16385, 50_001);
  }

  /** The order that {@code Reduce} promises, told from the root down. */
  private static <T> T tree(int from, int to, IntFunction<T> leaf, BinaryOperator<T> join) {
    if (to - from == 1) {
      return leaf.apply(from);
    }
    int middle = from + Integer.highestOneBit(to - from - 1);
    return join.apply(tree(from, middle, leaf, join), tree(middle, to, leaf, join));
  }

  private static float treeSum(float[] in, int from, int to) {
    return tree(from, to, i -> in[i], Float::sum);
  }

  /** Of many magnitudes, so that any other order of additions rounds differently. */
  private float[] floats(int length) {
    float[] values = new float[length];
    for (int i = 0; i < length; i++) {
      values[i] = Math.scalb(random.nextFloat() - 0.5f, random.nextInt(8));
    }
    return values;
  }

  private boolean isChecking() {
    return device.toString().startsWith("cpu-check");
  }

  private static long dot(int[] a, int[] b) {
    return IntStream.range(0, a.length).mapToLong(i -> Reducing.dot(i, a, b)).sum();
  }

  @ParameterizedTest
  @MethodSource("sizes")
  void integersGiveWhatALoopGives(int n) {
    int[] a = random.ints(n).toArray();
    int[] b = random.ints(n).toArray();
    byte[] bytes = new byte[n];
    random.nextBytes(bytes);
    Range range = Range.of(n);
    assertThat(ReducingLauncher.dot(range, a, b)).isEqualTo(dot(a, b));
    assertThat(ReducingLauncher.dot(range.on(first), ints(a), ints(b))).isEqualTo(dot(a, b));
    assertThat(ReducingLauncher.least(range, bytes))
        .isEqualTo(IntStream.range(0, n).map(i -> bytes[i]).min().orElseThrow());
    assertThat(ReducingLauncher.steepest(range, a))
        .isEqualTo(IntStream.range(0, n).map(i -> Reducing.steepest(i, a)).max().orElseThrow());
    assertThat(ReducingLauncher.bits(range))
        .isEqualTo(IntStream.range(0, n).mapToLong(Reducing::bits).reduce(0, (x, y) -> x | y));
    int largest = IntStream.of(a).max().orElseThrow();
    assertThat(ReducingLauncher.allBelow(range, a, largest)).isFalse();
    assertThat(ReducingLauncher.allBelow(range, a, largest + 1)).isTrue();
  }

  @ParameterizedTest
  @MethodSource("sizes")
  void floatsHaveTheBitsOfOneTreeHoweverTheyAreAligned(int n) {
    float[] in = floats(n + 4);
    DeviceSlice<float[]> all = own(device.copyOf(in));
    for (int shift : new int[] {0, 1, 4}) {
      assertThat(ReducingLauncher.sum(Range.of(n), all.slice(shift, shift + n)))
          .isEqualTo(treeSum(in, shift, shift + n));
    }
    double[] doubles = random.doubles(100).toArray();
    int[] at = random.ints(n, 0, doubles.length).toArray();
    assertThat(ReducingLauncher.gather(Range.of(n), doubles, at))
        .isEqualTo(tree(0, n, i -> doubles[at[i]], Double::sum));
  }

  @ParameterizedTest
  @MethodSource("sizes")
  void recordsAreCombinedInTheOrderOfTheirIndices(int n) {
    float[] in = new float[n];
    int best = 0;
    for (int i = 0; i < n; i++) {
      in[i] = random.nextInt(1 + n / 4);
      best = in[i] > in[best] ? i : best;
    }
    assertThat(ReducingLauncher.argmax(Range.of(n), in)).isEqualTo(new Best(in[best], best));
    assertThat(ReducingLauncher.stretch(Range.of(n), -1))
        .isEqualTo(tree(0, n, i -> Reducing.stretch(i, -1), Stretch::combine));
  }

  @ParameterizedTest
  @CsvSource({"1,1,1", "3,5000,1", "1,7,900", "4,33,40", "37,11,13", "1024,5,3", "1301,7,2"})
  void aRangeOfSeveralDimensionsIsTakenRowByRow(int width, int height, int depth) {
    int n = width * height * depth;
    int[] in = random.ints(n).toArray();
    IntFunction<Affine> leaf =
        i -> Reducing.compose(i % width, i / width % height, i / width / height, in, width, height);
    assertThat(ReducingLauncher.compose(Range.of(width, height, depth), in, width, height))
        .isEqualTo(IntStream.range(0, n).mapToObj(leaf).reduce(Affine::combine).orElseThrow());
    float[] flat = floats(n);
    Slice<float[][]> rows = own(device.copyOf(flat)).reshape(float[][].class, n / width, width);
    assertThat(ReducingLauncher.sumOfRows(Range.of(width, n / width), rows))
        .isEqualTo(treeSum(flat, 0, n));
  }

  /** On a GPU, a block then takes four steps, and the last one three. */
  @Test
  void aBlockMayTakeSeveralSteps() {
    assumeTrue(!isChecking(), "too slow on the checking device");
    int n = (1 << 22) + 700;
    assertThat(ReducingLauncher.stretch(Range.of(n), -1))
        .isEqualTo(tree(0, n, i -> Reducing.stretch(i, -1), Stretch::combine));
  }

  @Test
  void aLargeRangeOfVectorsKeepsItsBits() {
    assumeTrue(device.isGpu() && System.getenv("MOCK_DRIVER_KERNELS") == null, "needs a real GPU");
    float[] in = floats((1 << 26) + 9001);
    DeviceSlice<float[]> all = own(device.copyOf(in));
    for (int from = 0; from < 2; from++) {
      assertThat(ReducingLauncher.sum(Range.of(in.length - from), all.slice(from, in.length)))
          .isEqualTo(treeSum(in, from, in.length));
    }
  }

  @Test
  void floatsFollowJavasRulesForNanAndZero() {
    float[] in = new float[5000];
    Range range = Range.of(in.length);
    in[1234] = -0f;
    assertThat(Float.valueOf(ReducingLauncher.min(range, in))).isEqualTo(Float.valueOf(-0f));
    Arrays.fill(in, -0f);
    assertThat(Float.valueOf(ReducingLauncher.sum(range, in))).isEqualTo(Float.valueOf(0f));
    in[4999] = 0f;
    assertThat(Double.valueOf(ReducingLauncher.max(range, in))).isEqualTo(Double.valueOf(0));
    in[77] = Float.NaN;
    assertThat(ReducingLauncher.min(range, in)).isNaN();
    assertThat(ReducingLauncher.max(range, in)).isNaN();
    assertThat(ReducingLauncher.sum(range, in)).isNaN();
  }

  @Test
  void anEmptyRangeGivesTheIdentity() {
    Range none = Range.of(0);
    assertThat(ReducingLauncher.sumOfRows(Range.of(3, 0), new float[1][3])).isZero();
    assertThat(ReducingLauncher.min(none, new float[0])).isEqualTo(Float.POSITIVE_INFINITY);
    assertThat(ReducingLauncher.max(none, new float[0])).isEqualTo(Double.NEGATIVE_INFINITY);
    assertThat(ReducingLauncher.least(none, new byte[0])).isEqualTo(Long.MAX_VALUE);
    assertThat(ReducingLauncher.allBelow(none, new int[0], 0)).isTrue();
    assertThat(ReducingLauncher.bits(none)).isZero();
    DeviceSlice<int[]> result = ints(7);
    ReducingLauncher.steepestInto(none.on(first), ints(), result);
    assertThat(result.toArray()).containsExactly(Integer.MIN_VALUE);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> ReducingLauncher.argmax(none, new float[0]))
        .withMessageContaining("empty range");
  }

  @Test
  void theKernelMayWriteAnArrayThatIsAlsoItsInput() {
    int[] in = random.ints(9000).toArray();
    int sum = IntStream.of(in).sum();
    DeviceSlice<int[]> out = ints(in);
    assertThat(ReducingLauncher.addAndSum(Range.of(9000), ints(in), out)).isEqualTo(2 * sum);
    assertThat(ReducingLauncher.addAndSum(Range.of(9000), out, out)).isEqualTo(4 * sum);
    assertThat(out.toArray()).isEqualTo(IntStream.of(in).map(value -> 4 * value).toArray());
  }

  @Test
  void itTakesRecordsOfArraysAndConstants() {
    Reducing.Weighted in = new Reducing.Weighted(5, random.ints(5000).toArray());
    assertThat(ReducingLauncher.parity(Range.of(5000), in, 3))
        .isEqualTo(
            IntStream.range(0, 5000)
                .map(i -> Reducing.parity(i, in, 3))
                .reduce(0, (a, b) -> a ^ b));
  }

  @Test
  void aGenericKernelTakesItsResultAmongItsArguments() {
    Affine[] in = new Affine[5000];
    Arrays.setAll(in, i -> new Affine(random.nextInt() | 1, i));
    DeviceSlice<Affine[]> result = own(device.allocate(Affine[].class, 1));
    ReducingLauncher.FoldFunction.AFFINE.launch(
        Range.of(in.length), new ReducingLauncher.FoldArguments<>(own(device.copyOf(in)), result));
    assertThat(result.toArray())
        .containsExactly(Arrays.stream(in).reduce(Affine::combine).orElseThrow());
  }

  @Test
  void combineReadsStaticFieldsAtEachLaunch() {
    assumeTrue(!isChecking(), "its copy of the class has fields of its own");
    try {
      for (int modulus : new int[] {1009, 601}) {
        Reducing.modulus = modulus;
        Reducing.bias = 2;
        assertThat(ReducingLauncher.residue(Range.of(5000), -1))
            .isEqualTo(tree(0, 5000, i -> Reducing.residue(i, -1), Residue::combine));
      }
    } finally {
      Reducing.modulus = 1009;
      Reducing.bias = 0;
    }
  }

  @Test
  void aGraphReducesAnewAtEachReplay() {
    int n = 20_000;
    DeviceSlice<int[]> a = ints(new int[n]);
    DeviceSlice<long[]> results = own(device.copyOf(new long[] {1, 2, 3}));
    CudaGraph graph =
        own(
            first.capture(
                () -> {
                  ReducingLauncher.dotInto(Range.of(n).on(first), a, a, results.slice(0, 1));
                  ReducingLauncher.dotInto(Range.of(n / 2).on(first), a, a, results.slice(1, 2));
                  ReducingLauncher.dotInto(Range.of(0).on(first), a, a, results.slice(2, 3));
                }));
    for (int replay = 0; replay < 2; replay++) {
      int[] in = random.ints(n).toArray();
      int[] half = Arrays.copyOf(in, n / 2);
      a.copyFrom(Slice.onHost(in));
      graph.launch(second);
      assertThat(results.toArray()).containsExactly(dot(in, in), dot(half, half), 0);
    }
    assertThatIllegalStateException()
        .isThrownBy(() -> first.capture(() -> ReducingLauncher.dot(Range.of(n).on(first), a, a)))
        .withMessageContaining("Into");
  }

  @Test
  void theResultIsOneElementOfItsOwn() {
    DeviceSlice<int[]> in = ints(1, 2, 3);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> ReducingLauncher.steepestInto(Range.of(3), in, ints(0, 0)))
        .withMessageContainingAll("'result'", "has 2 elements");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> ReducingLauncher.steepestInto(Range.of(3), in, in.slice(0, 1)))
        .withMessageContaining("overlaps 'in'");
  }

  @Test
  void aFaultNamesItsIndexAndSpoilsTheResult() {
    int[] in = new int[9000];
    assertThat(
            Faults.assertSameAsJava(
                () -> Reducing.dot(9000, in, in),
                () -> ReducingLauncher.dot(Range.of(9001), in, in)))
        .hasMessageContaining("at index 9000");
    assertThatThrownBy(() -> ReducingLauncher.compose(Range.of(1, 9001, 1), in, 1, 1))
        .hasMessageContaining("at index (0, 9000, 0)");
    DeviceSlice<int[]> result = ints(0);
    ReducingLauncher.steepestInto(Range.of(9001).on(first), ints(in), result);
    assertThatThrownBy(first::synchronize).isInstanceOf(KernelFaultException.class);
    assertThatThrownBy(result::toArray).isInstanceOf(KernelFaultException.class);
    assertThatThrownBy(() -> ReducingLauncher.dot(Range.of(1), result, result))
        .hasMessageContaining("Reducing.steepest");
    ReducingLauncher.steepestInto(Range.of(9000).on(first), ints(in), result);
    assertThat(result.toArray()).containsExactly(0);
  }

  @Test
  void combineMayFaultWithinABlockOrBetweenBlocks() {
    for (int gap : new int[] {0, 31, 255, 4095}) {
      assertThatThrownBy(() -> ReducingLauncher.stretch(Range.of(5000), gap))
          .isInstanceOf(KernelFaultException.class)
          .hasMessageContainingAll(
              "while it combined two values", "no neighbours", "Reducing.java");
    }
    assertThatThrownBy(() -> ReducingLauncher.residue(Range.of(5000), 77))
        .hasMessageContaining("at index 77")
        .hasCauseInstanceOf(NullPointerException.class);
  }

  @Test
  void combineIsNeverGivenWhatAFaultLeftUnwritten() {
    int[] in = random.ints(9000, 1, 20).map(value -> 6 * value).toArray();
    for (int n : new int[] {9001, 9100, 30_000}) {
      assertThatThrownBy(() -> ReducingLauncher.divisor(Range.of(n), in))
          .hasCauseInstanceOf(ArrayIndexOutOfBoundsException.class);
    }
    assertThat(ReducingLauncher.divisor(Range.of(9000), in)).isEqualTo(new Divisor(6));

    // The zeros that this launch fails to replace would keep combine from ending.
    DeviceSlice<int[]> spoiled = ints(new int[9000]);
    DeviceSlice<int[]> tooShort = ints(1, 2, 3);
    DeviceSlice<Divisor[]> result = own(device.allocate(Divisor[].class, 1));
    ReducingLauncher.addAndSumInto(Range.of(9000).on(first), tooShort, spoiled, ints(0));
    ReducingLauncher.divisorInto(Range.of(9000).on(first), spoiled, result);
    assertThatThrownBy(first::synchronize).hasMessageContaining("addAndSum");
    assertThatThrownBy(result::toArray).isInstanceOf(KernelFaultException.class);
  }
}
