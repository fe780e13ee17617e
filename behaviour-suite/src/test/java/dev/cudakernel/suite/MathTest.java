package dev.cudakernel.suite;

import static dev.cudakernel.suite.Agreement.WIDTH;
import static dev.cudakernel.suite.Agreement.bits;

import dev.cudakernel.CudaKernel;
import dev.cudakernel.Index;
import org.junit.jupiter.api.Test;

class MathTest {
  @CudaKernel
  static void exact(@Index int i, long[] as, long[] bs, double[] xs, double[] ys, long[] out) {
    long a = as[i];
    long b = bs[i];
    double x = xs[i];
    double y = ys[i];
    int k = i * WIDTH;
    out[k++] = Math.abs(a);
    out[k++] = Math.abs((int) a);
    out[k++] = Math.min(a, b) ^ Math.max(a, 3);
    out[k++] = Math.min((int) a, (byte) b) ^ Math.max((int) a, (int) b);
    out[k++] =
        Math.floorDiv(a, b | 1)
            ^ Math.floorDiv((int) a, (int) b | 1)
            ^ Math.floorDiv(a, (int) b | 2);
    out[k++] =
        Math.floorMod(a, b | 1)
            ^ Math.floorMod((int) a, (int) b | 1)
            ^ Math.floorMod(a, (int) b | 2);
    out[k++] = bits(Math.abs(x));
    out[k++] = bits(Math.abs((float) x));
    out[k++] = bits(Math.min(x, y));
    out[k++] = bits(Math.max(x, y));
    out[k++] = bits(Math.min((float) x, (float) y));
    out[k++] = bits(Math.max((float) x, (float) y));
    out[k++] = bits(Math.max((float) x, 0));
    out[k++] = bits(Math.fma(x, y, -x));
    out[k++] = bits(Math.fma((float) x, (float) y, 1f));
    out[k++] = bits(Math.sqrt(x));
    out[k++] = bits((float) Math.sqrt((float) x));
    out[k++] = bits(Math.floor(x));
    out[k++] = bits(Math.ceil(x));
    out[k++] = bits(Math.rint(x));
    out[k++] = Math.round(x);
    out[k++] = Math.round((float) x);
    out[k++] = bits(Math.signum(x));
    out[k++] = bits(Math.signum((float) x));
    out[k++] = y != y ? 0 : bits(Math.copySign(x, y)) ^ bits(Math.copySign((float) x, (float) y));
    out[k++] = bits(Math.toRadians(x + y));
    out[k] = bits(1 / Math.toDegrees(x));
  }

  @Test
  void exactMethodsAgreeBitForBit() {
    Agreement.check(MathTest::exact, MathTestLauncher::exact);
  }
}
