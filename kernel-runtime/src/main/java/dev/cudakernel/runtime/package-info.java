/** Devices, slices, streams, events and launches. Any thread may call anything here. */
@NullMarked
package dev.cudakernel.runtime;

import org.jspecify.annotations.NullMarked;
