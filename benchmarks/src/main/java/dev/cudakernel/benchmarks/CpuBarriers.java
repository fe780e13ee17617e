package dev.cudakernel.benchmarks;

import static dev.cudakernel.Gpu.blockIdx;
import static dev.cudakernel.Gpu.syncThreads;
import static dev.cudakernel.Gpu.threadIdx;

import dev.cudakernel.CudaKernel;
import dev.cudakernel.Shared;
import dev.cudakernel.Warp;
import dev.cudakernel.algorithms.RadixSort;
import dev.cudakernel.runtime.CudaStream;
import dev.cudakernel.runtime.Device;
import dev.cudakernel.runtime.DeviceSlice;
import dev.cudakernel.runtime.Dim3;
import dev.cudakernel.runtime.LaunchConfig;
import java.util.Arrays;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * Times kernels that wait on the CPU device, beside the same steps as plain loops on one thread. It
 * needs no GPU.
 */
public final class CpuBarriers {
  private static final int THREADS = 256;
  private static final int TILE = 16;
  private static final int RUNS = 21;
  private static final int WARM_UP_RUNS = 5;
  private static final long WARM_UP_NANOS = 3_000_000_000L;

  private static final CudaStream STREAM = Device.cpu().defaultStream();

  private CpuBarriers() {}

  /** Prints medians. */
  public static void main(String[] args) {
    System.out.println("JDK " + Runtime.version().feature() + ", " + Device.cpu());
    System.out.println("| work | CPU device, ms | plain Java, ms | ratio |");
    float[] values = random(1 << 16);
    LaunchConfig blocks = LaunchConfig.of(values.length / THREADS, THREADS).on(STREAM);
    compare(
        "block sum of 65,536 floats",
        values.length / THREADS,
        out -> CpuBarriersLauncher.sum(blocks, values, out),
        out -> sumInLoops(values, out));
    compare(
        "block scan of 65,536 floats",
        values.length,
        out -> CpuBarriersLauncher.scan(blocks, values, out),
        out -> scanInLoops(values, out));
    LaunchConfig tiles =
        LaunchConfig.of(Dim3.of(256 / TILE, 256 / TILE), Dim3.of(TILE, TILE)).on(STREAM);
    compare(
        "tiled product, 256",
        values.length,
        out -> CpuDevicesLauncher.product(tiles, values, values, out, 256),
        out -> productInLoops(values, values, out, 256));
    float[] matrix = random(1 << 20);
    float[] vector = random(1 << 10);
    LaunchConfig rows = LaunchConfig.of(vector.length * Warp.SIZE / THREADS, THREADS).on(STREAM);
    compare(
        "matrix of 1,024 times vector, a warp for each row",
        vector.length,
        out -> CpuBarriersLauncher.apply(rows, matrix, vector, out),
        out -> applyInLoops(matrix, vector, out));
    compareSorts();
  }

  private static float[] random(int length) {
    float[] values = new float[length];
    SplittableRandom random = new SplittableRandom(length);
    for (int i = 0; i < length; i++) {
      values[i] = random.nextFloat();
    }
    return values;
  }

  @CudaKernel(blockDim = THREADS)
  static void sum(float[] in, float[] out) {
    float[] partial = Shared.floats(THREADS);
    int t = threadIdx.x();
    partial[t] = in[blockIdx.x() * THREADS + t];
    syncThreads();
    for (int stride = THREADS / 2; stride > 0; stride /= 2) {
      if (t < stride) {
        partial[t] += partial[t + stride];
      }
      syncThreads();
    }
    if (t == 0) {
      out[blockIdx.x()] = partial[0];
    }
  }

  private static void sumInLoops(float[] in, float[] out) {
    for (int block = 0; block < out.length; block++) {
      float[] partial = new float[THREADS];
      for (int t = 0; t < THREADS; t++) {
        partial[t] = in[block * THREADS + t];
      }
      for (int stride = THREADS / 2; stride > 0; stride /= 2) {
        for (int t = 0; t < THREADS; t++) {
          if (t < stride) {
            partial[t] += partial[t + stride];
          }
        }
      }
      out[block] = partial[0];
    }
  }

  @CudaKernel(blockDim = THREADS)
  static void scan(float[] in, float[] out) {
    float[] sums = Shared.floats(THREADS);
    int t = threadIdx.x();
    int i = blockIdx.x() * THREADS + t;
    sums[t] = in[i];
    syncThreads();
    for (int distance = 1; distance < THREADS; distance *= 2) {
      float earlier = t >= distance ? sums[t - distance] : 0;
      syncThreads();
      sums[t] += earlier;
      syncThreads();
    }
    out[i] = sums[t];
  }

  private static void scanInLoops(float[] in, float[] out) {
    for (int start = 0; start < in.length; start += THREADS) {
      float[] sums = new float[THREADS];
      float[] earlier = new float[THREADS];
      for (int t = 0; t < THREADS; t++) {
        sums[t] = in[start + t];
      }
      for (int distance = 1; distance < THREADS; distance *= 2) {
        for (int t = 0; t < THREADS; t++) {
          earlier[t] = t >= distance ? sums[t - distance] : 0;
        }
        for (int t = 0; t < THREADS; t++) {
          sums[t] += earlier[t];
        }
      }
      for (int t = 0; t < THREADS; t++) {
        out[start + t] = sums[t];
      }
    }
  }

