package dev.cudakernel.benchmarks;

import static dev.cudakernel.benchmarks.Benchmarks.isWanted;

import dev.cudakernel.CudaKernel;
import dev.cudakernel.Half;
import dev.cudakernel.Index;
import dev.cudakernel.Reduce;
import dev.cudakernel.algorithms.Matmul;
import dev.cudakernel.algorithms.MatrixProduct;
import dev.cudakernel.algorithms.Philox;
import dev.cudakernel.benchmarks.Cublas.Sizes;
import dev.cudakernel.runtime.CudaGraph;
import dev.cudakernel.runtime.CudaStream;
import dev.cudakernel.runtime.Range;
import dev.cudakernel.runtime.Slice;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToIntBiFunction;
import java.util.stream.IntStream;

/** Products of many shapes beside cuBLAS. Both sides write the type that they read. */
final class ShapeRows {
  /** A graph has so many products, so that its own launch does not count. */
  private static final int CALLS_IN_GRAPH = 8;

  /** The most elements of any operand below. */
  private static final int MAX_ELEMENTS = 8192 * 8192;

  private final Contest contest;
  private final CudaStream stream;
  private final Cublas cublas = new Cublas();

  /**
   * One type of element.
   *
   * @param numbers enough for two operands
   * @param apart counts the elements of two results that differ by more than their rounding
   */
  private record Type<A>(
      Matmul<A> matmul,
      Class<A> flat,
      Class<A[][]> batch,
      Slice<A> numbers,
      ToIntBiFunction<Slice<A>, Slice<A>> apart) {}

  private interface Call<A> {
    void run(Slice<A[][]> a, Slice<A[][]> b, Slice<A[][]> c);
  }

  private final Type<Half[]> halves;
  private final Type<float[]> floats;
  private final Type<double[]> doubles;

  ShapeRows(Contest contest) {
    this.contest = contest;
    this.stream = contest.stream;
    halves =
        type(
            Matmul.HALVES,
            Half[].class,
            Half[][][].class,
            (a, b) -> ShapeRowsLauncher.halvesApart(Range.of(a.length()), a, b));
    floats =
        type(
            Matmul.FLOATS,
            float[].class,
            float[][][].class,
            (a, b) -> ProductRowsLauncher.countApart(Range.of(a.length()), a, b, 0.01f));
    doubles =
        type(
            Matmul.DOUBLES,
            double[].class,
            double[][][].class,
            (a, b) -> ShapeRowsLauncher.doublesApart(Range.of(a.length()), a, b));
    ShapeRowsLauncher.randomNumbers(
        Range.of(2 * MAX_ELEMENTS), halves.numbers, floats.numbers, doubles.numbers);
  }

  private <A> Type<A> type(
      Matmul<A> matmul,
      Class<A> flat,
      Class<A[][]> batch,
      ToIntBiFunction<Slice<A>, Slice<A>> apart) {
    return new Type<>(matmul, flat, batch, contest.device.allocate(flat, 2L * MAX_ELEMENTS), apart);
  }

  @CudaKernel
  static void randomNumbers(@Index int i, Half[] halves, float[] floats, double[] doubles) {
    floats[i] = Philox.gaussians(1, i, 0).x();
    halves[i] = Half.of(floats[i]);
    doubles[i] = floats[i];
  }

  /** cuBLAS may round the parts of a split sum to 16 bits, and those are about 100 in size. */
  @CudaKernel(reduce = Reduce.SUM)
  static int halvesApart(@Index int i, Half[] a, Half[] b) {
    float x = a[i].toFloat();
    return Math.abs(x - b[i].toFloat()) <= 0.25f + Math.abs(x) / 512 ? 0 : 1;
  }

  @CudaKernel(reduce = Reduce.SUM)
  static int doublesApart(@Index int i, double[] a, double[] b) {
    return Math.abs(a[i] - b[i]) <= 1e-10 ? 0 : 1;
  }

  void ownKernels() {
    Sizes sizes = new Sizes(1, 4096, 4096, 4096, false);
    compare(
        "the manual's product",
        halves,
        sizes,
        false,
        (a, b, c) ->
            OwnProductLauncher.multiply(
                OwnProduct.config(only(c), stream), only(a), only(b), only(c)));
    compare(
        "the manual's product, in the portable form",
        halves,
        sizes,
        false,
        (a, b, c) ->
            OwnProductLauncher.multiplyPortably(
                OwnProduct.config(only(c), stream), only(a), only(b), only(c)));
  }

