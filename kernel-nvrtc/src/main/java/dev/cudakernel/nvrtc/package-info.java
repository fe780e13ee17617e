/** Finds and calls NVRTC, NVIDIA's run-time compiler for CUDA C. It needs no GPU and no driver. */
@NullMarked
package dev.cudakernel.nvrtc;

import org.jspecify.annotations.NullMarked;
