package dev.cudakernel.algorithms;

import dev.cudakernel.DeviceFunction;
import dev.cudakernel.Local;
import dev.cudakernel.Shared;
import java.util.function.BinaryOperator;
import java.util.function.DoubleBinaryOperator;
import java.util.function.IntBinaryOperator;
import java.util.function.LongBinaryOperator;

/** Primitives as records, so that generic code can handle them. A GPU pays nothing for that. */
@DeviceFunction
@SuppressWarnings("ArrayRecordComponent")
final class Boxes {
  private Boxes() {}

  /** An array of values, whatever it stores them as. */
  interface Cells<T> {
    int length();

    T get(int index);

    void set(int index, T value);

    /** A local array for values like these, of a constant length. */
    T[] local(int length);

    void requireShared();
  }

  record OfValues<T>(T[] array) implements Cells<T> {
    @Override
    public int length() {
      return array.length;
    }

    @Override
    public T get(int index) {
      return array[index];
    }

    @Override
    public void set(int index, T value) {
      array[index] = value;
    }

    @Override
    public T[] local(int length) {
      return Local.like(array, length);
    }

    @Override
    public void requireShared() {
      Shared.require(array);
    }
  }

  record IntBox(int value) {}

  record OfInts(int[] array) implements Cells<IntBox> {
    @Override
    public int length() {
      return array.length;
    }

    @Override
    public IntBox get(int index) {
      return new IntBox(array[index]);
    }

    @Override
    public void set(int index, IntBox box) {
      array[index] = box.value;
    }

    @Override
    public IntBox[] local(int length) {
      return new IntBox[length];
    }

    @Override
    public void requireShared() {
      Shared.require(array);
    }
  }

  static BinaryOperator<IntBox> ofInts(IntBinaryOperator operator) {
    return (a, b) -> new IntBox(operator.applyAsInt(a.value, b.value));
  }

  record LongBox(long value) {}

  record OfLongs(long[] array) implements Cells<LongBox> {
    @Override
    public int length() {
      return array.length;
    }

    @Override
    public LongBox get(int index) {
      return new LongBox(array[index]);
    }

    @Override
    public void set(int index, LongBox box) {
      array[index] = box.value;
    }

    @Override
    public LongBox[] local(int length) {
      return new LongBox[length];
    }

    @Override
    public void requireShared() {
      Shared.require(array);
    }
  }

  static BinaryOperator<LongBox> ofLongs(LongBinaryOperator operator) {
    return (a, b) -> new LongBox(operator.applyAsLong(a.value, b.value));
  }

  record FloatBox(float value) {}

  record OfFloats(float[] array) implements Cells<FloatBox> {
    @Override
    public int length() {
      return array.length;
    }

    @Override
    public FloatBox get(int index) {
      return new FloatBox(array[index]);
    }

    @Override
    public void set(int index, FloatBox box) {
      array[index] = box.value;
    }

    @Override
    public FloatBox[] local(int length) {
      return new FloatBox[length];
    }

    @Override
    public void requireShared() {
      Shared.require(array);
    }
  }

  static BinaryOperator<FloatBox> ofFloats(FloatBinaryOperator operator) {
    return (a, b) -> new FloatBox(operator.applyAsFloat(a.value, b.value));
  }

  record DoubleBox(double value) {}

  record OfDoubles(double[] array) implements Cells<DoubleBox> {
    @Override
    public int length() {
      return array.length;
    }

    @Override
    public DoubleBox get(int index) {
      return new DoubleBox(array[index]);
    }

    @Override
    public void set(int index, DoubleBox box) {
      array[index] = box.value;
    }

    @Override
    public DoubleBox[] local(int length) {
      return new DoubleBox[length];
    }

    @Override
    public void requireShared() {
      Shared.require(array);
    }
  }

  static BinaryOperator<DoubleBox> ofDoubles(DoubleBinaryOperator operator) {
    return (a, b) -> new DoubleBox(operator.applyAsDouble(a.value, b.value));
  }
}
