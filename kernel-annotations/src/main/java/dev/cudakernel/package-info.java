/** The annotations that make a method a kernel, and what a kernel may call. */
@NullMarked
package dev.cudakernel;

import org.jspecify.annotations.NullMarked;
