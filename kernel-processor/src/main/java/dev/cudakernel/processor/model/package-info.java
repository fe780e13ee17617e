/** Kernels as they are declared, for the checks and the launchers alike. */
@NullMarked
package dev.cudakernel.processor.model;

import org.jspecify.annotations.NullMarked;
