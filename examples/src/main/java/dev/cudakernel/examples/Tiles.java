package dev.cudakernel.examples;

import static dev.cudakernel.Gpu.blockIdx;
import static dev.cudakernel.Gpu.syncThreads;
import static dev.cudakernel.Gpu.threadIdx;

import dev.cudakernel.CudaKernel;
import dev.cudakernel.Shared;
import dev.cudakernel.runtime.Device;
import dev.cudakernel.runtime.Dim3;
import dev.cudakernel.runtime.LaunchConfig;
import java.util.Random;

/** Shared memory: a block loads a tile of each matrix once, and its threads use it many times. */
public final class Tiles {
  private static final int TILE = 16;

  private Tiles() {}

  /** c = a × b, for square matrices of any side. */
  @CudaKernel(blockDim = {TILE, TILE})
  static void multiply(float[] a, float[] b, float[] c, int n) {
    float[][] tileA = Shared.floats(TILE, TILE);
    float[][] tileB = Shared.floats(TILE, TILE);
    int x = threadIdx.x();
    int y = threadIdx.y();
    int column = blockIdx.x() * TILE + x;
    int row = blockIdx.y() * TILE + y;
    float sum = 0;
    for (int start = 0; start < n; start += TILE) {
      tileA[y][x] = row < n && start + x < n ? a[row * n + start + x] : 0;
      tileB[y][x] = column < n && start + y < n ? b[(start + y) * n + column] : 0;
      syncThreads(); // All of both tiles is written.
      for (int k = 0; k < TILE; k++) {
        sum = Math.fma(tileA[y][k], tileB[k][x], sum);
      }
      syncThreads(); // Nobody still reads them.
    }
    if (row < n && column < n) {
      c[row * n + column] = sum;
    }
  }

  /** Multiplies two random matrices. */
  public static void main(String[] args) {
    int n = Device.getDefault().isGpu() ? 500 : 40;
    Random random = new Random();
    float[] a = new float[n * n];
    float[] b = new float[n * n];
    float[] c = new float[n * n];
    for (int i = 0; i < a.length; i++) {
      a[i] = random.nextFloat();
      b[i] = random.nextFloat();
    }

    TilesLauncher.multiply(LaunchConfig.covering(Dim3.of(n, n), Dim3.of(TILE, TILE)), a, b, c, n);

    for (int i = 0; i < c.length; i++) {
      float expected = 0;
      for (int k = 0; k < n; k++) {
        expected = Math.fma(a[i / n * n + k], b[k * n + i % n], expected);
      }
      if (c[i] != expected) {
        throw new AssertionError("Element " + i + " is " + c[i] + ", not " + expected);
      }
    }
    System.out.println("The product of two matrices of " + n + " x " + n + " equals plain Java's.");
  }
}
