/** Native bindings and the user's cache. Not API: it may change in any release. */
@NullMarked
package dev.cudakernel.nvrtc.internal;

import org.jspecify.annotations.NullMarked;
