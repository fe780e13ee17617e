package dev.cudakernel.suite;

import static dev.cudakernel.suite.Agreement.WIDTH;
import static dev.cudakernel.suite.Agreement.bits;

import dev.cudakernel.CudaKernel;
import dev.cudakernel.Index;
import java.util.function.DoubleUnaryOperator;
import java.util.function.IntToLongFunction;
import java.util.function.LongBinaryOperator;
import java.util.function.LongFunction;
import java.util.function.LongSupplier;
import java.util.function.LongUnaryOperator;
import java.util.function.ToLongFunction;
import org.junit.jupiter.api.Test;

class FunctionValueTest {
  private static final LongBinaryOperator MIX = (a, b) -> a * 31 + b;

  interface Shape {
    long area();

    default long twice() {
      return 2 * area();
    }
  }

  record Square(long side) implements Shape, Comparable<Square> {
    @Override
    public long area() {
      return side * side;
    }

    @Override
    public int compareTo(Square other) {
      return Long.compare(side, other.side);
    }

    LongUnaryOperator scaler() {
      return n -> n * side + area();
    }
  }

  record Strip(long length) implements Shape {
    @Override
    public long area() {
      return length;
    }

    @Override
    public long twice() {
      return Shape.super.twice() + 1;
    }
  }

  private static long fold(int count, IntToLongFunction element, LongBinaryOperator combine) {
    long total = 1;
    for (int i = 0; i < count; i++) {
      total = combine.applyAsLong(total, element.applyAsLong(i));
    }
    return total;
  }

  private static LongUnaryOperator then(LongUnaryOperator first, LongUnaryOperator second) {
    return n -> second.applyAsLong(first.applyAsLong(n));
  }

  private static <T extends Comparable<T>> T larger(T a, T b) {
    T best;
    if (a.compareTo(b) >= 0) {
      best = a;
    } else {
      best = b;
    }
    return best;
  }

  private static long measure(Shape shape) {
    return shape.twice();
  }

  private static void twice(Runnable action) {
    action.run();
    action.run();
  }

  @CudaKernel
  static void functions(@Index int i, long[] as, long[] bs, double[] xs, double[] ys, long[] out) {
    long a = as[i];
    long b = bs[i];
    int k = i * WIDTH;
    out[k] = fold(3, j -> as[j] + a, MIX);
    out[k + 1] = fold(3, j -> fold(2, m -> j * m + b, Long::sum), Math::max);
    LongUnaryOperator step = then(n -> n ^ b, Long::reverse);
    out[k + 2] = then(step, then(step, new Square(a).scaler())).applyAsLong(a);
    out[k + 3] = larger(new Square(a), new Square(b)).side();
    out[k + 4] = measure(new Square(a)) + measure(new Strip(b)) + measure(() -> a - b);
    Square bound = new Square(a);
    LongSupplier area = bound::area;
    bound = new Square(b);
    LongFunction<Strip> make = Strip::new;
    ToLongFunction<Shape> unbound = Shape::twice;
    out[k + 5] = area.getAsLong() + bound.side() + unbound.applyAsLong(make.apply(b));
    twice(() -> out[k + 6] += a);
    DoubleUnaryOperator root = Math::sqrt;
    Shape shape = new Strip(a);
    out[k + 7] = bits(root.applyAsDouble(xs[i])) + ((Strip) shape).length();
  }

  @Test
  void lambdasInterfacesAndGenericsAreSpecialised() {
    Agreement.check(FunctionValueTest::functions, FunctionValueTestLauncher::functions);
  }
}
