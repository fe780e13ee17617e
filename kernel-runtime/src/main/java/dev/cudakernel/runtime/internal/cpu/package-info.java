/** The back end that runs a kernel's own method on the JVM. */
@NullMarked
package dev.cudakernel.runtime.internal.cpu;

import org.jspecify.annotations.NullMarked;
