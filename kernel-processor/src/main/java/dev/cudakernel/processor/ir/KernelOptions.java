package dev.cudakernel.processor.ir;

import dev.cudakernel.internal.Architecture;
import dev.cudakernel.internal.TileTarget;
import java.util.List;

/**
 * What a kernel's annotations say.
 *
 * @param indices how many index parameters it has; none for a grid kernel
 * @param blockDim three sizes, or none
 * @param minBlocks 0 unless it is set
 * @param maxRegisters 0 unless it is set
 * @param isHopperForm whether tiles use bulk copies and the products of warp groups
 */
public record KernelOptions(
    int indices,
    List<Integer> blockDim,
    boolean checked,
    boolean fastMath,
    int minBlocks,
    int maxRegisters,
    Architecture architecture,
    boolean isHopperForm) {
  public KernelOptions(
      int indices,
      List<Integer> blockDim,
      boolean checked,
      boolean fastMath,
      int minBlocks,
      int maxRegisters,
      Architecture architecture) {
    this(indices, blockDim, checked, fastMath, minBlocks, maxRegisters, architecture, false);
  }

  /** The same for the form of a kernel with tiles that uses Hopper's instructions. */
  public KernelOptions onHopper() {
    Architecture hopper = new Architecture(TileTarget.HOPPER, true);
    return new KernelOptions(
        indices, blockDim, checked, fastMath, minBlocks, maxRegisters, hopper, true);
  }
}
