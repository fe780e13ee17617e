/** The runtime's workings. Not API: it may change in any release. */
@NullMarked
package dev.cudakernel.runtime.internal;

import org.jspecify.annotations.NullMarked;
