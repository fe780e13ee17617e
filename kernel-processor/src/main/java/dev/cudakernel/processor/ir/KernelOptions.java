package dev.cudakernel.processor.ir;

import dev.cudakernel.internal.Architecture;
import java.util.List;

/**
 * What a kernel's annotations say.
 *
 * @param indices how many index parameters it has; none for a grid kernel
 * @param blockDim three sizes, or none
 * @param minBlocks 0 unless it is set
 * @param maxRegisters 0 unless it is set
 */
public record KernelOptions(
    int indices,
    List<Integer> blockDim,
    boolean checked,
    boolean fastMath,
    int minBlocks,
    int maxRegisters,
    Architecture architecture) {}
