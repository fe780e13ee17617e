package dev.cudakernel.processor.ir;

import java.util.List;

/**
 * What a kernel's annotations say.
 *
 * @param indices how many index parameters it has; none for a grid kernel
 * @param blockDim three sizes, or none
 */
public record KernelOptions(
    int indices, List<Integer> blockDim, boolean checked, boolean fastMath) {}
