package dev.cudakernel.algorithms;

import dev.cudakernel.Warp;

/**
 * An array of floats or of doubles, so that one kernel's code serves both. Values pass as doubles,
 * and a GPU's compiler drops the conversions of a float.
 */
@SuppressWarnings("ArrayRecordComponent")
interface Numbers {
  double get(int index);

  void set(int index, double value);

  /** Adds a product to an element, with one rounding to the array's type. */
  void addProduct(int index, double left, double right);

  /** Replaces an element with its sum over the warp. */
  void addUpWarp(int index);

  record Floats(float[] array) implements Numbers {
    @Override
    public double get(int index) {
      return array[index];
    }

    @Override
    public void set(int index, double value) {
      array[index] = (float) value;
    }

    @Override
    public void addProduct(int index, double left, double right) {
      array[index] = Math.fma((float) left, (float) right, array[index]);
    }

    @Override
    public void addUpWarp(int index) {
      array[index] = Warp.reduceAdd(array[index]);
    }
  }

  record Doubles(double[] array) implements Numbers {
    @Override
    public double get(int index) {
      return array[index];
    }

    @Override
    public void set(int index, double value) {
      array[index] = value;
    }

    @Override
    public void addProduct(int index, double left, double right) {
      array[index] = Math.fma(left, right, array[index]);
    }

    @Override
    public void addUpWarp(int index) {
      array[index] = Warp.reduceAdd(array[index]);
    }
  }
}
