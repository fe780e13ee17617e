/** The catalogue of refusals, and findings as values. */
@NullMarked
package dev.cudakernel.processor.diagnostic;

import org.jspecify.annotations.NullMarked;
