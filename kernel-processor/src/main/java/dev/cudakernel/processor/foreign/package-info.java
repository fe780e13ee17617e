/** Kernels that are written in CUDA C, and only declared in Java. */
@NullMarked
package dev.cudakernel.processor.foreign;

import org.jspecify.annotations.NullMarked;
