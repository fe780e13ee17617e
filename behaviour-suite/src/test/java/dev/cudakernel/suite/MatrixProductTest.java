package dev.cudakernel.suite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.cudakernel.BFloat16;
import dev.cudakernel.Half;
import dev.cudakernel.algorithms.Matmul;
import dev.cudakernel.algorithms.MatrixProduct;
import dev.cudakernel.runtime.CudaGraph;
import dev.cudakernel.runtime.CudaStream;
import dev.cudakernel.runtime.Slice;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class MatrixProductTest extends OnMatrices {
  private record Type<A>(Matmul<A> matmul, Class<A[][]> batch) {}

  private static final Type<Half[]> HALVES = new Type<>(Matmul.HALVES, Half[][][].class);
  private static final Type<BFloat16[]> BFLOATS = new Type<>(Matmul.BFLOATS, BFloat16[][][].class);
  private static final Type<float[]> FLOATS = new Type<>(Matmul.FLOATS, float[][][].class);
  private static final Type<double[]> DOUBLES = new Type<>(Matmul.DOUBLES, double[][][].class);
  private static final List<Type<?>> TYPES = List.of(HALVES, BFLOATS, FLOATS, DOUBLES);

  /**
   * One product.
   *
   * @param form a bit each for a transposed A, a transposed B, accumulation and a result in floats
   * @param margin the columns beside each view, which leave it aligned if they are a multiple of 8
   */
  private record Call(int batches, int m, int n, int k, int form, int margin) {
    boolean has(int bit) {
      return (form >> bit & 1) != 0;
    }
  }

  private <A> void assertMultiplies(Type<A> type, CudaStream stream, Call call) {
    double[][][] a = batch(call.batches, call.m, call.k);
    // One B serves a whole batch, unless both are transposed.
    double[][][] b = batch(call.has(0) && call.has(1) ? call.batches : 1, call.k, call.n);
    double[][][] c = batch(call.batches, call.m, call.n);
    MatrixProduct<A[][], float[][][]> product =
        type.matmul.ofBatches(
            operand(stream, type, a, call.m, call.k, call.has(0), call.margin),
            operand(stream, type, b, call.k, call.n, call.has(1), call.margin));
    product = call.has(0) ? product.transposeA() : product;
    product = call.has(1) ? product.transposeB() : product;
    product = call.has(2) ? product.accumulate() : product;
    Placed<?> result;
    if (call.has(3) && type != DOUBLES) {
      Placed<float[][][]> floats = place(stream, float[][][].class, call.n, call.margin, c);
      product.intoFloats(floats.slice(), stream);
      result = floats;
    } else {
      Placed<A[][]> own = place(stream, type.batch, call.n, call.margin, c);
      product.into(own.slice(), stream);
      result = own;
    }
    for (int i = 0; i < call.batches; i++) {
      double[][] sums = product(a[i], b[i % b.length], call.n);
      for (int at = 0; at < call.m * call.n; at++) {
        double old = call.has(2) ? c[i][at / call.n][at % call.n] : 0;
        c[i][at / call.n][at % call.n] = old + sums[at / call.n][at % call.n];
      }
    }
    result.assertHolds(List.of(type.batch, stream.device(), call), 0, c);
  }

  private double[][][] batch(int matrices, int rows, int columns) {
    return Stream.generate(() -> integers(rows, columns))
        .limit(matrices)
        .toArray(double[][][]::new);
  }

  private <A> Slice<A[][]> operand(
      CudaStream stream,
      Type<A> type,
      double[][][] batch,
      int rows,
      int columns,
      boolean turned,
      int margin) {
    double[][][] stored =
        Stream.of(batch)
            .map(one -> turned ? transposed(one, columns) : one)
            .toArray(double[][][]::new);
    return place(stream, type.batch, turned ? rows : columns, margin, stored).slice();
  }

  /** On a GPU every form, and on a CPU each once among the calls that count up to 16. */
  private IntStream forms(int call) {
    return thorough ? IntStream.range(0, 16) : IntStream.of(call * 7 % 16);
  }

  /** Those forms, with these transpositions in place of their own. */
  private int[] formsWith(int transpositions, int call) {
    return forms(call).map(form -> (form & 12) | transpositions).distinct().toArray();
  }

  /** A batch that fills the device is quickest with the tile that just covers a matrix. */
  @Test
  void eachSizeOfTileWithItsEdges() {
    int batches = device.properties().multiprocessors();
    int calls = 0;
    for (CudaStream stream : streams()) {
      for (int[] size : new int[][] {{250, 120}, {120, 250}, {127, 128}, {128, 61}, {33, 40}}) {
        for (int transposeB = 0; transposeB <= 2; transposeB += 2) {
          for (int form : formsWith(transposeB, calls++)) {
            Type<?> type = random.nextBoolean() ? HALVES : BFLOATS;
            assertMultiplies(type, stream, new Call(batches, size[0], size[1], 40, form, 8));
          }
        }
      }
    }
  }

  @Test
  void everyFormOnViewsThatAreAlignedOrNot() {
    for (int form = 0; form < 16; form++) {
      Call call = new Call(1 + form % 2, 20 + form, form == 3 ? 130 : 24, 67, form, form % 3 * 4);
      CudaStream stream = streams().get(form / 4 % streams().size());
      for (Type<?> type :
          thorough ? TYPES : List.of(TYPES.get(form % 2), TYPES.get(2 + form / 8))) {
        assertMultiplies(type, stream, call);
      }
    }
  }

  @Test
  void doublesOnHoppersTensorCores() {
    assumeArchitecture(90, 90);
    CudaStream stream = device.isGpu() ? first : device.withLimitsOf(90).defaultStream();
    forms(1).forEach(form -> assertMultiplies(DOUBLES, stream, new Call(1, 131, 99, 11, form, 1)));
  }

  @Test
  void aVectorOnEitherSide() {
    int calls = 0;
    for (Type<?> type : TYPES) {
      for (int[] size :
          new int[][] {{1, 9, 1100}, {7, 1, 301}, {1, 1, 5000}, {1, 130, 3}, {2, 1, 1}}) {
        for (int turned = 0; turned < 4; turned++) {
          for (int form : formsWith(turned, calls++)) {
            int batches = 1 + calls % 2;
            assertMultiplies(
                type, first, new Call(batches, size[0], size[1], size[2], form, calls % 3 * 4));
          }
        }
      }
    }
  }

  @Test
  void aLongInnerDimensionIsSplit() {
    int calls = 0;
    for (Type<?> type : TYPES) {
      int depth = type == HALVES || type == BFLOATS ? 3300 : 200;
      forms(++calls)
          .forEach(form -> assertMultiplies(type, first, new Call(1, 5, 8, depth, form & 14, 0)));
    }
  }

  @Test
  void theSameProductGivesTheSameBitsEachTimeAndInAGraph() {
    Slice<float[][]> a =
        place(first, float[][].class, 0, matrix(9, 700, random::nextGaussian)).slice();
    Slice<float[][]> c = own(device.allocate(float[][].class, 9, 9));
    MatrixProduct<float[][], float[][]> product = Matmul.FLOATS.of(a, a).transposeB();

    product.into(c, first);
    float[][] once = c.toArray();
    CudaGraph graph = own(first.capture(() -> product.into(c, first)));
    c.fill(0f);
    graph.launch(first);

    assertThat(c.toArray()).isDeepEqualTo(once);
    assertThat(once[0][0]).isGreaterThan(500);
  }

  @Test
  void emptySidesGiveZerosOrNothing() {
    for (Type<?> type : TYPES) {
      assertMultiplies(type, first, new Call(1, 3, 5, 0, 0, 0));
      assertMultiplies(type, first, new Call(1, 1, 5, 0, 4, 0));
      assertMultiplies(type, first, new Call(2, 0, 5, 3, 0, 0));
    }
  }

  @Test
  void largeShapes() {
    int side = thorough ? 1031 : 130;
    assertMultiplies(FLOATS, first, new Call(1, side, side + 1, 9, 0, 0));
    assertMultiplies(FLOATS, first, new Call(1, 513, 516, thorough ? 60 : 2, 3, 0));
    for (int form = 0; thorough && form < 16; form++) {
      assertMultiplies(TYPES.get(form % 3), first, new Call(1, 2311, 2056, 328, form, 0));
      assertMultiplies(HALVES, first, new Call(1, 16 << form % 6, 1024, 2048, form | 2, 0));
      assertMultiplies(HALVES, first, new Call(70_000, 2, 2, 2, form, 0));
    }
  }

  @Test
  void wrongShapesAreRefusedWithBothSizes() {
    Slice<float[][]> wide = own(device.allocate(float[][].class, 2, 3));
    Slice<float[][]> square = own(device.allocate(float[][].class, 3, 3));
    Slice<float[][][]> three = own(device.allocate(float[][][].class, 3, 2, 2));
    Slice<float[][][]> other = own(device.allocate(float[][][].class, 3, 2, 2));

    assertThatIllegalArgumentException()
        .isThrownBy(() -> Matmul.FLOATS.of(wide, wide).into(square, first))
        .withMessageContaining("A, of 2 × 3, cannot multiply B, of 2 × 3");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Matmul.FLOATS.of(wide, wide).transposeB().into(square, first))
        .withMessageContaining("'c' is 3 × 3, but the product is 2 × 2");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Matmul.FLOATS.of(square, square).into(square, first))
        .withMessageContaining("'c' overlaps");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Matmul.FLOATS.ofBatches(three, three.slice(0, 2)).into(other, first))
        .withMessageContaining("A has 3 matrices, and B has 2");
  }

  @Test
  void doublesGiveNoFloatsAndAUsersKernelHasNoOtherForms() {
    Slice<double[][]> one = own(device.allocate(double[][].class, 1, 1));
    Slice<float[][]> c = own(device.allocate(float[][].class, 1, 1));
    Slice<double[]> flat = one.flatten(double[].class);

    assertThatIllegalStateException()
        .isThrownBy(() -> Matmul.DOUBLES.of(one, one).intoFloats(c, first))
        .withMessageContaining("Call into");
    assertThatIllegalStateException()
        .isThrownBy(
            () -> Matmul.DOUBLES.multiply(flat, flat, c.flatten(float[].class), 1, 1, 1, first))
        .withMessageContaining("of(a, b).into(c)");
    Slice<float[]> none = c.flatten(float[].class).slice(0, 0);
    assertThatIllegalStateException()
        .isThrownBy(() -> Matmul.DOUBLES.multiply(flat.slice(0, 0), flat, none, 0, 1, 1, first))
        .withMessageContaining("of(a, b).into(c)");
    assertThatIllegalStateException()
        .isThrownBy(() -> Matmul.ofFloats(new MatmulTestLauncher.FusedFloatsFunction()).of(c, c))
        .withMessageContaining("with tiles");
  }
}
