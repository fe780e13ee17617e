package dev.cudakernel.algorithms.tiles;

import static dev.cudakernel.Gpu.threadIdx;
import static dev.cudakernel.internal.TileCopies.BOX;
import static dev.cudakernel.internal.TileCopies.PIECE;

import dev.cudakernel.DeviceFunction;
import dev.cudakernel.Unroll;
import dev.cudakernel.internal.TileCopies;
import dev.cudakernel.internal.TileTarget;

/**
 * Tiles that follow each other in a matrix, for {@link Tiles#pipeline} to load.
 *
 * @param <T> {@code Half} or {@code BFloat16}
 */
@DeviceFunction
public final class TileSequence<T> {
  private final Block block;
  private final T[][] matrix;
  private final int firstRow;
  private final int firstColumn;
  private final Panels panels;
  private final boolean goesDown;
  private final boolean bfloats;

  TileSequence(
      Block block, T[][] matrix, int row, int column, int rows, int columns, boolean down) {
    this.block = block;
    this.matrix = matrix;
    this.firstRow = row;
    this.firstColumn = column;
    this.panels = new Panels(block, rows, columns);
    this.goesDown = down;
    this.bfloats = TileTarget.holdsBFloats(matrix);
    if ((column & (PIECE - 1)) != 0) {
      throw new IllegalArgumentException(
          "A shared tile cannot be loaded from column "
              + column
              + ", which is no multiple of 8. Pass a view that starts there instead.");
    }
  }

  int bytes() {
    return panels.bytes();
  }

  SharedTile<T> tileAt(int place) {
    return new SharedTile<>(block, panels, bfloats, place, false);
  }

  private int rowOf(int step) {
    return firstRow + (goesDown ? step * panels.rows : 0);
  }

  private int columnOf(int step) {
    return firstColumn + (goesDown ? 0 : step * panels.columns);
  }

  /** One thread starts Hopper's copies of a step's tile. Its bytes count at a stage's barrier. */
  void startBulkCopies(int step, int place, int stage) {
    for (@Unroll int x = 0; x < panels.columns; x += BOX) {
      for (@Unroll int y = 0; y < panels.rows; y += BOX) {
        TileCopies.loadBox(
            block.shared,
            place + panels.placeOf(y, x),
            matrix,
            rowOf(step) + y,
            columnOf(step) + x,
            block.barrier(stage));
      }
    }
  }

  /** Each thread starts its share of the portable copies. Eight take one row of a panel. */
  void startCopies(int step, int place) {
    int top = rowOf(step);
    int left = columnOf(step);
    int width = matrix.length == 0 ? 0 : matrix[0].length;
    int ownRow = threadIdx.x() / PIECE;
    int ownColumn = threadIdx.x() % PIECE * PIECE;
    int rowsAtOnce = block.threads / PIECE;
    // Rows that lie a multiple of eight apart are swizzled alike.
    int own = place + panels.placeOf(ownRow, ownColumn);
    boolean isWhole =
        top >= 0
            && left >= 0
            && top <= matrix.length - panels.rows
            && left <= width - panels.columns;
    if (isWhole && TileCopies.hasAlignedRows(matrix)) {
      for (@Unroll int y = 0; y < panels.rows; y += rowsAtOnce) {
        for (@Unroll int x = 0; x < panels.columns; x += BOX) {
          if (y + rowsAtOnce <= panels.rows || y + ownRow < panels.rows) {
            int to = own + panels.placeOf(y, x);
            TileCopies.copy(block.shared, to, matrix, top + ownRow + y, left + ownColumn + x);
          }
        }
      }
      return;
    }
    for (@Unroll(1) int y = 0; y + ownRow < panels.rows; y += rowsAtOnce) {
      for (@Unroll(1) int x = 0; x < panels.columns; x += BOX) {
        int row = top + ownRow + y;
        int column = left + ownColumn + x;
        int count = row >= 0 && row < matrix.length && column >= 0 ? width - column : 0;
        TileCopies.copyPart(
            block.shared, own + panels.placeOf(y, x), matrix, row, column, Math.min(count, PIECE));
      }
    }
  }
}
