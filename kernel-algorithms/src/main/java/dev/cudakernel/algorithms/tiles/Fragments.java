package dev.cudakernel.algorithms.tiles;

import static dev.cudakernel.Gpu.threadIdx;

import dev.cudakernel.DeviceFunction;
import dev.cudakernel.Warp;
import dev.cudakernel.internal.TileCopies;
import dev.cudakernel.internal.TileRuleViolation;

/**
 * The layout of a tile in registers, which suits both {@code wgmma} and {@code mma.sync}.
 *
 * <p>The tile is cut into <i>bands</i>, in which each warp has 16 whole rows. A thread has two rows
 * of each band, its <i>lines</i>, and shares them with three neighbouring lanes. Of each eight
 * columns of a line it holds two.
 */
@DeviceFunction
final class Fragments {
  static final int WARP_ROWS = 16;

  final Block block;
  final int rows;
  final int columns;

  Fragments(Block block, int rows, int columns) {
    this.block = block;
    this.rows = rows;
    this.columns = columns;
    if (rows <= 0 || rows % bandRows() != 0) {
      throw new TileRuleViolation(
          "in this block, the rows of a tile in registers are a constant multiple of "
              + bandRows()
              + ", but this one has "
              + rows);
    }
    if (columns <= 0 || columns % TileCopies.BOX != 0) {
      throw new TileRuleViolation(
          "the columns of a tile are a constant multiple of 64, but this one has " + columns);
    }
  }

  void requireSize(int otherRows, int otherColumns) {
    if (otherRows != rows || otherColumns != columns) {
      throw new TileRuleViolation(
          "a tile of "
              + rows
              + " by "
              + columns
              + " does not fit one of "
              + otherRows
              + " by "
              + otherColumns);
    }
  }

  void requireRows(int otherRows) {
    if (otherRows != rows) {
      throw new TileRuleViolation(rows + " rows do not fit the values of " + otherRows + " rows");
    }
  }

  int bandRows() {
    return block.threads / Warp.SIZE * WARP_ROWS;
  }

  int bands() {
    return rows / bandRows();
  }

  int lines() {
    return 2 * bands();
  }

  /** How many elements of a line a thread holds. */
  int perLine() {
    return columns / 4;
  }

  /** The first row that this warp has in a band. */
  int warpRow(int band) {
    return band * bandRows() + threadIdx.x() / Warp.SIZE * WARP_ROWS;
  }

  int rowOf(int line) {
    return warpRow(line / 2) + line % 2 * 8 + threadIdx.x() % Warp.SIZE / 4;
  }

  /** The column of a thread's first element in each line. */
  int firstColumn() {
    return threadIdx.x() % 4 * 2;
  }

  /** How far from that column its i-th element is. */
  int offsetOf(int i) {
    return i / 2 * 8 + i % 2;
  }

  /** The first column that {@link FloatTile#inFours} gives this thread. */
  int firstOfFours() {
    return threadIdx.x() % 2 * 8 + threadIdx.x() % 4 / 2 * 4;
  }

  /** Where in a thread's registers the i-th element of a line is. */
  int register(int line, int i) {
    return line / 2 * (columns / 2) + i / 2 * 4 + line % 2 * 2 + i % 2;
  }
}
