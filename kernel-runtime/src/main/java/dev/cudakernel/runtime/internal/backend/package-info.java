/**
 * What a kind of device must provide. Order, lifetimes and argument checks are handled above it.
 */
@NullMarked
package dev.cudakernel.runtime.internal.backend;

import org.jspecify.annotations.NullMarked;