  private static Slice<Half[][]> only(Slice<Half[][][]> batch) {
    return batch.reshape(Half[][].class, batch.shape()[1], batch.shape()[2]);
  }

  /** Without a graph, the small shapes measure the host. */
  void halves(boolean inGraph) {
    List<Sizes> shapes = new ArrayList<>();
    IntStream.of(1024, 2048, 4096, 8192).forEach(n -> shapes.add(new Sizes(1, n, n, n, false)));
    IntStream.of(1, 16, 80, 128, 256, 509, 2048)
        .forEach(m -> shapes.add(new Sizes(1, m, 8192, 2048, true)));
    shapes.add(new Sizes(1, 16, 2048, 8192, true));
    shapes.add(new Sizes(1, 2048, 509, 2048, false));
    shapes.add(new Sizes(1, 4093, 4093, 4093, false));
    shapes.add(new Sizes(32, 512, 512, 512, false));
    shapes.add(new Sizes(128, 256, 256, 64, true));
    shapes.forEach(sizes -> library("halves", halves, sizes, inGraph));
  }

  void others() {
    for (Sizes sizes :
        List.of(new Sizes(1, 2048, 2048, 2048, true), new Sizes(1, 1, 8192, 2048, true))) {
      library("floats", floats, sizes, true);
      library("doubles", doubles, sizes, true);
    }
  }

  private <A> void library(String name, Type<A> type, Sizes sizes, boolean inGraph) {
    String title =
        name + (sizes.transposeB() ? ", B transposed" : "") + (inGraph ? ", in a graph" : "");
    compare(
        title,
        type,
        sizes,
        inGraph,
        (a, b, c) -> {
          MatrixProduct<A[][], float[][][]> product = type.matmul.ofBatches(a, b);
          (sizes.transposeB() ? product.transposeB() : product).into(c, stream);
        });
  }

  private <A> void compare(String title, Type<A> type, Sizes sizes, boolean inGraph, Call<A> call) {
    if (isWanted(title)) {
      contest.failures.attempt(title + ", " + sizes, () -> time(title, type, sizes, inGraph, call));
    }
  }

  private <A> void time(String title, Type<A> type, Sizes sizes, boolean inGraph, Call<A> call) {
    Slice<A[][]> a = operand(type, 0, sizes.batches(), sizes.m(), sizes.k());
    Slice<A[][]> b =
        sizes.transposeB()
            ? operand(type, MAX_ELEMENTS, sizes.batches(), sizes.n(), sizes.k())
            : operand(type, MAX_ELEMENTS, sizes.batches(), sizes.k(), sizes.n());
    try (Slice<A[][]> ours =
            contest.device.allocate(type.batch, sizes.batches(), sizes.m(), sizes.n());
        Slice<A[][]> theirs = contest.device.allocate(type.batch, ours.shape())) {
      double[] millis =
          millis(cublas.product(a, b, theirs, sizes), () -> call.run(a, b, ours), inGraph);
      Contest.requireNone(
          title, type.apart.applyAsInt(ours.flatten(type.flat), theirs.flatten(type.flat)));
      contest.print(title, sizes.toString(), millis[0], millis[1]);
    }
  }

  private static <A> Slice<A[][]> operand(
      Type<A> type, long from, long matrices, long rows, long columns) {
    return type.numbers
        .slice(from, from + matrices * rows * columns)
        .reshape(type.batch, matrices, rows, columns);
  }

  private double[] millis(Runnable theirs, Runnable ours, boolean inGraph) {
    if (!inGraph) {
      return contest.millis(theirs, ours);
    }
    try (CudaGraph first = repeated(theirs);
        CudaGraph second = repeated(ours)) {
      double[] millis = contest.millis(() -> first.launch(stream), () -> second.launch(stream));
      return new double[] {millis[0] / CALLS_IN_GRAPH, millis[1] / CALLS_IN_GRAPH};
    }
  }

  /** The first call loads its kernels, which a capture may not do. */
  private CudaGraph repeated(Runnable call) {
    call.run();
    return stream.capture(() -> IntStream.range(0, CALLS_IN_GRAPH).forEach(unused -> call.run()));
  }
}
