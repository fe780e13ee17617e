package dev.cudakernel.runtime;

import dev.cudakernel.runtime.internal.memory.Axes;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * A slice of three or four dimensions that is copied in boxes: the argument for a kernel's {@code
 * TensorMap} of such an array. A launch orders and checks it as it does the slice.
 *
 * @param <A> an array of shorts, ints or floats with three or four dimensions
 * @param slice the elements, which may be a block of a larger array. Each row must start and end at
 *     a multiple of 16 bytes
 * @param box the sides of a box in the order of the slice's shape, each from 1 to 256. The last
 *     must take a multiple of 16 bytes
 * @param swizzled whether a box is laid out so that reading down its columns causes no bank
 *     conflicts. Its rows must then take 128 bytes
 */
public record ShapedTensorSlice<A>(Slice<A> slice, List<Integer> box, boolean swizzled) {
  private static final Set<String> ELEMENTS = Set.of("short[]", "int[]", "float[]");
  private static final int PIECE_BYTES = 16;
  private static final int MAX_SIDE = 256;
  private static final int SWIZZLED_BYTES = 128;

  /** No block has this much shared memory, and the limit keeps a box's size within an int. */
  private static final int MAX_BOX_BYTES = 256 * 1024;

  /** Throws {@link IllegalArgumentException} for a shape that the hardware cannot copy. */
  public ShapedTensorSlice {
    box = List.copyOf(box);
    Axes axes = slice.view.region().axes();
    if (axes == null || axes.rank() < 3 || !ELEMENTS.contains(slice.view.region().type().name())) {
      throw new IllegalArgumentException(
          slice
              + " is no array of shorts, ints or floats with three or four dimensions. Reshape it,"
              + " or use TensorSlice for a matrix.");
    }
    if (axes.count() == 0) {
      throw new IllegalArgumentException(slice + " has no elements. Skip the launch.");
    }
    int last = axes.rank() - 1;
    long size = axes.stride(last);
    if (!slice.isAligned(PIECE_BYTES)
        || axes.length(last) * size % PIECE_BYTES != 0
        || IntStream.range(0, last).anyMatch(axis -> axes.stride(axis) % PIECE_BYTES != 0)) {
      throw new IllegalArgumentException(
          "The rows of "
              + slice
              + " do not start and end at multiples of 16 bytes. Pad them, or copy the view.");
    }
    if (box.size() != axes.rank()
        || box.stream().anyMatch(side -> side < 1 || side > MAX_SIDE)
        || box.get(last) * size % PIECE_BYTES != 0
        || box.stream().mapToLong(side -> side).reduce(size, (a, b) -> a * b) > MAX_BOX_BYTES) {
      throw new IllegalArgumentException(
          "A box cannot have the sides "
              + box
              + ". Give "
              + axes.rank()
              + " from 1 to 256, with rows of a multiple of 16 bytes, that fit in shared memory.");
    }
    if (swizzled && box.get(last) * size != SWIZZLED_BYTES) {
      throw new IllegalArgumentException(
          "A swizzled box cannot have "
              + box.get(last)
              + " columns. Use "
              + SWIZZLED_BYTES / size
              + ".");
    }
  }
}
