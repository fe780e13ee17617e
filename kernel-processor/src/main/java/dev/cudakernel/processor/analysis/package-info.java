/** Facts about a whole program. */
@NullMarked
package dev.cudakernel.processor.analysis;

import org.jspecify.annotations.NullMarked;
