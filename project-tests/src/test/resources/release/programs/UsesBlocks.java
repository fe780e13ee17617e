package programs;

import static dev.cudakernel.Gpu.blockIdx;
import static dev.cudakernel.Gpu.threadIdx;

import blocks.Blocks;
import dev.cudakernel.CudaKernel;
import dev.cudakernel.Shared;
import dev.cudakernel.Warp;
import dev.cudakernel.runtime.LaunchConfig;
import java.util.List;

public class UsesBlocks {
  @CudaKernel(blockDim = 64)
  static void centre(float[] centred, int[] ranks) {
    float[] floats = Shared.floats(64 / Warp.SIZE);
    int[] ints = Shared.ints(64 / Warp.SIZE);
    int i = blockIdx.x() * 64 + threadIdx.x();
    centred[i] = i - Blocks.mean(i, floats);
    ranks[i] = Blocks.flaggedBefore(i % 3 == 0, ints);
  }

  public static void main(String[] args) {
    float[] centred = new float[128];
    int[] ranks = new int[128];
    UsesBlocksLauncher.centre(LaunchConfig.of(2, 64), centred, ranks);
    System.out.println("centred " + List.of(centred[0], centred[63], centred[64], centred[127]));
    System.out.println("ranks " + List.of(ranks[0], ranks[63]));
  }
}
