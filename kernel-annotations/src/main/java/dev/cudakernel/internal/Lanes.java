package dev.cudakernel.internal;

import java.util.function.DoubleBinaryOperator;
import java.util.function.LongBinaryOperator;
import java.util.stream.IntStream;

/**
 * What the lanes of a warp brought to one collective call on the CPU device. Lanes that one JVM
 * thread plays share it, so it works out a vote or a reduction only once.
 */
public final class Lanes {
  /** What a shuffle reads from a lane that took no part, which is unspecified on a GPU. */
  private static final long GARBAGE = 0x7F7F7F7F7F7F7F7FL;

  private int present;
  private final long[] values;
  private final Object[] objects;
  private boolean isCombined;
  private long combined;

  /**
   * Takes the arrays as they are.
   *
   * @param present one bit for each lane that took part
   * @param values by lane
   */
  public Lanes(int present, long[] values, Object[] objects) {
    this.present = present;
    this.values = values;
    this.objects = objects;
  }

  /** Makes it the result of a later call, whose lanes have filled the arrays again. */
  public void renew(int lanes) {
    present = lanes;
    isCombined = false;
  }

  public long[] values() {
    return values;
  }

  public int present() {
    return present;
  }

  public Object[] objects() {
    return objects;
  }

  public long from(int lane) {
    return (present >>> lane & 1) == 0 ? GARBAGE : values[lane];
  }

  public int ballot() {
    return (int) (isCombined ? combined : remember(countVotes()));
  }

  /** The lanes that brought this value, if those that took no part count as bringing 0. */
  public int holding(long value) {
    int lanes = 0;
    for (int lane = 0; lane < values.length; lane++) {
      lanes |= (values[lane] == value ? 1 : 0) << lane;
    }
    return value == 0 ? lanes | ~present : lanes & present;
  }

  private int countVotes() {
    int votes = 0;
    for (int lane = 0; lane < values.length; lane++) {
      votes |= (int) (values[lane] & 1) << lane;
    }
    return votes & present;
  }

  /**
   * Combines the lanes' values in the order of the GPU's code, on which the rounding of a sum
   * depends.
   */
  public long reduce(LongBinaryOperator operator) {
    return isCombined ? combined : remember(combine(operator));
  }

  /** As {@link #reduce}, for values that are the bits of doubles. */
  public double reduceDoubles(DoubleBinaryOperator operator) {
    return Double.longBitsToDouble(
        reduce(
            (a, b) ->
                Double.doubleToRawLongBits(
                    operator.applyAsDouble(
                        Double.longBitsToDouble(a), Double.longBitsToDouble(b)))));
  }

  public static double sumOfFloats(double a, double b) {
    return (float) (a + b);
  }

  private long remember(long result) {
    isCombined = true;
    combined = result;
    return result;
  }

  private long combine(LongBinaryOperator operator) {
    if (present != -1) {
      return IntStream.range(0, values.length)
          .filter(lane -> (present >>> lane & 1) != 0)
          .mapToLong(lane -> values[lane])
          .reduce(operator)
          .orElseThrow();
    }
    long[] partial = values.clone();
    for (int step = partial.length / 2; step > 0; step /= 2) {
      for (int lane = 0; lane < step; lane++) {
        partial[lane] = operator.applyAsLong(partial[lane], partial[lane + step]);
      }
    }
    return partial[0];
  }
}
