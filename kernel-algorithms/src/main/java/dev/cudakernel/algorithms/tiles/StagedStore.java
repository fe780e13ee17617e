package dev.cudakernel.algorithms.tiles;

import static dev.cudakernel.Gpu.syncThreads;
import static dev.cudakernel.Gpu.threadIdx;
import static dev.cudakernel.algorithms.tiles.Fragments.WARP_ROWS;
import static dev.cudakernel.internal.TileCopies.BOX;
import static dev.cudakernel.internal.TileCopies.PIECE;

import dev.cudakernel.DeviceFunction;
import dev.cudakernel.Int4;
import dev.cudakernel.Unroll;
import dev.cudakernel.Warp;
import dev.cudakernel.internal.TileCopies;
import dev.cudakernel.internal.TileMemory;
import dev.cudakernel.internal.TileTarget;

/**
 * Stores a tile as 16-bit floats by way of free shared memory, in which each warp rearranges 64
 * columns of its rows at a time. The warp then writes whole cache lines, which is faster than the
 * sectors that its registers make up.
 *
 * @param <T> {@code Half} or {@code BFloat16}
 */
@DeviceFunction
final class StagedStore<T> {
  private static final int WARP_BYTES = WARP_ROWS * Panels.ROW_BYTES;

  /** A thread's two rows of a band lie so far apart. They are staged together. */
  private static final int APART = WARP_ROWS / 2;

  private final FloatTile tile;
  private final Fragments fragments;
  private final Block block;
  private final T[][] matrix;
  private final int end;

  /** Rows from {@code end} on are left as they are. */
  StagedStore(FloatTile tile, T[][] matrix, int end) {
    this.tile = tile;
    this.fragments = tile.fragments;
    this.block = fragments.block;
    this.matrix = matrix;
    this.end = end;
  }

  static boolean fits(Block block) {
    return block.spare >= block.threads / Warp.SIZE * WARP_BYTES;
  }

  void storeAt(int top, int left) {
    for (@Unroll int band = 0; band < fragments.bands(); band++) {
      for (@Unroll int x = 0; x < fragments.columns; x += BOX) {
        stage(fragments.register(2 * band, x / 4));
        Warp.sync();
        write(top + fragments.warpRow(band), left + x);
        Warp.sync();
      }
    }
    // Every warp must be done with this memory before it gets another use.
    syncThreads();
  }

  /**
   * Where the left or the right half of a piece lies, for a row and the one {@link #APART} from it.
   * The swizzle keeps both the writers and the readers off each other's banks.
   */
  private int placeOf(int row, int piece, int half) {
    int line = 2 * row + half;
    return block.free
        + threadIdx.x() / Warp.SIZE * WARP_BYTES
        + line * Panels.ROW_BYTES
        + (piece ^ (line & (PIECE - 1))) * PIECE * Short.BYTES;
  }

  private void stage(int firstRegister) {
    boolean bfloats = TileTarget.holdsBFloats(matrix);
    int lane = threadIdx.x() % Warp.SIZE;
    for (@Unroll int piece = 0; piece < BOX / PIECE; piece++) {
      int register = firstRegister + 4 * piece;
      TileMemory.put(
          block.shared,
          placeOf(lane / 4, piece, lane / 2 % 2) + lane % 2 * Long.BYTES,
          tile.pair(register, bfloats),
          tile.pair(register + 2, bfloats));
    }
  }

  private void write(int top, int left) {
    int lane = threadIdx.x() % Warp.SIZE;
    int piece = lane % PIECE;
    for (@Unroll int first = 0; first < APART; first += Warp.SIZE / PIECE) {
      int row = first + lane / PIECE;
      Int4 a = TileMemory.get(block.shared, placeOf(row, piece, 0));
      Int4 b = TileMemory.get(block.shared, placeOf(row, piece, 1));
      write(top + row, left + piece * PIECE, new Int4(a.x(), a.z(), b.x(), b.z()));
      write(top + row + APART, left + piece * PIECE, new Int4(a.y(), a.w(), b.y(), b.w()));
    }
  }

  private void write(int y, int x, Int4 piece) {
    if (y < 0 || y >= Math.min(end, matrix.length)) {
      return;
    }
    T[] row = matrix[y];
    if (x >= 0 && x <= row.length - PIECE && TileCopies.startsPiece(row, x)) {
      TileCopies.storePiece(row, x, piece.x(), piece.y(), piece.z(), piece.w());
      return;
    }
    int[] words = {piece.x(), piece.y(), piece.z(), piece.w()};
    for (@Unroll int i = 0; i < PIECE; i++) {
      int column = x + i;
      if (column >= 0 && column < row.length) {
        TileCopies.setBits(row, column, words[i / 2] >> (i % 2 * Short.SIZE));
      }
    }
  }
}
