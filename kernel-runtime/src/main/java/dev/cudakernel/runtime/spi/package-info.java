/**
 * What generated launchers call. It stays compatible with them; applications have no use for it.
 */
@NullMarked
package dev.cudakernel.runtime.spi;

import org.jspecify.annotations.NullMarked;
