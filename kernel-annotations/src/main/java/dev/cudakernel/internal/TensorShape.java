package dev.cudakernel.internal;

/**
 * How an array is cut into boxes. It fits a long that is never 0, so that a launch carries it as it
 * does a number. Each side of a box is from 1 to 256, and is 1 along an axis that the array lacks.
 *
 * @param columns the length of the array's rows
 */
public record TensorShape(
    int columns, int boxVolumes, int boxPlanes, int boxRows, int boxColumns, boolean swizzled) {
  /** What a descriptor puts before the array type of a tensor map. */
  public static final String PREFIX = "tensor:";

  /** The shape of a matrix. */
  public TensorShape(int columns, int boxRows, int boxColumns, boolean swizzled) {
    this(columns, 1, 1, boxRows, boxColumns, swizzled);
  }

  public static TensorShape of(long bits) {
    return new TensorShape(
        (int) bits & Integer.MAX_VALUE,
        sideAt(bits, 56),
        sideAt(bits, 48),
        sideAt(bits, 40),
        sideAt(bits, 32),
        (int) bits < 0);
  }

  private static int sideAt(long bits, int shift) {
    return ((int) (bits >> shift) & 0xFF) + 1;
  }

  public long bits() {
    return columns
        | (swizzled ? 1L << 31 : 0)
        | (boxColumns - 1L) << 32
        | (boxRows - 1L) << 40
        | (boxPlanes - 1L) << 48
        | (boxVolumes - 1L) << 56;
  }

  public int boxElements() {
    return boxVolumes * boxPlanes * boxRows * boxColumns;
  }

  /** The sides of a box in an array of two to four axes, from the outermost on. */
  public int[] box(int rank) {
    return switch (rank) {
      case 2 -> new int[] {boxRows, boxColumns};
      case 3 -> new int[] {boxPlanes, boxRows, boxColumns};
      default -> new int[] {boxVolumes, boxPlanes, boxRows, boxColumns};
    };
  }
}
