/** Writes a program as CUDA C that a person can read. */
@NullMarked
package dev.cudakernel.processor.cuda;

import org.jspecify.annotations.NullMarked;
