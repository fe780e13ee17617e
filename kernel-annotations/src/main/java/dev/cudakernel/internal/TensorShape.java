package dev.cudakernel.internal;

/**
 * How a matrix is cut into boxes. It fits a long, so that a launch carries it as it does a number.
 */
public record TensorShape(int columns, int boxRows, int boxColumns, boolean swizzled) {
  /** What a descriptor puts before the array type of a tensor map. */
  public static final String PREFIX = "tensor:";

  public static TensorShape of(long bits) {
    return new TensorShape(
        (int) bits, (int) (bits >> 32) & 0xFFF, (int) (bits >> 44) & 0xFFF, bits < 0);
  }

  public long bits() {
    return columns
        | (long) boxRows << 32
        | (long) boxColumns << 44
        | (swizzled ? Long.MIN_VALUE : 0);
  }
}
