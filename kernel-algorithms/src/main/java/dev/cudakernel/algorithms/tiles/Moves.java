package dev.cudakernel.algorithms.tiles;

import dev.cudakernel.DeviceFunction;
import dev.cudakernel.Unroll;
import dev.cudakernel.internal.TileCopies;
import dev.cudakernel.internal.TileTarget;

/**
 * Moves a tile between registers and one place of a matrix. A line that lies all inside an aligned
 * row is stored in wide accesses, and any other element by element.
 */
@DeviceFunction
final class Moves {
  private final FloatTile tile;
  private final Fragments fragments;
  private final int top;
  private final int left;

  Moves(FloatTile tile, int top, int left) {
    this.tile = tile;
    this.fragments = tile.fragments;
    this.top = top;
    this.left = left;
  }

  /** What to do with a line whose row the matrix has. */
  private interface LineAction {
    void run(int line, int row);
  }

  /** The element in a column that a row has. */
  private interface Reader {
    float at(int column);
  }

  private void forLinesInside(int height, LineAction action) {
    for (@Unroll int line = 0; line < fragments.lines(); line++) {
      int y = top + fragments.rowOf(line);
      if (y >= 0 && y < height) {
        action.run(line, y);
      }
    }
  }

  void load(float[][] matrix) {
    tile.map(unused -> 0);
    forLinesInside(
        matrix.length,
        (line, y) -> {
          float[] row = matrix[y];
          load(line, row.length, x -> row[x]);
        });
  }

  <T> void load(T[][] matrix) {
    boolean bfloats = TileTarget.holdsBFloats(matrix);
    tile.map(unused -> 0);
    // The bits are converted afterwards, or each few loads would wait for the ones before.
    forLinesInside(
        matrix.length,
        (line, y) -> {
          T[] row = matrix[y];
          load(line, row.length, x -> Float.intBitsToFloat(TileCopies.bitsAt(row, x) & 0xFFFF));
        });
    tile.map(bits -> tile.toFloat((short) Float.floatToRawIntBits(bits), bfloats));
  }

  private void load(int line, int width, Reader reader) {
    for (@Unroll int i = 0; i < fragments.perLine(); i++) {
      int x = left + fragments.firstColumn() + fragments.offsetOf(i);
      if (x >= 0 && x < width) {
        tile.values[fragments.register(line, i)] = reader.at(x);
      }
    }
  }

  void store(float[][] matrix, int end) {
    forLinesInside(Math.min(end, matrix.length), (line, y) -> store(line, matrix[y]));
  }

  private void store(int line, float[] row) {
    int first = left + fragments.firstColumn();
    int span = fragments.columns - 6;
    if (first >= 0 && first <= row.length - span && TileCopies.isAligned(row, first)) {
      for (@Unroll int i = 0; i < fragments.perLine() / 2; i++) {
        int at = fragments.register(line, 2 * i);
        TileCopies.store(row, first + 8 * i, tile.values[at], tile.values[at + 1]);
      }
      return;
    }
    for (@Unroll int i = 0; i < fragments.perLine(); i++) {
      int x = first + fragments.offsetOf(i);
      if (x >= 0 && x < row.length) {
        row[x] = tile.values[fragments.register(line, i)];
      }
    }
  }

  <T> void store(T[][] matrix, int end) {
    boolean bfloats = TileTarget.holdsBFloats(matrix);
    for (@Unroll int line = 0; line < fragments.lines(); line++) {
      int[] words = tile.inFours(line, bfloats);
      int y = top + fragments.rowOf(line);
      if (y >= 0 && y < Math.min(end, matrix.length)) {
        store(words, matrix[y]);
      }
    }
  }

  private <T> void store(int[] words, T[] row) {
    int first = left + fragments.firstOfFours();
    int span = fragments.columns - 12;
    if (first >= 0 && first <= row.length - span && TileCopies.isAligned(row, first)) {
      for (@Unroll int i = 0; i < words.length / 2; i++) {
        TileCopies.store(row, first + 16 * i, words[2 * i], words[2 * i + 1]);
      }
      return;
    }
    for (@Unroll int i = 0; i < 2 * words.length; i++) {
      int x = first + i / 4 * 16 + i % 4;
      if (x >= 0 && x < row.length) {
        TileCopies.setBits(row, x, words[i / 2] >> (i % 2 * Short.SIZE));
      }
    }
  }
}
