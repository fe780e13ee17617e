package programs;

import static dev.cudakernel.Gpu.blockIdx;
import static dev.cudakernel.Gpu.threadIdx;

import dev.cudakernel.CudaKernel;
import dev.cudakernel.Shared;
import dev.cudakernel.Warp;
import dev.cudakernel.algorithms.BlockFold;
import dev.cudakernel.runtime.LaunchConfig;
import java.util.Arrays;
import java.util.List;

public class UsesBlockFold {
  @CudaKernel(blockDim = 64)
  static void sum(int[] totals, long[] scanned) {
    int[] ints = Shared.ints(64 / Warp.SIZE);
    long[] longs = Shared.longs(64 / Warp.SIZE);
    int i = blockIdx.x() * 64 + threadIdx.x();
    int total = BlockFold.reduceInt(i, ints, (p, q) -> p + q);
    scanned[i] = BlockFold.inclusiveScanLong(i, longs, (p, q) -> p + q);
    if (threadIdx.x() == 0) {
      totals[blockIdx.x()] = total;
    }
  }

  public static void main(String[] args) {
    int[] totals = new int[2];
    long[] scanned = new long[128];
    UsesBlockFoldLauncher.sum(LaunchConfig.of(2, 64), totals, scanned);
    System.out.println("totals " + Arrays.toString(totals));
    System.out.println("scanned " + List.of(scanned[0], scanned[63], scanned[64], scanned[127]));
  }
}
