/** Element types, and the memory that holds them. */
@NullMarked
package dev.cudakernel.runtime.internal.memory;

import org.jspecify.annotations.NullMarked;
