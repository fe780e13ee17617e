package dev.cudakernel.runtime.internal.cuda.stream;

import static java.util.Objects.requireNonNull;

import dev.cudakernel.internal.TensorShape;
import dev.cudakernel.internal.TileCopies;
import dev.cudakernel.runtime.internal.cuda.driver.Context;
import dev.cudakernel.runtime.internal.memory.Axes;
import dev.cudakernel.runtime.internal.memory.Region;
import java.util.Arrays;

/** Has the driver write a {@code CUtensorMap}. */
final class TensorMaps {
  static final int BYTES = 128;
  static final int ALIGNMENT = 64;

  private static final int UINT8 = 0;
  private static final int UINT16 = 1;
  private static final int UINT32 = 2;
  private static final int UINT64 = 4;
  private static final int SWIZZLE_128B = 3;
  private static final int L2_PROMOTION_128B = 2;
  private static final int TILE_AXES = 4;

  private TensorMaps() {}

  /** Writes the map of an argument. A region without axes is a matrix of the shape's columns. */
  static void encode(Context context, long map, Region array, TensorShape shape) {
    Axes axes = array.axes();
    Axes all =
        axes != null
            ? axes
            : Axes.ofMatrix(array.type().size(), array.length() / shape.columns(), shape.columns());
    encode(context, map, array.along(all), shape.box(all.rank()), shape.swizzled());
  }

  /** Writes the map through which tiles read an array of arrays. It always has four axes. */
  static void encodeForTiles(Context context, long map, Region array) {
    Axes axes = requireNonNull(array.axes()).withRank(TILE_AXES);
    int[] box = {1, 1, TileCopies.boxRows((int) axes.length(2)), TileCopies.BOX};
    encode(context, map, array.along(axes), box, true);
  }

  /**
   * Writes the map of a region with any axes, which may have gaps. The driver refuses an empty one,
   * and one whose start or strides are no multiples of 16 bytes.
   *
   * @param array of elements that have 1, 2, 4 or 8 bytes
   * @param box a side for each axis, from the outermost on
   */
  static void encode(Context context, long map, Region array, int[] box, boolean swizzled) {
    Axes axes = array.axes();
    int rank = axes == null ? 1 : axes.rank();
    // The driver counts axes from the innermost on, and takes no stride for that one.
    long[] lengths = new long[rank];
    long[] strides = new long[Math.max(1, rank - 1)];
    int[] sides = new int[rank];
    int[] steps = new int[rank];
    Arrays.fill(steps, 1);
    for (int i = 0; i < rank; i++) {
      int axis = rank - 1 - i;
      lengths[i] = array.length(axis);
      sides[i] = box[axis];
      if (axes != null && i > 0) {
        // The driver demands an aligned stride even where no step is ever taken.
        strides[i - 1] = lengths[i] == 1 ? (axes.stride(axis) + 15) & -16 : axes.stride(axis);
      }
    }
    context.check(
        "cuTensorMapEncodeTiled",
        context
            .current()
            .cuTensorMapEncodeTiled(
                map,
                dataType(array.type().size()),
                rank,
                array.start(),
                lengths,
                strides,
                sides,
                steps,
                0,
                swizzled ? SWIZZLE_128B : 0,
                L2_PROMOTION_128B,
                0));
  }

  /** A copy only moves bits, so the size of an element is all that matters. */
  private static int dataType(int bytes) {
    return switch (bytes) {
      case Byte.BYTES -> UINT8;
      case Short.BYTES -> UINT16;
      case Integer.BYTES -> UINT32;
      case Long.BYTES -> UINT64;
      default ->
          throw new IllegalArgumentException("No copy moves elements of " + bytes + " bytes.");
    };
  }
}
