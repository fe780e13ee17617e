package dev.cudakernel.algorithms.tiles;

import static dev.cudakernel.Gpu.threadIdx;
import static dev.cudakernel.internal.TileCopies.BOX;
import static dev.cudakernel.internal.TileCopies.PIECE;

import dev.cudakernel.DeviceFunction;
import dev.cudakernel.Unroll;
import dev.cudakernel.Warp;
import dev.cudakernel.internal.TileCopies;
import dev.cudakernel.internal.TileMemory;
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
  private final int boxRows;

  /** How many of each tile's rows the bulk copies bring. The rest lie below the matrix. */
  private final int copiedRows;

  /** How many of the first tiles the portable copies can move without a test of each piece. */
  private final int wholeSteps;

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
    this.boxRows = TileCopies.boxRows(matrix.length);
    int inside = (int) Math.max(0, Math.min(rows, (long) matrix.length - row));
    // A box must start at a multiple of 8 rows, after which the swizzle repeats.
    int rounded = (inside + 7) & -8;
    this.copiedRows = down ? rows : inside == 0 ? 0 : Math.max(boxRows, rounded);
    this.wholeSteps = block.isHopper ? 0 : wholeSteps(matrix, row, column, panels, down);
  }

  private static <T> int wholeSteps(
      T[][] matrix, int row, int column, Panels tile, boolean goesDown) {
    if (row < 0 || column < 0 || matrix.length == 0 || !TileCopies.hasAlignedRows(matrix)) {
      return 0;
    }
    int down = (matrix.length - row) / tile.rows;
    int across = (matrix[0].length - column) / tile.columns;
    return down <= 0 || across <= 0 ? 0 : goesDown ? down : across;
  }

  int bytes() {
    return panels.bytes();
  }

  /** Whether its tiles have rows that no bulk copy brings. */
  boolean hasUncopiedRows() {
    return copiedRows < panels.rows;
  }

  /** The bytes of the bulk copies for one tile, in which some rows may count twice. */
  int copiedBytes() {
    return ((copiedRows + boxRows - 1) & -boxRows) * panels.columns * Short.BYTES;
  }

  SharedTile<T> tileAt(int place, Runnable whileMultiplying) {
    return new SharedTile<>(block, panels, bfloats, place, false, whileMultiplying);
  }

  private int rowOf(int step) {
    return firstRow + (goesDown ? step * panels.rows : 0);
  }

  private int columnOf(int step) {
    return firstColumn + (goesDown ? 0 : step * panels.columns);
  }

  /** One thread starts Hopper's copies of a step's tile. Its bytes count at a stage's barrier. */
  void startBulkCopies(int step, int place, int stage) {
    if (boxRows == BOX && copiedRows == panels.rows) {
      for (@Unroll int y = 0; y < panels.rows; y += BOX) {
        startBoxes(step, place, stage, y);
      }
    } else {
      for (@Unroll(1) int y = 0; y < copiedRows; y += boxRows) {
        // The last box repeats rows of the one before, which is quicker than reaching outside.
        startBoxes(step, place, stage, Math.min(y, copiedRows - boxRows));
      }
    }
  }

  /** Starts the box from a row on in each panel. That row is a multiple of 8, and so unswizzled. */
  private void startBoxes(int step, int place, int stage, int y) {
    for (@Unroll int x = 0; x < panels.columns; x += BOX) {
      TileCopies.loadBox(
          block.shared,
          place + panels.placeOf(0, x) + y * Panels.ROW_BYTES,
          matrix,
          rowOf(step) + y,
          columnOf(step) + x,
          block.barrier(stage));
    }
  }

  /** The warps after the first write zeros to the rows that no bulk copy brings. */
  void clearUncopiedRows(int place) {
    int stride = (block.threads - Warp.SIZE) * PIECE * Short.BYTES;
    int own = copiedRows * Panels.ROW_BYTES + (threadIdx.x() - Warp.SIZE) * PIECE * Short.BYTES;
    for (@Unroll(1) int at = own; at < panels.panelBytes(); at += stride) {
      for (@Unroll int x = 0; x < panels.columns; x += BOX) {
        TileMemory.clearPiece(block.shared, place + panels.placeOf(0, x) + at);
      }
    }
  }

  /** Each thread starts its share of the portable copies. Eight take one row of a panel. */
  void startCopies(int step, int place) {
    int top = rowOf(step);
    int left = columnOf(step);
    int ownRow = threadIdx.x() / PIECE;
    int ownColumn = threadIdx.x() % PIECE * PIECE;
    int rowsAtOnce = block.threads / PIECE;
    // Rows that lie a multiple of eight apart are swizzled alike.
    int own = place + panels.placeOf(ownRow, ownColumn);
    if (step < wholeSteps) {
      for (@Unroll int y = 0; y < panels.rows; y += rowsAtOnce) {
        for (@Unroll int x = 0; x < panels.columns; x += BOX) {
          if (y + rowsAtOnce <= panels.rows || y + ownRow < panels.rows) {
            int to = own + panels.placeOf(y, x);
            TileCopies.copy(block.shared, to, matrix, top + ownRow, left + ownColumn, y, x);
          }
        }
      }
      return;
    }
    int width = matrix.length == 0 ? 0 : matrix[0].length;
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
