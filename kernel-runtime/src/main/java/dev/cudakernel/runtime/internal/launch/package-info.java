/** Turns a call of a launcher into work on a stream. */
@NullMarked
package dev.cudakernel.runtime.internal.launch;

import org.jspecify.annotations.NullMarked;
