package dev.cudakernel.algorithms;

import static dev.cudakernel.Gpu.blockIdx;
import static dev.cudakernel.Gpu.syncThreads;
import static dev.cudakernel.Gpu.threadIdx;

import dev.cudakernel.CudaKernel;
import dev.cudakernel.Shared;
import dev.cudakernel.Unroll;
import dev.cudakernel.runtime.LaunchConfig;
import dev.cudakernel.runtime.Slice;
import java.util.stream.Stream;

/**
 * The products of floats and of doubles in every form, without tensor cores. A block makes a square
 * of C, and a thread 8 rows and 8 columns of it, in squares of 4. The next slab of A and B is
 * loaded meanwhile.
 */
final class ScalarProducts {
  private static final int THREADS = 256;
  private static final int SIDE = 128;
  private static final int DEPTH = 8;

  /**
   * A slab has a row for each step of depth. The padding spreads a warp's stores over the banks.
   */
  private static final int PITCH = SIDE + 4;

  private static final int SLAB = DEPTH * PITCH;
  private static final int PER_THREAD = SIDE * DEPTH / THREADS;

  /** A multiprocessor makes 128 fused operations in a cycle. */
  private static final int UNIT_CYCLES = SIDE * SIDE * ProductJob.UNIT / 128;

  private ScalarProducts() {}

  private interface Kernel<A> {
    void launch(LaunchConfig config, Slice<A> a, Slice<A> b, Slice<A> c, ProductJob job);
  }

  static void ofDoubles(Multiplication<double[]> product) {
    run(product, splitOf(product), ScalarProductsLauncher::doubles);
  }

  /** The plainest form has a faster kernel, which leaves out the choices and the checks. */
  static void ofFloats(Multiplication<float[]> product) {
    Split split = splitOf(product);
    if (product.transposeA()
        || product.transposeB()
        || product.accumulates()
        || product.batches() > 1
        || split.parts() > 1
        || !Stream.of(product.a(), product.b(), product.c()).allMatch(ScalarProducts::isOneArray)) {
      run(product, split, ScalarProductsLauncher::floats);
      return;
    }
    Matmul.FLOATS.multiply(
        product.a().flatten(float[].class),
        product.b().flatten(float[].class),
        product.c().flatten(float[].class),
        product.m(),
        product.n(),
        product.k(),
        product.scratch().stream);
  }

  private static boolean isOneArray(Slice<?> floats) {
    return Batches.isPacked(floats) && floats.sizeInBytes() / Float.BYTES <= Integer.MAX_VALUE;
  }

  private static long tiles(Multiplication<?> product) {
    return (long) Sizes.parts(product.m(), SIDE) * Sizes.parts(product.n(), SIDE);
  }

  private static Split splitOf(Multiplication<?> product) {
    return Split.best(product, tiles(product), UNIT_CYCLES, 1);
  }

  private static <A> void run(Multiplication<A> product, Split split, Kernel<A[][]> kernel) {
    product.inParts(
        split.parts(),
        part ->
            kernel.launch(
                part.config(tiles(part), THREADS, 0),
                part.a(),
                part.b(),
                part.result(part.a().arrayType()),
                part.job(split.parts(), split.depth())));
  }

  @CudaKernel(blockDim = THREADS, minBlocks = 2)
  static void floats(float[][][] a, float[][][] b, float[][][] c, ProductJob job) {
    Numbers slabs = new Numbers.Floats(Shared.floats(4 * SLAB));
    if (a.length == 0 || b.length == 0 || blockIdx.z() >= c.length) {
      return;
    }
    multiply(
        job,
        new Matrix.Floats(a[job.batch(a.length)]),
        new Matrix.Floats(b[job.batch(b.length)]),
        new Matrix.Floats(c[blockIdx.z()]),
        slabs,
        new Numbers.Floats(new float[2 * PER_THREAD]),
        new Numbers.Floats(new float[8 * 8]));
  }

  @CudaKernel(blockDim = THREADS)
  static void doubles(double[][][] a, double[][][] b, double[][][] c, ProductJob job) {
    Numbers slabs = new Numbers.Doubles(Shared.doubles(4 * SLAB));
    if (a.length == 0 || b.length == 0 || blockIdx.z() >= c.length) {
      return;
    }
    multiply(
        job,
        new Matrix.Doubles(a[job.batch(a.length)]),
        new Matrix.Doubles(b[job.batch(b.length)]),
        new Matrix.Doubles(c[blockIdx.z()]),
        slabs,
        new Numbers.Doubles(new double[2 * PER_THREAD]),
        new Numbers.Doubles(new double[8 * 8]));
  }

  private static void multiply(
      ProductJob job, Matrix a, Matrix b, Matrix c, Numbers slabs, Numbers next, Numbers sums) {
    Product.Corner corner = job.corner(SIDE, SIDE);
    Side left = new Side(a, job.transposeA(), corner.row(), 0);
    Side right = new Side(b, !job.transposeB(), corner.column(), 1);
    int row = threadIdx.x() / 16 * 4;
    int column = threadIdx.x() % 16 * 4;
    int start = job.start();
    int end = job.end();
    left.fetch(start, end, next);
    right.fetch(start, end, next);
    for (@Unroll(1) int k = start; k < end; k += DEPTH) {
      int slab = (k / DEPTH & 1) * 2 * SLAB;
      left.stash(next, slabs, slab);
      right.stash(next, slabs, slab);
      syncThreads();
      left.fetch(k + DEPTH, end, next);
      right.fetch(k + DEPTH, end, next);
      for (@Unroll int step = 0; step < DEPTH; step++) {
        addProducts(slabs, slab + step * PITCH + row, slab + SLAB + step * PITCH + column, sums);
      }
    }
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

  /**
   * The rows of A, or the columns of B, that a block needs. Neighbouring threads read neighbouring
   * elements, whichever way the matrix lies.
   *
   * @param goesDown whether the inner dimension runs down the matrix
   * @param number 0 for A and 1 for B
   */
  private record Side(Matrix matrix, boolean goesDown, int first, int number) {
    int lineOf(int i) {
      return goesDown ? threadIdx.x() % SIDE : threadIdx.x() / DEPTH + i * (THREADS / DEPTH);
    }

    int stepOf(int i) {
      return goesDown ? threadIdx.x() / SIDE + i * (THREADS / SIDE) : threadIdx.x() % DEPTH;
    }

    void fetch(int depth, int end, Numbers next) {
      for (@Unroll int i = 0; i < PER_THREAD; i++) {
        int line = first + lineOf(i);
        int k = depth + stepOf(i);
        int row = goesDown ? k : line;
        int column = goesDown ? line : k;
        next.set(number * PER_THREAD + i, 0);
        if (k < end
            && row >= 0
            && row < matrix.rows()
            && column >= 0
            && column < matrix.columns()) {
          next.set(number * PER_THREAD + i, matrix.get(row, column));
        }
      }
    }

    void stash(Numbers next, Numbers slabs, int slab) {
      for (@Unroll int i = 0; i < PER_THREAD; i++) {
        slabs.set(
            slab + number * SLAB + stepOf(i) * PITCH + lineOf(i),
            next.get(number * PER_THREAD + i));
      }
    }
  }
}
