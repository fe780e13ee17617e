package dev.cudakernel.algorithms;

import dev.cudakernel.BFloat16;
import dev.cudakernel.BFloat16x2;
import dev.cudakernel.Double2;
import dev.cudakernel.Float4;
import dev.cudakernel.Half;
import dev.cudakernel.Half2;
import dev.cudakernel.Int4;
import dev.cudakernel.Unroll;

/** A matrix of any type that can be multiplied. Values pass as they do for {@link Numbers}. */
@SuppressWarnings("ArrayRecordComponent")
interface Matrix {
  int rows();

  /** The length of its rows, if it has any. */
  int columns();

  double get(int row, int column);

  void set(int row, int column, double value);

  /** How many elements take 16 bytes. */
  int piece();

  /** Reads so many neighbours in one access. */
  void read(int row, int column, Numbers into);

  /**
   * Writes one of some sums, unless the place is outside. If it accumulates, it first adds the old
   * element.
   */
  default void put(int row, int column, Numbers sums, int index, boolean accumulates) {
    if (row >= 0 && row < rows() && column >= 0 && column < columns()) {
      if (accumulates) {
        sums.addProduct(index, get(row, column), 1);
      }
      set(row, column, sums.get(index));
    }
  }

  record Halves(Half[][] array) implements Matrix {
    @Override
    public int rows() {
      return array.length;
    }

    @Override
    public int columns() {
      return array[0].length;
    }

    @Override
    public double get(int row, int column) {
      return array[row][column].toFloat();
    }

    @Override
    public void set(int row, int column, double value) {
      array[row][column] = Half.of((float) value);
    }

    @Override
    public int piece() {
      return 8;
    }

    @Override
    public void read(int row, int column, Numbers into) {
      int[] words = wordsOf(Int4.load(array[row], column));
      for (@Unroll int i = 0; i < 4; i++) {
        into.set(2 * i, new Half2(words[i]).low().toFloat());
        into.set(2 * i + 1, new Half2(words[i]).high().toFloat());
      }
    }
  }

  record BFloats(BFloat16[][] array) implements Matrix {
    @Override
    public int rows() {
      return array.length;
    }

    @Override
    public int columns() {
      return array[0].length;
    }

    @Override
    public double get(int row, int column) {
      return array[row][column].toFloat();
    }

    @Override
    public void set(int row, int column, double value) {
      array[row][column] = BFloat16.of((float) value);
    }

    @Override
    public int piece() {
      return 8;
    }

    @Override
    public void read(int row, int column, Numbers into) {
      int[] words = wordsOf(Int4.load(array[row], column));
      for (@Unroll int i = 0; i < 4; i++) {
        into.set(2 * i, new BFloat16x2(words[i]).low().toFloat());
        into.set(2 * i + 1, new BFloat16x2(words[i]).high().toFloat());
      }
    }
  }

  private static int[] wordsOf(Int4 four) {
    return new int[] {four.x(), four.y(), four.z(), four.w()};
  }

  record Floats(float[][] array) implements Matrix {
    @Override
    public int rows() {
      return array.length;
    }

    @Override
    public int columns() {
      return array[0].length;
    }

    @Override
    public double get(int row, int column) {
      return array[row][column];
    }

    @Override
    public void set(int row, int column, double value) {
      array[row][column] = (float) value;
    }

    @Override
    public int piece() {
      return 4;
    }

    @Override
    public void read(int row, int column, Numbers into) {
      Float4 four = Float4.load(array[row], column);
      into.set(0, four.x());
      into.set(1, four.y());
      into.set(2, four.z());
      into.set(3, four.w());
    }
  }

  record Doubles(double[][] array) implements Matrix {
    @Override
    public int rows() {
      return array.length;
    }

    @Override
    public int columns() {
      return array[0].length;
    }

    @Override
    public double get(int row, int column) {
      return array[row][column];
    }

    @Override
    public void set(int row, int column, double value) {
      array[row][column] = value;
    }

    @Override
    public int piece() {
      return 2;
    }

    @Override
    public void read(int row, int column, Numbers into) {
      Double2 two = Double2.load(array[row], column);
      into.set(0, two.x());
      into.set(1, two.y());
    }
  }
}
