package dev.cudakernel.internal;

import dev.cudakernel.TensorMap;
import java.lang.reflect.Array;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A tensor map on the CPU device. A box's corner is given as the instructions take it, with the
 * column first.
 *
 * @param array the rows of a matrix one after the other, or an array of three or four dimensions
 */
public record TensorView(Object array, TensorShape shape) implements TensorMap<Object> {
  private static final int PIECE_BYTES = 16;

  public static TensorView of(TensorMap<?> map) {
    return (TensorView) map;
  }

  public void load(Object shared, int to, long[] barriers, int barrier, int... corner) {
    multicast(shared, to, barriers, barrier, 1 << GridPlace.current().clusterRank(), corner);
  }

  public void multicast(
      Object shared, int to, long[] barriers, int barrier, int ranks, int... corner) {
    GridPlace place = GridPlace.current();
    requireBox(
        shared,
        to,
        corner[0],
        place.isShared(barriers) && ranks > 0 && ranks >> place.clusterSize() == 0);
    for (int rank = 0; rank < place.clusterSize(); rank++) {
      if ((ranks >> rank & 1) != 0) {
        move(place.ofPeer(shared, rank), to, corner, true);
        Phases.change(
            place.ofPeer(barriers, rank),
            barrier,
            0,
            -(long) shape.boxElements() * elementBytes(shared));
      }
    }
  }

  public void store(Object shared, int from, int... corner) {
    requireBox(shared, from, corner[0], IntStream.of(corner).min().orElseThrow() >= 0);
    move(shared, from, corner, false);
  }

  private static int elementBytes(Object shared) {
    return shared instanceof short[] ? Short.BYTES : Integer.BYTES;
  }

  private void requireBox(Object shared, int index, int column, boolean otherDemands) {
    Demands.inBounds(index, 1, Array.getLength(shared));
    Demands.that(
        otherDemands
            && GridPlace.current().isShared(shared)
            && (GridPlace.current().offsetOf(shared) + (long) index * elementBytes(shared))
                    % (shape.swizzled() ? 1024 : 128)
                == 0
            && column * elementBytes(shared) % PIECE_BYTES == 0
            && index <= Array.getLength(shared) - shape.boxElements(),
        Demands.BOX);
  }

  /**
   * Rows and boxes start at whole pieces, so each piece lies all inside the array or all outside.
   */
  private void move(Object shared, int index, int[] corner, boolean loads) {
    int piece = PIECE_BYTES / elementBytes(shared);
    Object zeros = Array.newInstance(shared.getClass().getComponentType(), piece);
    for (int i = 0; i < shape.boxElements(); i += piece) {
      int boxRow = i / shape.boxColumns();
      long x = (long) corner[0] + i % shape.boxColumns();
      long y = (long) corner[1] + boxRow % shape.boxRows();
      boolean isFlat = corner.length == 2;
      Object row = isFlat ? array : elementOf(planeAt(corner, boxRow / shape.boxRows()), y);
      long at = isFlat ? y * shape.columns() + x : x;
      int inBox = index + (i ^ (shape.swizzled() ? i / (8 * piece) % 8 * piece : 0));
      if (row == null || x < 0 || x >= shape.columns() || y < 0 || at >= Array.getLength(row)) {
        if (loads) {
          System.arraycopy(zeros, 0, shared, inBox, piece);
        }
      } else if (loads) {
        System.arraycopy(row, (int) at, shared, inBox, piece);
      } else {
        System.arraycopy(shared, inBox, row, (int) at, piece);
      }
    }
  }

  /** The array's plane for one of a box's, which count on through its volumes. */
  private @Nullable Object planeAt(int[] corner, int boxPlane) {
    Object volume =
        corner.length == 3
            ? array
            : elementOf(array, (long) corner[3] + boxPlane / shape.boxPlanes());
    return elementOf(volume, (long) corner[2] + boxPlane % shape.boxPlanes());
  }

  /** Null beyond the array's edges. */
  private static @Nullable Object elementOf(@Nullable Object arrays, long index) {
    return arrays instanceof Object[] all && index >= 0 && index < all.length
        ? all[(int) index]
        : null;
  }
}
