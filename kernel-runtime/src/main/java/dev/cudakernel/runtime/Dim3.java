package dev.cudakernel.runtime;

/**
 * The size of a grid or of a block. Each side lies between 0 and {@link Integer#MAX_VALUE}.
 *
 * @param x the size along the axis that varies fastest
 * @param y the size along the second axis
 * @param z the size along the third axis
 */
public record Dim3(long x, long y, long z) {
  /** Checks the sides. */
  public Dim3 {
    if (((x | y | z) >>> 31) != 0) {
      throw new IllegalArgumentException(
          "A size of "
              + x
              + " x "
              + y
              + " x "
              + z
              + " is out of range. Each side must lie between 0 and "
              + Integer.MAX_VALUE
              + ".");
    }
  }

  /** A size of {@code x} by 1 by 1. */
  public static Dim3 of(long x) {
    return new Dim3(x, 1, 1);
  }

  /** A size of {@code x} by {@code y} by 1. */
  public static Dim3 of(long x, long y) {
    return new Dim3(x, y, 1);
  }

  /** A size of {@code x} by {@code y} by {@code z}. */
  public static Dim3 of(long x, long y, long z) {
    return new Dim3(x, y, z);
  }

  @Override
  public String toString() {
    return x + " x " + y + " x " + z;
  }
}
