package curves;

import dev.cudakernel.DeviceFunction;
import java.util.function.IntUnaryOperator;

/** A library with a table, a loop, a record, a lambda parameter and a check that can fault. */
@DeviceFunction
public final class Curves {
  private static final int[] COEFFICIENTS = {4, 3, 2, 1};

  private Curves() {}

  public record Point(int x, int y) {
    public Point turned() {
      return new Point(-y, x);
    }
  }

  public static int cubic(int x) {
    int sum = 0;
    for (int coefficient : COEFFICIENTS) {
      sum = sum * x + coefficient;
    }
    return sum;
  }

  public static int twice(int x, IntUnaryOperator function) {
    return function.applyAsInt(function.applyAsInt(x));
  }

  public static int slope(int[] values, int i) {
    return values[i + 1] - values[i];
  }
}
