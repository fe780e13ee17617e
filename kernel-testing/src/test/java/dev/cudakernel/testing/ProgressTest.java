package dev.cudakernel.testing;

import static dev.cudakernel.Gpu.blockIdx;
import static dev.cudakernel.Gpu.syncThreads;
import static dev.cudakernel.Gpu.threadIdx;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cudakernel.Atomic;
import dev.cudakernel.CudaKernel;
import dev.cudakernel.Warp;
import dev.cudakernel.runtime.Device;
import dev.cudakernel.runtime.LaunchConfig;

class ProgressTest {
  @CudaKernel(blockDim = 128)
  static void waitForTheBlockBefore(int[] totals) {
    int total = 0;
    for (int i = 0; i < 10; i++) {
      total += Warp.reduceAdd(1);
    }
    int before = 0;
    while (blockIdx.x() > 0 && before == 0) {
      before = Atomic.getOpaque(totals, blockIdx.x() - 1);
    }
    syncThreads();
    if (threadIdx.x() == 0) {
      Atomic.setOpaque(totals, blockIdx.x(), before + total);
    }
  }

  @DeviceTest
  void threadsThatSpinLetTheOthersRun(Device device) {
    int[] totals = new int[200];

    ProgressTestLauncher.waitForTheBlockBefore(
        LaunchConfig.of(totals.length, 128).on(device.defaultStream()), totals);

    assertThat(totals[199]).isEqualTo(200 * 10 * Warp.SIZE);
  }
}
