/** Stores lowered functions beside their classes, for kernels in other jars. */
@NullMarked
package dev.cudakernel.processor.export;

import org.jspecify.annotations.NullMarked;
