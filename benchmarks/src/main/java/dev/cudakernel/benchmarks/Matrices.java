package dev.cudakernel.benchmarks;

import static dev.cudakernel.Gpu.blockIdx;
import static dev.cudakernel.Gpu.syncThreads;
import static dev.cudakernel.Gpu.threadIdx;

import dev.cudakernel.CudaKernel;
import dev.cudakernel.Index;
import dev.cudakernel.Shared;
import dev.cudakernel.runtime.Device;
import dev.cudakernel.runtime.Dim3;
import dev.cudakernel.runtime.LaunchConfig;
import dev.cudakernel.runtime.Range;
import dev.cudakernel.runtime.Slice;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Times workloads on arrays of arrays, beside the same lines on flat arrays. */
public final class Matrices {
  private static final int TILE = 32;
  private static final int ROWS = 8;

  /** A workload, and how to make a launch on arrays of arrays from its flat arguments. */
  record Version(Workload flat, Function<Trial, Runnable> shaped) {}

  private Matrices() {}

  @CudaKernel
  static void stencil(@Index int x, @Index int y, float[][] in, float[][] out) {
    if (x > 0 && y > 0 && y < in.length - 1 && x < in[y].length - 1) {
      out[y][x] = 0.2f * (in[y][x] + in[y][x - 1] + in[y][x + 1] + in[y - 1][x] + in[y + 1][x]);
    }
  }

  @CudaKernel(blockDim = {TILE, ROWS})
  static void transpose(float[][] in, float[][] out) {
    float[][] tile = Shared.floats(TILE, TILE + 1);
    int n = in.length;
    int x = blockIdx.x() * TILE + threadIdx.x();
    int y = blockIdx.y() * TILE + threadIdx.y();
    for (int j = 0; j < TILE; j += ROWS) {
      if (x < n && y + j < n) {
        tile[threadIdx.y() + j][threadIdx.x()] = in[y + j][x];
      }
    }
    syncThreads();
    x = blockIdx.y() * TILE + threadIdx.x();
    y = blockIdx.x() * TILE + threadIdx.y();
    for (int j = 0; j < TILE; j += ROWS) {
      if (x < n && y + j < n) {
        out[y + j][x] = tile[threadIdx.x()][threadIdx.y() + j];
      }
    }
  }

  @CudaKernel(blockDim = {TILE, TILE})
  static void multiply(float[][] a, float[][] b, float[][] c) {
    float[][] tileA = Shared.floats(TILE, TILE);
    float[][] tileB = Shared.floats(TILE, TILE);
    int tx = threadIdx.x();
    int ty = threadIdx.y();
    int column = blockIdx.x() * TILE + tx;
    int row = blockIdx.y() * TILE + ty;
    float sum = 0;
    for (int start = 0; start < b.length; start += TILE) {
      tileA[ty][tx] = a[row][start + tx];
      tileB[ty][tx] = b[start + ty][column];
      syncThreads();
      for (int k = 0; k < TILE; k++) {
        sum = Math.fma(tileA[ty][k], tileB[k][tx], sum);
      }
      syncThreads();
    }
    c[row][column] = sum;
  }

  @CudaKernel
  static void convolve(
      @Index int x, @Index int y, @Index int z, float[][][] in, float[] weights, float[][][] out) {
    if (z > 0
        && z < in.length - 1
        && y > 0
        && y < in[z].length - 1
        && x > 0
        && x < in[z][y].length - 1) {
      float sum = 0;
      for (int dz = -1; dz <= 1; dz++) {
        for (int dy = -1; dy <= 1; dy++) {
          for (int dx = -1; dx <= 1; dx++) {
            sum =
                Math.fma(
                    weights[(dz + 1) * 9 + (dy + 1) * 3 + dx + 1], in[z + dz][y + dy][x + dx], sum);
          }
        }
      }
      out[z][y][x] = sum;
    }
  }

  static List<Version> versions(
      Stencil stencil, Transpose transpose, TiledMatmul product, Convolution3d volume) {
    return List.of(
        new Version(
            stencil,
            trial -> {
              int n = stencil.side();
              List<Slice<float[][]>> m = squares(trial, 2, n);
              return () -> MatricesLauncher.stencil(Range.of(n, n), m.get(0), m.get(1));
            }),
        new Version(
            transpose,
            trial -> {
              int tiles = (transpose.side() + TILE - 1) / TILE;
              LaunchConfig config = LaunchConfig.of(Dim3.of(tiles, tiles), Dim3.of(TILE, ROWS));
              List<Slice<float[][]>> m = squares(trial, 2, transpose.side());
              return () -> MatricesLauncher.transpose(config, m.get(0), m.get(1));
            }),
        new Version(
            product,
            trial -> {
              int n = product.side();
              LaunchConfig config = LaunchConfig.covering(Dim3.of(n, n), Dim3.of(TILE, TILE));
              List<Slice<float[][]>> m = squares(trial, 3, n);
              return () -> MatricesLauncher.multiply(config, m.get(0), m.get(1), m.get(2));
            }),
        new Version(
            volume,
            trial -> {
              long[] shape = {volume.depth(), volume.height(), volume.width()};
              Slice<float[][][]> in = argument(trial, 0).reshape(float[][][].class, shape);
              Slice<float[]> weights = argument(trial, 1).flatten(float[].class);
              Slice<float[][][]> out = argument(trial, 2).reshape(float[][][].class, shape);
              Range range = volume.plan().range();
              return () -> MatricesLauncher.convolve(range, in, weights, out);
            }));
  }

  private static Slice<?> argument(Trial trial, int position) {
    return (Slice<?>) trial.onDevice.values().get(position);
  }

  private static List<Slice<float[][]>> squares(Trial trial, int count, int side) {
    return IntStream.range(0, count)
        .mapToObj(i -> argument(trial, i).reshape(float[][].class, side, side))
        .toList();
  }

  /** Prints the table, for the default device. */
  public static void main(String[] args) {
    System.out.println(Device.getDefault());
    System.out.println("| workload | flat, ms | arrays of arrays, ms | ratio |\n|---|---|---|---|");
    for (Version version :
        versions(
            new Stencil(16384),
            new Transpose(8192),
            new TiledMatmul(2048),
            new Convolution3d(512, 512, 256))) {
      Trial.printBesideChecked(version.flat, version.shaped);
    }
  }
}
