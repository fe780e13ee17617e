package dev.cudakernel.internal;

/** One thread's part of a {@code wgmma}, on the CPU device. */
public final class GroupProduct {
  private static final int DEPTH = 16;

  private GroupProduct() {}

  /** A of 64 × 16, or B of 16 × N. */
  @FunctionalInterface
  public interface Operand {
    /** The encoding at a row of A or a column of B, and a place along the inner dimension. */
    short at(int line, int k);
  }

  /** The A of which each lane of this warp holds a fragment. */
  public static Operand held(int topLeft, int bottomLeft, int topRight, int bottomRight) {
    Object[] lanes =
        Demands.fromWholeWarp(new int[] {topLeft, bottomLeft, topRight, bottomRight}).clone();
    return (row, k) -> {
      int[] fragment = (int[]) lanes[row % 8 * 4 + k % 8 / 2];
      return (short) (fragment[row % 16 / 8 + k / 8 * 2] >> (k % 2 * Short.SIZE));
    };
  }

  /** Adds the product to this thread's {@code columns / 2} sums, from {@code first} on. */
  public static void add(
      SmallFloat format, float[] sums, int first, int columns, Operand a, Operand b) {
    int thread = GridPlace.current().rank() % 128;
    int row = thread / 32 * 16 + thread % 32 / 4;
    float[] left = new float[2 * DEPTH];
    for (int i = 0; i < left.length; i++) {
      left[i] = format.toFloat(a.at(row + i / DEPTH * 8, i % DEPTH));
    }
    for (int i = 0; i < columns / 4; i++) {
      int at = first + i / 2 * 4 + i % 2;
      double top = sums[at];
      double bottom = sums[at + 2];
      for (int k = 0; k < DEPTH; k++) {
        double right = format.toFloat(b.at(i / 2 * 8 + thread % 4 * 2 + i % 2, k));
        top += left[k] * right;
        bottom += left[DEPTH + k] * right;
      }
      sums[at] = (float) top;
      sums[at + 2] = (float) bottom;
    }
  }
}
