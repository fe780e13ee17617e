package dev.cudakernel.algorithms;

import static dev.cudakernel.Gpu.blockIdx;
import static dev.cudakernel.Gpu.threadIdx;
import static dev.cudakernel.algorithms.Slabs.SIDE;
import static dev.cudakernel.algorithms.Slabs.THREADS;

import dev.cudakernel.CudaKernel;
import dev.cudakernel.Shared;
import dev.cudakernel.Unroll;
import dev.cudakernel.runtime.LaunchConfig;
import dev.cudakernel.runtime.Slice;
import java.util.stream.Stream;

/**
 * The products of floats and of doubles in every form, without tensor cores. A block makes a square
 * of C, and a thread 8 rows and 8 columns of it, in squares of 4.
 */
final class ScalarProducts {
  /** With fewer rows or columns, transposing an operand costs more than the faster kernel saves. */
  private static final int MIN_SIDE_TO_TRANSPOSE = 512;

  /** A multiprocessor makes 128 fused operations in a cycle. */
  private static final int UNIT_CYCLES = SIDE * SIDE * ProductJob.UNIT / 128;

  private ScalarProducts() {}

  private interface Kernel<A> {
    void launch(LaunchConfig config, Slice<A> a, Slice<A> b, Slice<A> c, ProductJob job);
  }

  static void ofDoubles(Multiplication<double[]> product) {
    boolean hasTensorCores = DoubleProducts.suit(product.scratch().stream.device());
    run(
        product,
        splitOf(product),
        hasTensorCores ? DoubleProductsLauncher::multiply : ScalarProductsLauncher::doubles);
  }

  /** The plainest form has a faster kernel, which leaves out the choices and the checks. */
  static void ofFloats(Multiplication<float[]> product) {
    Split split = splitOf(product);
    boolean isTransposed = product.transposeA() || product.transposeB();
    if ((isTransposed && Math.min(product.m(), product.n()) < MIN_SIDE_TO_TRANSPOSE)
        || product.accumulates()
        || product.batches() > 1
        || split.parts() > 1
        || !Stream.of(product.a(), product.b(), product.c()).allMatch(ScalarProducts::isOneArray)) {
      run(product, split, ScalarProductsLauncher::floats);
      return;
    }
    Matmul.FLOATS.multiply(
        flat(product.a(), product.transposeA(), product.scratch()),
        flat(product.b(), product.transposeB(), product.scratch()),
        product.c().flatten(float[].class),
        product.m(),
        product.n(),
        product.k(),
        product.scratch().stream);
  }

  private static Slice<float[]> flat(Slice<float[][][]> one, boolean transpose, Scratch scratch) {
    return (transpose ? Transposition.of(one, scratch) : one).flatten(float[].class);
  }

  private static boolean isOneArray(Slice<?> floats) {
    return Batches.isPacked(floats) && floats.sizeInBytes() / Float.BYTES <= Integer.MAX_VALUE;
  }

  private static long tiles(Multiplication<?> product) {
    return (long) Sizes.parts(product.m(), SIDE) * Sizes.parts(product.n(), SIDE);
  }

  private static Split splitOf(Multiplication<?> product) {
    return Split.best(product, new Split.Work(tiles(product), 1, UNIT_CYCLES));
  }

  private static <A> void run(Multiplication<A> product, Split split, Kernel<A[][]> kernel) {
    product.inParts(
        split.parts(),
        part ->
            kernel.launch(
                part.grid(tiles(part), THREADS, 0).build(),
                part.a(),
                part.b(),
                part.result(part.a().arrayType()),
                part.job(split.parts(), split.depth())));
  }

  @CudaKernel(blockDim = THREADS, minBlocks = 2)
  static void floats(float[][][] a, float[][][] b, float[][][] c, ProductJob job) {
    Numbers slabs = new Numbers.Floats(Shared.floats(Slabs.SHARED));
    if (a.length == 0 || b.length == 0 || blockIdx.z() >= c.length) {
      return;
    }
    multiply(
        job,
        new Matrix.Floats(a[job.batch(a.length)]),
        new Matrix.Floats(b[job.batch(b.length)]),
        new Matrix.Floats(c[blockIdx.z()]),
        slabs,
        new Numbers.Floats(new float[Slabs.IN_FLIGHT]),
        new Numbers.Floats(new float[8 * 8]));
  }

  @CudaKernel(blockDim = THREADS)
  static void doubles(double[][][] a, double[][][] b, double[][][] c, ProductJob job) {
    Numbers slabs = new Numbers.Doubles(Shared.doubles(Slabs.SHARED));
    if (a.length == 0 || b.length == 0 || blockIdx.z() >= c.length) {
      return;
    }
    multiply(
        job,
        new Matrix.Doubles(a[job.batch(a.length)]),
        new Matrix.Doubles(b[job.batch(b.length)]),
        new Matrix.Doubles(c[blockIdx.z()]),
        slabs,
        new Numbers.Doubles(new double[Slabs.IN_FLIGHT]),
        new Numbers.Doubles(new double[8 * 8]));
  }

  private static void multiply(
      ProductJob job, Matrix a, Matrix b, Matrix c, Numbers slabs, Numbers next, Numbers sums) {
    Product.Corner corner = job.corner(SIDE, SIDE);
    int row = threadIdx.x() / 16 * 4;
    int column = threadIdx.x() % 16 * 4;
    Slabs.forEach(
        job,
        corner,
        a,
        b,
        slabs,
        next,
        (ofA, ofB) -> {
          for (@Unroll int step = 0; step < Slabs.DEPTH; step++) {
            addProducts(
                slabs, ofA + step * Slabs.PITCH + row, ofB + step * Slabs.PITCH + column, sums);
          }
        });
    store(c, corner.row() + row, corner.column() + column, sums, job.accumulates());
  }

  /** Each pass stores the first row of the sums and moves the others up, which keeps it short. */
  private static void store(Matrix c, int row, int column, Numbers sums, boolean accumulates) {
    for (@Unroll(1) int i = 0; i < 8; i++) {
      for (@Unroll int j = 0; j < 8; j++) {
        c.put(row + spread(i), column + spread(j), sums, j, accumulates);
      }
      for (@Unroll int j = 0; j < 7 * 8; j++) {
        sums.set(j, sums.get(j + 8));
      }
    }
  }

  private static void addProducts(Numbers slabs, int atA, int atB, Numbers sums) {
    for (@Unroll int i = 0; i < 8; i++) {
      for (@Unroll int j = 0; j < 8; j++) {
        sums.addProduct(8 * i + j, slabs.get(atA + spread(i)), slabs.get(atB + spread(j)));
      }
    }
  }

  /** How far a thread's i-th row or column is from its first. */
  private static int spread(int i) {
    return i / 4 * (SIDE / 2) + i % 4;
  }
}
