/**
 * Keeps the miscompilations of ptxas, NVIDIA's assembler, away from kernels that are written in
 * Java. The driver holds the same assembler, so the cure is in the PTX, which every GPU's machine
 * code is made from.
 */
@NullMarked
package dev.cudakernel.nvrtc.internal.shield;

import org.jspecify.annotations.NullMarked;
