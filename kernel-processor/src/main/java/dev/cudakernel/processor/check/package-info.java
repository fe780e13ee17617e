/** The rules that a kernel's declaration and its program must keep. */
@NullMarked
package dev.cudakernel.processor.check;

import org.jspecify.annotations.NullMarked;
