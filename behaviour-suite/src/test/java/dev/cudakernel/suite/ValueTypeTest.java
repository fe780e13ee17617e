package dev.cudakernel.suite;

import static dev.cudakernel.suite.Agreement.WIDTH;
import static dev.cudakernel.suite.Agreement.bits;

import dev.cudakernel.CudaKernel;
import dev.cudakernel.Index;
import org.junit.jupiter.api.Test;

class ValueTypeTest {
  /** As a ray tracer would have it: a class, not a record. */
  static final class Vec {
    static final Vec UP = new Vec(0, 1, 0);
    final double x;
    final double y;
    final double z;
    private final int version = 3;
    private final double length;

    Vec(double x, double y, double z) {
      this.x = x;
      this.y = y;
      this.z = z;
      length = Math.sqrt(this.x * x + y * y + z * z);
    }

    Vec(double all) {
      this(all, all, all);
    }

    Vec plus(Vec o) {
      return new Vec(x + o.x, y + o.y, z + o.z);
    }

    Vec unit() {
      return length == 0 ? this : new Vec(x / length, y / length, z / length);
    }

    @Override
    public String toString() {
      return "never translated " + version;
    }
  }

  enum Axis {
    X,
    Y,
    Z;

    Axis next() {
      return this == X ? Y : this == Y ? Z : X;
    }
  }

  record Span(int low, int high) {
    Span {
      if (low > high) {
        int spare = low;
        low = high;
        high = spare;
      }
    }

    @Override
    public int high() {
      return high + 1;
    }
  }

  record Tagged(byte tag, Span span, Axis axis, float weight) {}

  record Pair<A, B>(A first, B second) {
    Pair<B, A> swapped() {
      return new Pair<>(second, first);
    }
  }

  record Window(long[] data, int start) {
    long get(int i) {
      return data[start + i];
    }
  }

  @CudaKernel
  static void values(@Index int i, long[] as, long[] bs, double[] xs, double[] ys, long[] out) {
    int a = (int) as[i];
    int b = (int) bs[i];
    int k = i * WIDTH;
    Vec v = new Vec(xs[i], ys[i], a).plus(Vec.UP).plus(new Vec(b)).unit();
    Axis axis = a > 0 ? Axis.Z : Axis.X.next();
    out[k++] =
        bits(
                switch (axis.next()) {
                  case X -> v.x;
                  case Y -> v.y;
                  case Z -> v.z;
                })
            + v.version;
    out[k++] = axis.ordinal() * 10 + axis.compareTo(Axis.Z);
    Span span = new Span(a, b);
    out[k++] = span.low() * 31L + span.high() + span.high;
    Tagged one = new Tagged((byte) a, span, axis, (float) xs[i]);
    Tagged other = new Tagged(b > 0 ? (byte) b : 0, new Span(b, a), Axis.Z, (float) ys[i]);
    out[k++] =
        (one.equals(other) ? 1 : 0) + (one.equals(one) ? 2 : 0) + (axis.equals(Axis.Y) ? 4 : 0);
    var pair = new Pair<>(span, new Pair<>(axis, v)).swapped();
    out[k++] = pair.second().low() + pair.first().swapped().second().ordinal();
    record Local(int n) {}
    Local local = new Local(a);
    out[k++] = local.n() + (local = new Local(b)).n() + local.n;
    new Window(out, k).data()[k] = new Window(as, i).get(0);
  }

  @Test
  void recordsEnumsAndImmutableClassesAreValues() {
    Agreement.check(ValueTypeTest::values, ValueTypeTestLauncher::values);
  }
}
