/** Passes that change a program but not what it computes. */
@NullMarked
package dev.cudakernel.processor.optimize;

import org.jspecify.annotations.NullMarked;
