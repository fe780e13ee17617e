/** Lowers javac's trees to the IR, one method at a time. Whatever it does not know is refused. */
@NullMarked
package dev.cudakernel.processor.front;

import org.jspecify.annotations.NullMarked;
