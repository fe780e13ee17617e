/**
 * A decoder of Llama models. {@link dev.cudakernel.examples.llama.Decoder} launches the kernels,
 * and is the place to start reading.
 */
@NullMarked
package dev.cudakernel.examples.llama;

import org.jspecify.annotations.NullMarked;
