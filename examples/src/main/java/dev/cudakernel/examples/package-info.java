/** Small programs that check their own results. */
@NullMarked
package dev.cudakernel.examples;

import org.jspecify.annotations.NullMarked;
