package dev.cudakernel.algorithms.tiles;

import static dev.cudakernel.Gpu.syncThreads;
import static dev.cudakernel.Gpu.threadIdx;

import dev.cudakernel.AsyncCopy;
import dev.cudakernel.DeviceFunction;
import dev.cudakernel.Int4;
import dev.cudakernel.Unroll;
import dev.cudakernel.Warp;
import dev.cudakernel.internal.TileMemory;
import dev.cudakernel.internal.TileProducts;
import dev.cudakernel.internal.TileRuleViolation;

/**
 * A tile of 16-bit floats in shared memory: an operand of {@link FloatTile#addProduct}. A method
 * that changes it first waits for the whole block, and all threads see the change when it returns.
 *
 * @param <T> {@code Half} or {@code BFloat16}
 */
@DeviceFunction
public final class SharedTile<T> {
  final Block block;
  final boolean bfloats;
  final boolean isTransposed;

  /** What the tile's pipeline has to do, which a product with the tile as its B can hide. */
  final Runnable whileMultiplying;

  private final Panels panels;
  private final int place;

  SharedTile(
      Block block,
      Panels panels,
      boolean bfloats,
      int place,
      boolean isTransposed,
      Runnable whileMultiplying) {
    this.block = block;
    this.panels = panels;
    this.bfloats = bfloats;
    this.place = place;
    this.isTransposed = isTransposed;
    this.whileMultiplying = whileMultiplying;
  }

  static <T> SharedTile<T> allocate(Block block, boolean bfloats, int rows, int columns) {
    Panels panels = new Panels(block, rows, columns);
    return new SharedTile<>(block, panels, bfloats, block.take(panels.bytes()), false, () -> {});
  }

  /** The number of its rows, which is a constant. */
  public int rows() {
    return isTransposed ? panels.columns : panels.rows;
  }

  /** The number of its columns, which is a constant. */
  public int columns() {
    return isTransposed ? panels.rows : panels.columns;
  }

  /** A view with rows and columns exchanged, which costs nothing. It can only be read. */
  public SharedTile<T> transposed() {
    return new SharedTile<>(block, panels, bfloats, place, !isTransposed, whileMultiplying);
  }

  /** Replaces its elements with those at a place of a matrix. */
  public void load(T[][] matrix, int row, int column) {
    TileSequence<T> source =
        new TileSequence<>(block, matrix, row, column, panels.rows, panels.columns, true);
    prepareToChange();
    if (block.isHopper) {
      block.startCopies(
          () -> {
            TileMemory.expect(block.shared, block.barrier(Block.MAX_STAGES), source.copiedBytes());
            source.startBulkCopies(0, place, Block.MAX_STAGES);
          });
      block.await(Block.MAX_STAGES);
    } else {
      source.startCopies(0, place);
      AsyncCopy.commit();
      AsyncCopy.await(0);
      syncThreads();
    }
  }

  /** Replaces its elements with those of a tile of the same size, rounded to the nearest. */
  public void load(FloatTile source) {
    Fragments fragments = source.fragments;
    fragments.requireSize(rows(), columns());
    prepareToChange();
    for (@Unroll int line = 0; line < fragments.lines(); line++) {
      int[] words = source.inFours(line, bfloats);
      for (@Unroll int i = 0; i < words.length; i += 2) {
        int at = panels.placeOf(fragments.rowOf(line), fragments.firstOfFours() + 8 * i);
        TileMemory.put(block.shared, place + at, words[i], words[i + 1]);
      }
    }
    if (block.isHopper) {
      TileMemory.fenceCopies();
    }
    syncThreads();
  }

  private void prepareToChange() {
    if (isTransposed) {
      throw new TileRuleViolation("a transposed tile can only be read");
    }
    block.hasChangedTile = true;
    syncThreads();
  }

  /**
   * This lane's part of the square of 16 at a place, in the order of {@code Mma.HalfA}: top left,
   * bottom left, top right and bottom right.
   */
  Int4 square(int row, int column) {
    int lane = threadIdx.x() % Warp.SIZE;
    int y = isTransposed ? column : row;
    int x = isTransposed ? row : column;
    // The swizzle of a row depends only on the lane, since y is a multiple of 16.
    int at = place + panels.placeOf(lane % 16, x + lane / 16 * 8) + panels.placeOf(y, 0);
    Int4 stored = TileMemory.loadMatrices(block.shared, at, isTransposed);
    return isTransposed ? new Int4(stored.x(), stored.z(), stored.y(), stored.w()) : stored;
  }

  /** The descriptor for {@code wgmma} of its first element. */
  int descriptor() {
    return TileProducts.describe(block.shared, place, panels.panelBytes());
  }

  /** What to add to that for the element at a place, whose row and column are multiples of 16. */
  int advance(int row, int column) {
    return (isTransposed ? panels.placeOf(column, row) : panels.placeOf(row, column)) >> 4;
  }
}
