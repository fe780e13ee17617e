/**
 * Rewrites the methods in which a CUDA thread can wait into resumable forms, so that one JVM thread
 * can run a whole block. It works on bytecode, when a kernel first runs on a CPU device.
 */
@NullMarked
package dev.cudakernel.runtime.internal.resumable;

import org.jspecify.annotations.NullMarked;
