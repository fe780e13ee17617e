/**
 * Reduce, scan, sort, compaction, histograms, matrix products and random numbers, all written as
 * Java kernels.
 */
@NullMarked
package dev.cudakernel.algorithms;

import org.jspecify.annotations.NullMarked;
