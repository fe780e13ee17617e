package dev.cudakernel.testing;

import static dev.cudakernel.Gpu.syncThreads;
import static dev.cudakernel.Gpu.threadIdx;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cudakernel.CudaKernel;
import dev.cudakernel.Shared;
import dev.cudakernel.runtime.Device;
import dev.cudakernel.runtime.KernelFaultException;
import dev.cudakernel.runtime.LaunchConfig;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Takes each barrier out of three classic kernels in turn. */
class BarriersTest {
  private static void barrier(int number, int left) {
    if (number != left) {
      syncThreads();
    }
  }

  @CudaKernel(blockDim = 64)
  static void reduction(int[] data, int left) {
    int[] partial = Shared.ints(64);
    int t = threadIdx.x();
    partial[t] = data[t];
    barrier(0, left);
    for (int step = 32, level = 1; step > 0; step /= 2, level++) {
      if (t < step) {
        partial[t] += partial[t + step];
      }
      barrier(level, left);
    }
    data[t] = partial[0];
  }

  @CudaKernel(blockDim = 64)
  static void scan(int[] data, int left) {
    int[] sums = Shared.ints(64);
    int t = threadIdx.x();
    sums[t] = data[t];
    for (int step = 1, level = 0; step < 64; step *= 2, level += 2) {
      barrier(level, left);
      int earlier = t >= step ? sums[t - step] : 0;
      barrier(level + 1, left);
      sums[t] += earlier;
    }
    data[t] = sums[t];
  }

  /** The first 8 × 8 of the square of a matrix of 16 × 16. */
  @CudaKernel(blockDim = 64)
  static void product(int[] data, int left) {
    int[][] a = Shared.ints(8, 8);
    int[][] b = Shared.ints(8, 8);
    int x = threadIdx.x() % 8;
    int y = threadIdx.x() / 8;
    int sum = 0;
    for (int start = 0; start < 16; start += 8) {
      a[y][x] = data[y * 16 + start + x];
      b[y][x] = data[(start + y) * 16 + x];
      barrier(start / 4, left);
      for (int k = 0; k < 8; k++) {
        sum += a[y][k] * b[k][x];
      }
      barrier(start / 4 + 1, left);
    }
    data[threadIdx.x()] = sum;
  }

  private static int last(String kernel, int left) {
    LaunchConfig block = LaunchConfig.of(1, 64).on(Device.checkingCpu().defaultStream());
    int[] data = IntStream.generate(() -> 1).limit(256).toArray();
    switch (kernel) {
      case "reduction" -> BarriersTestLauncher.reduction(block, data, left);
      case "scan" -> BarriersTestLauncher.scan(block, data, left);
      default -> BarriersTestLauncher.product(block, data, left);
    }
    return data[63];
  }

  @ParameterizedTest
  @CsvSource({"reduction, 7, 64", "scan, 12, 64", "product, 3, 16"})
  void everyNeededBarrierIsMissed(String kernel, int needed, int result) {
    assertThat(last(kernel, -1)).isEqualTo(result);
    for (int barrier = 0; barrier < needed; barrier++) {
      int left = barrier;
      assertThatThrownBy(() -> last(kernel, left), "without barrier %d", left)
          .isInstanceOf(KernelFaultException.class)
          .hasMessageContaining("race");
    }
  }
}
