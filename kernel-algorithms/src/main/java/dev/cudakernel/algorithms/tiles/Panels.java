package dev.cudakernel.algorithms.tiles;

import static dev.cudakernel.internal.TileCopies.BOX;
import static dev.cudakernel.internal.TileCopies.PIECE;

import dev.cudakernel.DeviceFunction;
import dev.cudakernel.internal.TileRuleViolation;

/**
 * The layout of a shared tile, which both forms use. It is cut into panels of 64 columns, and each
 * lies row by row. The 16-byte piece {@code p} of row {@code r} is at {@code p ^ (r % 8)}, so that
 * neither a row nor a column meets a bank of shared memory twice.
 */
@DeviceFunction
final class Panels {
  static final int ROW_BYTES = BOX * Short.BYTES;

  /** No GPU has the shared memory for a longer side, and with this one no size overflows. */
  private static final int MAX_SIDE = 2048;

  final Block block;
  final int rows;
  final int columns;

  Panels(Block block, int rows, int columns) {
    this.block = block;
    this.rows = rows;
    this.columns = columns;
    if (!isSide(rows) || !isSide(columns)) {
      throw new TileRuleViolation(
          "the sides of a tile are constant multiples of 64, up to 2048, but this one has "
              + rows
              + " by "
              + columns);
    }
  }

  private boolean isSide(int length) {
    return length > 0 && length <= MAX_SIDE && length % BOX == 0;
  }

  int bytes() {
    return rows * columns * Short.BYTES;
  }

  int panelBytes() {
    return rows * ROW_BYTES;
  }

  /** The bytes from the tile's start to an element. */
  int placeOf(int row, int column) {
    return (column >> 6) * panelBytes()
        + row * ROW_BYTES
        + ((column & (BOX - 1)) ^ (row & (PIECE - 1)) * PIECE) * Short.BYTES;
  }
}
