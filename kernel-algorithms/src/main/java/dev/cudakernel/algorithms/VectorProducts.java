package dev.cudakernel.algorithms;

import static dev.cudakernel.Gpu.blockIdx;
import static dev.cudakernel.Gpu.threadIdx;

import dev.cudakernel.BFloat16;
import dev.cudakernel.CudaKernel;
import dev.cudakernel.Half;
import dev.cudakernel.Unroll;
import dev.cudakernel.Warp;

/**
 * A matrix times a vector, which is all reading. If the inner dimension runs along the matrix's
 * rows, a warp makes each result from wide loads. Otherwise a thread goes down each column. The
 * vector is always given as a row.
 */
final class VectorProducts {
  static final int THREADS = 128;
  static final int BLOCKS_AT_ONCE = 8;

  private static final int WARPS = THREADS / Warp.SIZE;

  /** The most elements of a wide load. */
  private static final int PIECE = 8;

  private VectorProducts() {}

  /** Whether A is the vector. Where both are, it is whichever leaves the other along a row. */
  static boolean hasVectorOnLeft(ProductJob job) {
    return job.m() == 1 && (job.n() != 1 || job.transposeB());
  }

  private static boolean isAlongRows(ProductJob job) {
    return hasVectorOnLeft(job) ? job.transposeB() : !job.transposeA();
  }

  private static int results(ProductJob job) {
    return Math.max(job.m(), job.n());
  }

  static int blocks(ProductJob job) {
    return Sizes.parts(results(job), isAlongRows(job) ? WARPS : THREADS);
  }

  /** A block waits some 800 cycles for each round of loads. */
  static double unitCycles(ProductJob job) {
    return 800.0 * ProductJob.UNIT / (isAlongRows(job) ? 4 * Warp.SIZE * PIECE : 16);
  }

  @CudaKernel(blockDim = THREADS)
  static void halves(
      Half[][][] matrix, Half[][][] x, Half[][][] c, float[][][] floats, ProductJob job) {
    if (matrix.length == 0 || x.length == 0) {
      return;
    }
    Numbers sum = new Numbers.Floats(new float[1]);
    Matrix weights = new Matrix.Halves(matrix[job.batch(matrix.length)]);
    Matrix vector = new Matrix.Halves(x[job.batch(x.length)]);
    int result = multiply(job, weights, vector, floatPiece(), floatPiece(), sum);
    if (blockIdx.z() < floats.length) {
      put(job, result, sum, new Matrix.Floats(floats[blockIdx.z()]));
    } else if (blockIdx.z() < c.length) {
      put(job, result, sum, new Matrix.Halves(c[blockIdx.z()]));
    }
  }

  @CudaKernel(blockDim = THREADS, architecture = "sm_80")
  static void bfloats(
      BFloat16[][][] matrix,
      BFloat16[][][] x,
      BFloat16[][][] c,
      float[][][] floats,
      ProductJob job) {
    if (matrix.length == 0 || x.length == 0) {
      return;
    }
    Numbers sum = new Numbers.Floats(new float[1]);
    Matrix weights = new Matrix.BFloats(matrix[job.batch(matrix.length)]);
    Matrix vector = new Matrix.BFloats(x[job.batch(x.length)]);
    int result = multiply(job, weights, vector, floatPiece(), floatPiece(), sum);
    if (blockIdx.z() < floats.length) {
      put(job, result, sum, new Matrix.Floats(floats[blockIdx.z()]));
    } else if (blockIdx.z() < c.length) {
      put(job, result, sum, new Matrix.BFloats(c[blockIdx.z()]));
    }
  }

  @CudaKernel(blockDim = THREADS)
  static void floats(float[][][] matrix, float[][][] x, float[][][] c, ProductJob job) {
    if (matrix.length == 0 || x.length == 0) {
      return;
    }
    Numbers sum = new Numbers.Floats(new float[1]);
    Matrix weights = new Matrix.Floats(matrix[job.batch(matrix.length)]);
    Matrix vector = new Matrix.Floats(x[job.batch(x.length)]);
    int result = multiply(job, weights, vector, floatPiece(), floatPiece(), sum);
    if (blockIdx.z() < c.length) {
      put(job, result, sum, new Matrix.Floats(c[blockIdx.z()]));
    }
  }

  @CudaKernel(blockDim = THREADS)
  static void doubles(double[][][] matrix, double[][][] x, double[][][] c, ProductJob job) {
    if (matrix.length == 0 || x.length == 0) {
      return;
    }
    Numbers sum = new Numbers.Doubles(new double[1]);
    Matrix weights = new Matrix.Doubles(matrix[job.batch(matrix.length)]);
    Matrix vector = new Matrix.Doubles(x[job.batch(x.length)]);
    Numbers left = new Numbers.Doubles(new double[2]);
    int result = multiply(job, weights, vector, left, new Numbers.Doubles(new double[2]), sum);
    if (blockIdx.z() < c.length) {
      put(job, result, sum, new Matrix.Doubles(c[blockIdx.z()]));
    }
  }

  private static Numbers floatPiece() {
    return new Numbers.Floats(new float[PIECE]);
  }

  /** Gives the number of the result that this thread is to write from {@code sum}, or -1. */
  private static int multiply(
      ProductJob job, Matrix matrix, Matrix x, Numbers left, Numbers right, Numbers sum) {
    if (matrix.rows() == 0 || x.rows() == 0) {
      return -1;
    }
    int start = job.start();
    int end = Math.max(0, Math.min(job.end(), x.columns()));
    if (!isAlongRows(job)) {
      int column = blockIdx.x() * THREADS + threadIdx.x();
      if (column < 0 || column >= matrix.columns()) {
        return -1;
      }
      end = Math.min(end, matrix.rows());
      for (@Unroll(16) int k = start; k < end; k++) {
        sum.addProduct(0, matrix.get(k, column), x.get(0, k));
      }
      return column;
    }
    int row = blockIdx.x() * WARPS + threadIdx.x() / Warp.SIZE;
    if (row < 0 || row >= matrix.rows()) {
      return -1;
    }
    end = Math.min(end, matrix.columns());
    int lane = threadIdx.x() % Warp.SIZE;
    int piece = matrix.piece();
    int first = start + lane * piece;
    int stride = Warp.SIZE * piece;
    // With the passes counted beforehand, the compiler issues the loads of several together.
    int passes = first >= 0 && first <= end - piece ? (end - piece - first) / stride + 1 : 0;
    for (@Unroll(4) int pass = 0; pass < passes; pass++) {
      int k = first + pass * stride;
      matrix.read(row, k, left);
      x.read(0, k, right);
      for (@Unroll int i = 0; i < piece; i++) {
        sum.addProduct(0, left.get(i), right.get(i));
      }
    }
    int rest = end - (end - start) % piece + lane;
    if (rest >= 0 && rest < end) {
      sum.addProduct(0, matrix.get(row, rest), x.get(0, rest));
    }
    sum.addUpWarp(0);
    return lane == 0 ? row : -1;
  }

  private static void put(ProductJob job, int result, Numbers sum, Matrix c) {
    c.put(job.m() == 1 ? 0 : result, job.m() == 1 ? result : 0, sum, 0, job.accumulates());
  }
}
