package blocks;

import static dev.cudakernel.Gpu.blockDim;

import dev.cudakernel.DeviceFunction;
import dev.cudakernel.algorithms.BlockFold;

/** A library that calls the device functions of kernel-algorithms. */
@DeviceFunction
public final class Blocks {
  private Blocks() {}

  public static float mean(float value, float[] scratch) {
    return BlockFold.reduceFloat(value, scratch, (p, q) -> p + q) / blockDim.x();
  }

  public static int flaggedBefore(boolean flag, int[] scratch) {
    return BlockFold.exclusiveScanInt(flag ? 1 : 0, 0, scratch, (p, q) -> p + q);
  }
}
