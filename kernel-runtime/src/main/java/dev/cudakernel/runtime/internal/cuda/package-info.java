/** The back end for NVIDIA GPUs. All use of JCuda and JNA is here. */
@NullMarked
package dev.cudakernel.runtime.internal.cuda;

import org.jspecify.annotations.NullMarked;
