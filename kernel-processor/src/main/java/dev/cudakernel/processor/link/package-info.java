/** Gathers a kernel and all that it calls into one program. */
@NullMarked
package dev.cudakernel.processor.link;

import org.jspecify.annotations.NullMarked;
