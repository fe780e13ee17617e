package dev.cudakernel.algorithms;

import static dev.cudakernel.Gpu.blockIdx;
import static dev.cudakernel.Gpu.threadIdx;
import static dev.cudakernel.algorithms.Slabs.PITCH;

import dev.cudakernel.CudaKernel;
import dev.cudakernel.Shared;
import dev.cudakernel.Unroll;
import dev.cudakernel.Warp;
import dev.cudakernel.internal.DoubleMma;
import dev.cudakernel.internal.DoubleMma.Sums;
import dev.cudakernel.internal.TileTarget;
import dev.cudakernel.runtime.Device;

/**
 * The product of doubles on the tensor cores. A warp makes 64 rows and 32 columns of its block's
 * square, in pieces of 16 × 8. {@link DoubleMma} explains a lane's g and t.
 */
final class DoubleProducts {
  /** The pieces of a warp, down and across. */
  private static final int PIECES = 4;

  private static final int HEIGHT = 16;
  private static final int WIDTH = 8;
  private static final int DEPTH = 4;
  private static final int WARPS_ACROSS = Slabs.SIDE / (PIECES * WIDTH);

  private DoubleProducts() {}

  /** Later GPUs have the instruction, but most run it no faster than their other arithmetic. */
  static boolean suit(Device device) {
    return device.properties().architecture() == TileTarget.HOPPER;
  }

  @CudaKernel(blockDim = Slabs.THREADS, architecture = "sm_90")
  static void multiply(double[][][] a, double[][][] b, double[][][] c, ProductJob job) {
    double[] slabs = Shared.doubles(Slabs.SHARED);
    if (a.length == 0 || b.length == 0 || blockIdx.z() >= c.length) {
      return;
    }
    Product.Corner corner = job.corner(Slabs.SIDE, Slabs.SIDE);
    int warp = threadIdx.x() / Warp.SIZE;
    int top = warp / WARPS_ACROSS * PIECES * HEIGHT;
    int left = warp % WARPS_ACROSS * PIECES * WIDTH;
    int g = threadIdx.x() % Warp.SIZE / 4;
    int t = threadIdx.x() % 4;
    double[] sums = new double[PIECES * PIECES * 4];
    Slabs.forEach(
        job,
        corner,
        new Matrix.Doubles(a[job.batch(a.length)]),
        new Matrix.Doubles(b[job.batch(b.length)]),
        new Numbers.Doubles(slabs),
        new Numbers.Doubles(new double[Slabs.IN_FLIGHT]),
        (ofA, ofB) -> {
          for (@Unroll int k = 0; k < Slabs.DEPTH; k += DEPTH) {
            int own = (k + t) * PITCH + g;
            addProducts(slabs, ofA + own + top, ofB + own + left, sums);
          }
        });
    Matrix result = new Matrix.Doubles(c[blockIdx.z()]);
    for (@Unroll int i = 0; i < sums.length; i++) {
      int row = corner.row() + top + i / 4 / PIECES * HEIGHT + i % 4 / 2 * (HEIGHT / 2) + g;
      int column = corner.column() + left + i / 4 % PIECES * WIDTH + 2 * t + i % 2;
      result.put(row, column, new Numbers.Doubles(sums), i, job.accumulates());
    }
  }

  private static void addProducts(double[] slabs, int atA, int atB, double[] sums) {
    for (@Unroll int y = 0; y < PIECES; y++) {
      for (@Unroll int x = 0; x < PIECES; x++) {
        int at = (y * PIECES + x) * 4;
        Sums next =
            DoubleMma.multiplyAdd(
                slabs[atA + y * HEIGHT],
                slabs[atA + y * HEIGHT + HEIGHT / 2],
                slabs[atB + x * WIDTH],
                new Sums(sums[at], sums[at + 1], sums[at + 2], sums[at + 3]));
        sums[at] = next.topLeft();
        sums[at + 1] = next.topRight();
        sums[at + 2] = next.bottomLeft();
        sums[at + 3] = next.bottomRight();
      }
    }
  }
}
