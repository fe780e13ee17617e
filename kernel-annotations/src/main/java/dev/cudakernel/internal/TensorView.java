package dev.cudakernel.internal;

import dev.cudakernel.TensorMap;

/** A tensor map on the CPU device. */
public record TensorView(Object array, TensorShape shape) implements TensorMap<Object> {
  private static final int PIECE_BYTES = 16;

  public static TensorView of(TensorMap<?> map) {
    return (TensorView) map;
  }

  public void load(Object shared, int to, int column, int row, long[] barriers, int barrier) {
    multicast(shared, to, column, row, barriers, barrier, 1 << GridPlace.current().clusterRank());
  }

  public void multicast(
      Object shared, int to, int column, int row, long[] barriers, int barrier, int ranks) {
    GridPlace place = GridPlace.current();
    requireBox(
        shared,
        to,
        column,
        place.isShared(barriers) && ranks > 0 && ranks >> place.clusterSize() == 0);
    for (int rank = 0; rank < place.clusterSize(); rank++) {
      if ((ranks >> rank & 1) != 0) {
        move(place.ofPeer(shared, rank), to, column, row, true);
        Phases.change(
            place.ofPeer(barriers, rank),
            barrier,
            0,
            -(long) shape.boxRows() * shape.boxColumns() * elementBytes());
      }
    }
  }

  public void store(Object shared, int from, int column, int row) {
    requireBox(shared, from, column, column >= 0 && row >= 0);
    move(shared, from, column, row, false);
  }

  private int elementBytes() {
    return array instanceof short[] ? Short.BYTES : Integer.BYTES;
  }

  private void requireBox(Object shared, int index, int column, boolean otherDemands) {
    Demands.inBounds(index, 1, java.lang.reflect.Array.getLength(shared));
    Demands.that(
        otherDemands
            && GridPlace.current().isShared(shared)
            && (GridPlace.current().offsetOf(shared) + (long) index * elementBytes())
                    % (shape.swizzled() ? 1024 : 128)
                == 0
            && column * elementBytes() % PIECE_BYTES == 0
            && index
                <= java.lang.reflect.Array.getLength(shared) - shape.boxRows() * shape.boxColumns(),
        Demands.BOX);
  }

  /**
   * Rows and boxes start at whole pieces, so each piece lies all inside the matrix or all outside.
   */
  private void move(Object shared, int index, long column, long row, boolean loads) {
    int piece = PIECE_BYTES / elementBytes();
    Object zeros = java.lang.reflect.Array.newInstance(array.getClass().getComponentType(), piece);
    int rows = java.lang.reflect.Array.getLength(array) / shape.columns();
    for (int i = 0; i < shape.boxRows() * shape.boxColumns(); i += piece) {
      long x = column + i % shape.boxColumns();
      long y = row + i / shape.boxColumns();
      boolean inside = x >= 0 && x < shape.columns() && y >= 0 && y < rows;
      int inMatrix = inside ? (int) (y * shape.columns() + x) : 0;
      int inBox = index + (i ^ (shape.swizzled() ? i / (8 * piece) % 8 * piece : 0));
      if (loads) {
        System.arraycopy(inside ? array : zeros, inMatrix, shared, inBox, piece);
      } else if (inside) {
        System.arraycopy(shared, inBox, array, inMatrix, piece);
      }
    }
  }
}
