package dev.cudakernel.algorithms;

import dev.cudakernel.DeviceFunction;
import dev.cudakernel.Unroll;
import dev.cudakernel.Warp;
import java.util.function.BinaryOperator;
import java.util.function.DoubleBinaryOperator;
import java.util.function.IntBinaryOperator;
import java.util.function.LongBinaryOperator;

/**
 * Reduce and scan across a warp, for use in your kernels. All 32 lanes must make each call. The
 * operator must be associative, and gets its operands in the order of the lanes.
 */
@DeviceFunction
public final class WarpFold {
  private WarpFold() {}

  /** The values of the lanes up to this one, combined. */
  public static <T> T inclusiveScan(T value, BinaryOperator<T> operator) {
    assert Warp.ballot(true) == Warp.ALL : "All 32 lanes of a warp must take part in a fold.";
    T sum = value;
    for (@Unroll int distance = 1; distance < Warp.SIZE; distance *= 2) {
      T earlier = Warp.shuffleUp(sum, distance);
      if (Warp.laneId() >= distance) {
        sum = operator.apply(earlier, sum);
      }
    }
    return sum;
  }

  /** The values of the lanes before this one, combined. Lane 0 gets the identity. */
  public static <T> T exclusiveScan(T value, T identity, BinaryOperator<T> operator) {
    T earlier = Warp.shuffleUp(inclusiveScan(value, operator), 1);
    return Warp.laneId() == 0 ? identity : earlier;
  }

  /** The values of all lanes, combined, in every lane. */
  public static <T> T reduce(T value, BinaryOperator<T> operator) {
    return Warp.shuffle(inclusiveScan(value, operator), Warp.SIZE - 1);
  }

  /** Like {@link #inclusiveScan}, for ints. */
  public static int inclusiveScanInt(int value, IntBinaryOperator operator) {
    return inclusiveScan(new Boxes.IntBox(value), Boxes.ofInts(operator)).value();
  }

  /** Like {@link #exclusiveScan}, for ints. */
  public static int exclusiveScanInt(int value, int identity, IntBinaryOperator operator) {
    return exclusiveScan(
            new Boxes.IntBox(value), new Boxes.IntBox(identity), Boxes.ofInts(operator))
        .value();
  }

  /** Like {@link #reduce}, for ints. */
  public static int reduceInt(int value, IntBinaryOperator operator) {
    return reduce(new Boxes.IntBox(value), Boxes.ofInts(operator)).value();
  }

  /** Like {@link #inclusiveScan}, for longs. */
  public static long inclusiveScanLong(long value, LongBinaryOperator operator) {
    return inclusiveScan(new Boxes.LongBox(value), Boxes.ofLongs(operator)).value();
  }

  /** Like {@link #exclusiveScan}, for longs. */
  public static long exclusiveScanLong(long value, long identity, LongBinaryOperator operator) {
    return exclusiveScan(
            new Boxes.LongBox(value), new Boxes.LongBox(identity), Boxes.ofLongs(operator))
        .value();
  }

  /** Like {@link #reduce}, for longs. */
  public static long reduceLong(long value, LongBinaryOperator operator) {
    return reduce(new Boxes.LongBox(value), Boxes.ofLongs(operator)).value();
  }

  /** Like {@link #inclusiveScan}, for floats. */
  public static float inclusiveScanFloat(float value, FloatBinaryOperator operator) {
    return inclusiveScan(new Boxes.FloatBox(value), Boxes.ofFloats(operator)).value();
  }

  /** Like {@link #exclusiveScan}, for floats. */
  public static float exclusiveScanFloat(
      float value, float identity, FloatBinaryOperator operator) {
    return exclusiveScan(
            new Boxes.FloatBox(value), new Boxes.FloatBox(identity), Boxes.ofFloats(operator))
        .value();
  }

  /** Like {@link #reduce}, for floats. */
  public static float reduceFloat(float value, FloatBinaryOperator operator) {
    return reduce(new Boxes.FloatBox(value), Boxes.ofFloats(operator)).value();
  }

  /** Like {@link #inclusiveScan}, for doubles. */
  public static double inclusiveScanDouble(double value, DoubleBinaryOperator operator) {
    return inclusiveScan(new Boxes.DoubleBox(value), Boxes.ofDoubles(operator)).value();
  }

  /** Like {@link #exclusiveScan}, for doubles. */
  public static double exclusiveScanDouble(
      double value, double identity, DoubleBinaryOperator operator) {
    return exclusiveScan(
            new Boxes.DoubleBox(value), new Boxes.DoubleBox(identity), Boxes.ofDoubles(operator))
        .value();
  }

  /** Like {@link #reduce}, for doubles. */
  public static double reduceDouble(double value, DoubleBinaryOperator operator) {
    return reduce(new Boxes.DoubleBox(value), Boxes.ofDoubles(operator)).value();
  }
}
