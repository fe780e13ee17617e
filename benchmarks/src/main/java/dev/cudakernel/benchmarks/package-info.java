/** Java kernels timed beside the same algorithms in CUDA C. */
@NullMarked
package dev.cudakernel.benchmarks;

import org.jspecify.annotations.NullMarked;