  private static void productInLoops(float[] a, float[] b, float[] c, int n) {
    for (int block = 0; block < n / TILE * (n / TILE); block++) {
      int top = block / (n / TILE) * TILE;
      int left = block % (n / TILE) * TILE;
      float[][] tileA = new float[TILE][TILE];
      float[][] tileB = new float[TILE][TILE];
      float[] sums = new float[TILE * TILE];
      for (int start = 0; start < n; start += TILE) {
        for (int y = 0; y < TILE; y++) {
          for (int x = 0; x < TILE; x++) {
            tileA[y][x] = a[(top + y) * n + start + x];
            tileB[y][x] = b[(start + y) * n + left + x];
          }
        }
        addProducts(tileA, tileB, sums);
      }
      for (int t = 0; t < sums.length; t++) {
        c[(top + t / TILE) * n + left + t % TILE] = sums[t];
      }
    }
  }

  private static void addProducts(float[][] tileA, float[][] tileB, float[] sums) {
    for (int y = 0; y < TILE; y++) {
      for (int x = 0; x < TILE; x++) {
        float sum = sums[y * TILE + x];
        for (int k = 0; k < TILE; k++) {
          sum += tileA[y][k] * tileB[k][x];
        }
        sums[y * TILE + x] = sum;
      }
    }
  }

  @CudaKernel(blockDim = THREADS)
  static void apply(float[] matrix, float[] vector, float[] out) {
    int row = (blockIdx.x() * THREADS + threadIdx.x()) / Warp.SIZE;
    float sum = 0;
    for (int column = Warp.laneId(); column < vector.length; column += Warp.SIZE) {
      sum += matrix[row * vector.length + column] * vector[column];
    }
    for (int distance = Warp.SIZE / 2; distance > 0; distance /= 2) {
      sum += Warp.shuffleDown(sum, distance);
    }
    if (Warp.laneId() == 0) {
      out[row] = sum;
    }
  }

  private static void applyInLoops(float[] matrix, float[] vector, float[] out) {
    float[] sums = new float[Warp.SIZE];
    for (int row = 0; row < out.length; row++) {
      for (int lane = 0; lane < Warp.SIZE; lane++) {
        float sum = 0;
        for (int column = lane; column < vector.length; column += Warp.SIZE) {
          sum += matrix[row * vector.length + column] * vector[column];
        }
        sums[lane] = sum;
      }
      for (int distance = Warp.SIZE / 2; distance > 0; distance /= 2) {
        for (int lane = 0; lane < Warp.SIZE; lane++) {
          sums[lane] += sums[lane + distance < Warp.SIZE ? lane + distance : lane];
        }
      }
      out[row] = sums[0];
    }
  }

  private static void compare(
      String title, int results, Consumer<float[]> kernel, Consumer<float[]> loops) {
    float[] actual = new float[results];
    float[] expected = new float[results];
    print(
        title,
        () -> kernel.accept(actual),
        () -> loops.accept(expected),
        () -> Arrays.equals(actual, expected));
  }

  /** Each side's time includes a copy of the keys. */
  private static void compareSorts() {
    int[] keys = new SplittableRandom(1).ints(1_000_000).toArray();
    int[] sorted = new int[keys.length];
    try (DeviceSlice<int[]> slice = Device.cpu().allocate(int[].class, keys.length)) {
      print(
          "`RadixSort` of a million ints, beside `Arrays.sort`",
          () -> {
            slice.copyFrom(keys);
            RadixSort.INTS.sort(slice, STREAM);
            STREAM.synchronize();
          },
          () -> {
            System.arraycopy(keys, 0, sorted, 0, keys.length);
            Arrays.sort(sorted);
          },
          () -> Arrays.equals(slice.toArray(), sorted));
    }
  }

  /** The two sides take turns, so that a change in the machine's speed meets both. */
  private static void print(String title, Runnable kernel, Runnable plain, BooleanSupplier agree) {
    long warm = System.nanoTime() + WARM_UP_NANOS;
    for (int run = 0; run < WARM_UP_RUNS || System.nanoTime() < warm; run++) {
      kernel.run();
      plain.run();
    }
    double[] ours = new double[RUNS];
    double[] theirs = new double[RUNS];
    for (int run = 0; run < RUNS; run++) {
      ours[run] = millisOf(kernel);
      theirs[run] = millisOf(plain);
    }
    if (!agree.getAsBoolean()) {
      throw new IllegalStateException("The two sides of '" + title + "' give different results.");
    }
    Arrays.sort(ours);
    Arrays.sort(theirs);
    System.out.printf(
        Locale.ROOT,
        "| %s | %.2f | %.2f | %.1f |%n",
        title,
        ours[RUNS / 2],
        theirs[RUNS / 2],
        ours[RUNS / 2] / theirs[RUNS / 2]);
  }

  private static double millisOf(Runnable work) {
    long start = System.nanoTime();
    work.run();
    return (System.nanoTime() - start) / 1e6;
  }
}
