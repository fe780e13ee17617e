package dev.cudakernel.algorithms.tiles;

import static dev.cudakernel.Gpu.threadIdx;

import dev.cudakernel.BFloat16;
import dev.cudakernel.BFloat16x2;
import dev.cudakernel.DeviceFunction;
import dev.cudakernel.Half;
import dev.cudakernel.Half2;
import dev.cudakernel.Int4;
import dev.cudakernel.Unroll;
import dev.cudakernel.Warp;

/**
 * A tile of floats, spread over the registers of a block's threads. Its methods change it in place.
 * A thread has room for about 200 floats of all its tiles together; more are slow.
 */
@DeviceFunction
public final class FloatTile {
  final Fragments fragments;
  final float[] values;

  FloatTile(Fragments fragments) {
    this.fragments = fragments;
    this.values = new float[fragments.lines() * fragments.perLine()];
  }

  /** A function of one float. */
  @FunctionalInterface
  public interface Unary {
    /** The new value. */
    float apply(float value);
  }

  /** A function of two floats. */
  @FunctionalInterface
  public interface Binary {
    /** The new value. */
    float apply(float left, float right);
  }

  /** A function of an element and its place. */
  @FunctionalInterface
  public interface Placed {
    /** The new value, of the element at a row and a column that count from the tile's corner. */
    float apply(int row, int column, float value);
  }

  /** The number of its rows, which is a constant. */
  public int rows() {
    return fragments.rows;
  }

  /** The number of its columns, which is a constant. */
  public int columns() {
    return fragments.columns;
  }

  /** Adds A × B, on the tensor cores. The last bits of the sums depend on the device. */
  public <T> void addProduct(SharedTile<T> a, SharedTile<T> b) {
    new Product(this, a.rows(), a.columns(), b).add(a);
  }

  /** The same for an A in registers, whose elements are first rounded to the type of B's. */
  public <T> void addProduct(FloatTile a, SharedTile<T> b) {
    new Product(this, a.rows(), a.columns(), b).add(a);
  }

  /** Replaces each element with a function of it. */
  public void map(Unary function) {
    for (@Unroll int i = 0; i < values.length; i++) {
      values[i] = function.apply(values[i]);
    }
  }

  /** Replaces each element with a function of it and its place, which one thread calls once. */
  public void map(Placed function) {
    for (@Unroll int line = 0; line < fragments.lines(); line++) {
      for (@Unroll int i = 0; i < fragments.perLine(); i++) {
        int at = fragments.register(line, i);
        int column = fragments.firstColumn() + fragments.offsetOf(i);
        values[at] = function.apply(fragments.rowOf(line), column, values[at]);
      }
    }
  }

  /** Replaces each element with a function of it and the same one of a tile of this size. */
  public void combine(FloatTile other, Binary function) {
    fragments.requireSize(other.rows(), other.columns());
    for (@Unroll int i = 0; i < values.length; i++) {
      values[i] = function.apply(values[i], other.values[i]);
    }
  }

  /** Replaces each element with a function of it and its row's value. */
  public void combine(RowValues other, Binary function) {
    fragments.requireRows(other.rows());
    for (@Unroll int line = 0; line < fragments.lines(); line++) {
      for (@Unroll int i = 0; i < fragments.perLine(); i++) {
        int at = fragments.register(line, i);
        values[at] = function.apply(values[at], other.values[line]);
      }
    }
  }

  /**
   * Joins the elements of each row with a commutative operator, such as a sum or a maximum. The
   * order is not that of the columns, but is the same on every device.
   */
  public RowValues reduceRows(Binary operator) {
    RowValues result = new RowValues(fragments);
    for (@Unroll int line = 0; line < fragments.lines(); line++) {
      float joined = values[fragments.register(line, 0)];
      for (@Unroll int i = 1; i < fragments.perLine(); i++) {
        joined = operator.apply(joined, values[fragments.register(line, i)]);
      }
      joined = operator.apply(joined, Warp.shuffleXor(joined, 1));
      result.values[line] = operator.apply(joined, Warp.shuffleXor(joined, 2));
    }
    return result;
  }

  /** Replaces its elements with those at a place of a matrix. */
  public void load(float[][] matrix, int row, int column) {
    new Moves(this, row, column).load(matrix);
  }

  /** The same from a matrix of {@link Half} or {@link BFloat16}. */
  public <T> void load(T[][] matrix, int row, int column) {
    new Moves(this, row, column).load(matrix);
  }

  /** Replaces its elements with those of a shared tile of this size. */
  public <T> void load(SharedTile<T> source) {
    fragments.requireSize(source.rows(), source.columns());
    for (@Unroll int band = 0; band < fragments.bands(); band++) {
      for (@Unroll int x = 0; x < columns(); x += 16) {
        Int4 square = source.square(fragments.warpRow(band), x);
        int[] pairs = {square.x(), square.y(), square.z(), square.w()};
        for (@Unroll int i = 0; i < 8; i++) {
          short bits = (short) (pairs[i / 2] >> (i % 2 * Short.SIZE));
          values[fragments.register(2 * band, x / 4) + i] = toFloat(bits, source.bfloats);
        }
      }
    }
  }

  /** Writes its elements to a place of a matrix. */
  public void store(float[][] matrix, int row, int column) {
    storeAbove(Integer.MAX_VALUE, matrix, row, column);
  }

  /** The same to a matrix of {@link Half} or {@link BFloat16}, rounded to the nearest. */
  public <T> void store(T[][] matrix, int row, int column) {
    storeAbove(Integer.MAX_VALUE, matrix, row, column);
  }

  /** Like {@code store}, but leaves the matrix's rows from {@code end} on as they are. */
  public void storeAbove(int end, float[][] matrix, int row, int column) {
    new Moves(this, row, column).store(matrix, end);
  }

  /** Like {@code store}, but leaves the matrix's rows from {@code end} on as they are. */
  public <T> void storeAbove(int end, T[][] matrix, int row, int column) {
    if (StagedStore.fits(fragments.block)) {
      new StagedStore<>(this, matrix, end).storeAt(row, column);
    } else {
      new Moves(this, row, column).store(matrix, end);
    }
  }

  float toFloat(short bits, boolean bfloats) {
    return bfloats ? new BFloat16(bits).toFloat() : new Half(bits).toFloat();
  }

  /** Two neighbouring registers as 16-bit floats. */
  int pair(int register, boolean bfloats) {
    float low = values[register];
    float high = values[register + 1];
    return bfloats ? BFloat16x2.of(low, high).bits() : Half2.of(low, high).bits();
  }

  /**
   * A line as 16-bit floats, in which each two ints are four neighbours, and lie 16 columns after
   * the two before. Lanes trade for that, so that each store of a warp fills whole sectors.
   */
  int[] inFours(int line, boolean bfloats) {
    int[] words = new int[fragments.perLine() / 2];
    boolean isOdd = threadIdx.x() % 2 == 1;
    for (@Unroll int i = 0; i < words.length; i += 2) {
      int left = pair(fragments.register(line, 2 * i), bfloats);
      int right = pair(fragments.register(line, 2 * i + 2), bfloats);
      int traded = Warp.shuffleXor(isOdd ? left : right, 1);
      words[i] = isOdd ? traded : left;
      words[i + 1] = isOdd ? right : traded;
    }
    return words;
  }
}
