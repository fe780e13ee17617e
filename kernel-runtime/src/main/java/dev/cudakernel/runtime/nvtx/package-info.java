/**
 * Marks, ranges and synchronization objects that profilers show, through NVTX. They need no GPU and
 * no toolkit, and do next to nothing unless a tool is attached.
 */
@NullMarked
package dev.cudakernel.runtime.nvtx;

import org.jspecify.annotations.NullMarked;
