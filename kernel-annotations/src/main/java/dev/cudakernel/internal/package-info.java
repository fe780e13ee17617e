/** Shared by the processor and the runtime. Not API: it may change in any release. */
@NullMarked
package dev.cudakernel.internal;

import org.jspecify.annotations.NullMarked;
