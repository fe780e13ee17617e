package dev.cudakernel.algorithms.tiles;

import static dev.cudakernel.Gpu.threadIdx;

import dev.cudakernel.DeviceFunction;
import dev.cudakernel.Unroll;

/** One float for each row of a tile, in registers. Its methods change it in place. */
@DeviceFunction
public final class RowValues {
  /** By line. The four lanes that share a row each hold its value. */
  final float[] values;

  private final Fragments fragments;

  RowValues(Fragments fragments) {
    this.fragments = fragments;
    this.values = new float[fragments.lines()];
  }

  /** The number of its values, which is a constant. */
  public int rows() {
    return fragments.rows;
  }

  /** Another one with the same values. */
  public RowValues copy() {
    RowValues copy = new RowValues(fragments);
    copy.combine(this, (unused, value) -> value);
    return copy;
  }

  /** Replaces each value with a function of it. */
  public void map(FloatTile.Unary function) {
    for (@Unroll int line = 0; line < values.length; line++) {
      values[line] = function.apply(values[line]);
    }
  }

  /** Replaces each value with a function of it and another's value for the same row. */
  public void combine(RowValues other, FloatTile.Binary function) {
    fragments.requireRows(other.rows());
    for (@Unroll int line = 0; line < values.length; line++) {
      values[line] = function.apply(values[line], other.values[line]);
    }
  }

  /** Replaces its values with an array's from an index on, and with zeros outside the array. */
  public void load(float[] array, int first) {
    for (@Unroll int line = 0; line < values.length; line++) {
      int at = first + fragments.rowOf(line);
      values[line] = at >= 0 && at < array.length ? array[at] : 0;
    }
  }

  /** Writes its values to an array from an index on, as far as they lie inside it. */
  public void store(float[] array, int first) {
    for (@Unroll int line = 0; line < values.length; line++) {
      int at = first + fragments.rowOf(line);
      if (threadIdx.x() % 4 == 0 && at >= 0 && at < array.length) {
        array[at] = values[line];
      }
    }
  }
}
