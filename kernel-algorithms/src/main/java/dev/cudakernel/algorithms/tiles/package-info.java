/**
 * Tiles: matrices of constant size that a block works on as a whole, on the tensor cores. Start at
 * {@link dev.cudakernel.algorithms.tiles.Tiles}.
 */
@NullMarked
package dev.cudakernel.algorithms.tiles;

import org.jspecify.annotations.NullMarked;
