package dev.cudakernel.benchmarks;

import dev.cudakernel.Atomic;
import dev.cudakernel.CudaKernel;
import dev.cudakernel.Gpu;
import dev.cudakernel.Shared;
import dev.cudakernel.runtime.CudaStream;
import dev.cudakernel.runtime.Device;
import dev.cudakernel.runtime.Dim3;
import dev.cudakernel.runtime.LaunchConfig;
import dev.cudakernel.runtime.Range;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.LongStream;

/** Times the checking device, and how its time and memory grow. It needs no GPU. */
public final class CpuDevices {
  private static final int TILE = 16;
  private static final int RUNS = 5;
  private static final long WARM_UP_NANOS = 2_000_000_000;

  private CpuDevices() {}

  /** Prints medians. */
  public static void main(String[] args) {
    System.out.println("JDK " + Runtime.version().feature() + ", " + Device.cpu());
    float[] matrix = new float[256 * 256];
    float[] result = new float[matrix.length];
    Dim3 tiles = Dim3.of(256 / TILE, 256 / TILE);
    CudaStream checking = Device.checkingCpu().defaultStream();
    LaunchConfig config = LaunchConfig.of(tiles, Dim3.of(TILE, TILE)).on(checking);
    for (boolean onJvmThreads : new boolean[] {true, false}) {
      System.setProperty("cudakernel.cpuThreads", String.valueOf(onJvmThreads));
      print(
          "checked tiled product, 256" + (onJvmThreads ? ", on JVM threads" : ""),
          () -> CpuDevicesLauncher.product(config, matrix, matrix, result, 256));
    }
    for (int scale : new int[] {1, 10, 100}) {
      float[] x = new float[50_000 * scale];
      float[] y = new float[x.length];
      print(
          "checked saxpy, " + x.length,
          () -> SaxpyLauncher.checked(Range.of(x.length).on(checking), 2, x, y));
      int blocks = 50 * scale;
      print(
          "checked chain of blocks, " + blocks,
          () ->
              CpuDevicesLauncher.chain(
                  LaunchConfig.of(blocks, 64).on(checking), new int[64 * blocks], new int[blocks]));
    }
  }

  @CudaKernel(blockDim = {TILE, TILE})
  static void product(float[] a, float[] b, float[] c, int n) {
    float[][] tileA = Shared.floats(TILE, TILE);
    float[][] tileB = Shared.floats(TILE, TILE);
    int x = Gpu.threadIdx.x();
    int y = Gpu.threadIdx.y();
    int column = Gpu.blockIdx.x() * TILE + x;
    int row = Gpu.blockIdx.y() * TILE + y;
    float sum = 0;
    for (int start = 0; start < n; start += TILE) {
      tileA[y][x] = a[row * n + start + x];
      tileB[y][x] = b[(start + y) * n + column];
      Gpu.syncThreads();
      for (int k = 0; k < TILE; k++) {
        sum += tileA[y][k] * tileB[k][x];
      }
      Gpu.syncThreads();
    }
    c[row * n + column] = sum;
  }

  /** Each block waits for the one before, so the last is ordered after all others. */
  @CudaKernel(blockDim = 64)
  static void chain(int[] data, int[] done) {
    int block = Gpu.blockIdx.x();
    int t = Gpu.threadIdx.x();
    while (t == 0 && block > 0 && Atomic.getAcquire(done, block - 1) == 0) {
      // That block sets it.
    }
    Gpu.syncThreads();
    data[64 * block + t] = block == 0 ? t : data[64 * block - 1 - t] + 1;
    Gpu.syncThreads();
    if (t == 0) {
      Atomic.setRelease(done, block, 1);
    }
  }

  private static long collectorMillis() {
    return ManagementFactory.getGarbageCollectorMXBeans().stream()
        .mapToLong(GarbageCollectorMXBean::getCollectionTime)
        .sum();
  }

  private static Map<Long, Long> allocatedByThread() {
    com.sun.management.ThreadMXBean threads =
        (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
    return LongStream.of(threads.getAllThreadIds())
        .boxed()
        .collect(Collectors.toMap(id -> id, threads::getThreadAllocatedBytes));
  }

  /** Thread by thread, since idle ones end meanwhile and take their counts with them. */
  private static long allocatedSince(Map<Long, Long> before) {
    return allocatedByThread().entrySet().stream()
        .mapToLong(now -> Math.max(0, now.getValue() - before.getOrDefault(now.getKey(), 0L)))
        .sum();
  }

  /** The bytes that are allocated bound those that are held. */
  private static void print(String title, Runnable work) {
    long warm = System.nanoTime() + WARM_UP_NANOS;
    while (System.nanoTime() < warm) {
      work.run();
    }
    Map<Long, Long> before = allocatedByThread();
    double[] seconds = new double[RUNS];
    double[] running = new double[RUNS];
    for (int run = 0; run < RUNS; run++) {
      long paused = collectorMillis();
      long start = System.nanoTime();
      work.run();
      seconds[run] = (System.nanoTime() - start) / 1e9;
      running[run] = seconds[run] - (collectorMillis() - paused) / 1e3;
    }
    Arrays.sort(seconds);
    Arrays.sort(running);
    System.out.printf(
        Locale.ROOT,
        "| %s | %.3f s | %.3f s without collections | %.1f MB |%n",
        title,
        seconds[RUNS / 2],
        running[RUNS / 2],
        allocatedSince(before) / 1e6 / RUNS);
  }
}
