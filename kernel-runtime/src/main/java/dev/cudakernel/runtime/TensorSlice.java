package dev.cudakernel.runtime;

import java.util.Set;

/**
 * A slice as a matrix that is stored row by row and copied in boxes: the argument for a kernel's
 * {@code TensorMap}. A launch orders and checks it as it does the slice. For more dimensions, see
 * {@link ShapedTensorSlice}.
 *
 * @param <A> {@code short[]}, {@code int[]} or {@code float[]}
 * @param slice the elements, at least one row of them. It must start at a multiple of 16 bytes
 * @param columns the length of a row, which must take a multiple of 16 bytes
 * @param boxRows from 1 to 256
 * @param boxColumns up to 256, in a multiple of 16 bytes
 * @param swizzled whether a box is laid out so that reading down its columns causes no bank
 *     conflicts. Its rows must then take 128 bytes
 */
public record TensorSlice<A>(
    Slice<A> slice, int columns, int boxRows, int boxColumns, boolean swizzled) {
  private static final int PIECE_BYTES = 16;
  private static final int MAX_SIDE = 256;
  private static final int SWIZZLED_BYTES = 128;

  /** Throws {@link IllegalArgumentException} for a shape that the hardware cannot copy. */
  public TensorSlice {
    long size = slice.view.type().size();
    require(
        Set.of("short[]", "int[]", "float[]").contains(slice.view.type().name()),
        slice + " is no matrix of shorts, ints or floats. Reinterpret it.");
    require(
        columns > 0 && !slice.isEmpty() && slice.length() % columns == 0,
        slice + " is not one or more rows of " + columns + " columns. Take a view that is.");
    require(
        slice.isAligned(PIECE_BYTES) && columns * size % PIECE_BYTES == 0,
        "The rows of "
            + slice
            + ", with "
            + columns
            + " columns, do not start at multiples of 16 bytes. Pad them, or copy the view.");
    require(
        boxRows > 0
            && boxRows <= MAX_SIDE
            && boxColumns > 0
            && boxColumns <= MAX_SIDE
            && boxColumns * size % PIECE_BYTES == 0,
        "A box cannot have "
            + boxRows
            + " rows and "
            + boxColumns
            + " columns. Use 1 to 256 of each, and rows of a multiple of 16 bytes.");
    require(
        !swizzled || boxColumns * size == SWIZZLED_BYTES,
        "A swizzled box cannot have "
            + boxColumns
            + " columns. Use "
            + SWIZZLED_BYTES / size
            + ".");
  }

  private static void require(boolean met, String message) {
    if (!met) {
      throw new IllegalArgumentException(message);
    }
  }
}
