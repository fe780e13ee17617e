/**
 * The typed form of a kernel. It knows nothing of javac, of CUDA C or of launchers.
 *
 * <p>Expressions are pure, and every effect and every check is a statement, so the order of the
 * statements is the order of evaluation. Every conversion is explicit. Control flow keeps the
 * source's structure.
 */
@NullMarked
package dev.cudakernel.processor.ir;

import org.jspecify.annotations.NullMarked;
