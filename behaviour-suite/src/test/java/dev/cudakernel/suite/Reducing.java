package dev.cudakernel.suite;

import dev.cudakernel.Combinable;
import dev.cudakernel.Constant;
import dev.cudakernel.CudaKernel;
import dev.cudakernel.CudaRecord;
import dev.cudakernel.Index;
import dev.cudakernel.Reduce;
import java.util.function.IntUnaryOperator;

/**
 * The kernels of {@link ReducingKernelTest}. Each has one variant, since the mock driver tells
 * kernels apart only by their symbols.
 */
final class Reducing {
  /** Not final, so a launch reads it from the JVM. */
  static int modulus = 1009;

  static int bias = 0;

  private Reducing() {}

  record Best(float value, int index) implements Combinable<Best> {
    @Override
    public Best combine(Best later) {
      return later.value > value ? later : this;
    }
  }

  /** The function {@code factor * x + term}. Composing two is associative, and not commutative. */
  record Affine(int factor, int term) implements Combinable<Affine> {
    @Override
    public Affine combine(Affine later) {
      return new Affine(later.factor * factor, later.factor * term + later.term);
    }
  }

  /**
   * Some consecutive numbers. It takes 24 bytes, which is too many for a thread to hold several.
   */
  record Stretch(long from, long to, double sum) implements Combinable<Stretch> {
    @Override
    public Stretch combine(Stretch later) {
      if (to != later.from) {
        throw new IllegalStateException("no neighbours");
      }
      return new Stretch(from, later.to, sum + later.sum);
    }
  }

  /** Its loop would not end with a negative number, as a thread that has faulted may leave one. */
  record Divisor(int value) implements Combinable<Divisor> {
    @Override
    public Divisor combine(Divisor later) {
      int a = value;
      int b = later.value;
      while (a != b) {
        if (a > b) {
          a -= b;
        } else {
          b -= a;
        }
      }
      return new Divisor(a);
    }
  }

  record Residue(short value) implements Combinable<Residue> {
    @Override
    public Residue combine(Residue later) {
      return new Residue((short) ((value + later.value) % modulus));
    }
  }

  @CudaRecord
  record Weighted(int weight, int[] values) {}

  @CudaKernel(reduce = Reduce.SUM)
  static long dot(@Index int i, int[] a, int[] b) {
    return (long) a[i] * b[i];
  }

  @CudaKernel(reduce = Reduce.SUM)
  static float sum(@Index int i, float[] in) {
    return in[i];
  }

  @CudaKernel(reduce = Reduce.SUM)
  static float sumOfRows(@Index int x, @Index int y, float[][] in) {
    return in[y][x];
  }

  @CudaKernel(reduce = Reduce.SUM)
  static double gather(@Index int i, double[] in, int[] at) {
    return in[at[i]];
  }

  @CudaKernel(reduce = Reduce.MIN)
  static float min(@Index int i, float[] in) {
    return in[i];
  }

  @CudaKernel(reduce = Reduce.MAX)
  static double max(@Index int i, float[] in) {
    return in[i];
  }

  @CudaKernel(reduce = Reduce.MIN)
  static long least(@Index int i, byte[] in) {
    return in[i];
  }

  @CudaKernel(reduce = Reduce.MAX)
  static int steepest(@Index int i, int[] in) {
    if (i == 0) {
      return 0;
    }
    return in[i] - in[i - 1];
  }

  @CudaKernel(reduce = Reduce.AND)
  static boolean allBelow(@Index int i, int[] in, int limit) {
    return in[i] < limit;
  }

  @CudaKernel(reduce = Reduce.OR)
  static long bits(@Index int i) {
    return 1L << i / 100;
  }

  @CudaKernel(reduce = Reduce.XOR)
  static int parity(@Index int i, Weighted in, @Constant(3) int step) {
    return twice(in.values()[i], value -> value * in.weight() + step);
  }

  private static int twice(int value, IntUnaryOperator change) {
    return change.applyAsInt(change.applyAsInt(value));
  }

  @CudaKernel(reduce = Reduce.SUM)
  static int addAndSum(@Index int i, int[] in, int[] out) {
    out[i] += in[i];
    return out[i];
  }

  @CudaKernel(reduce = Reduce.COMBINE)
  static Best argmax(@Index int i, float[] in) {
    return new Best(in[i], i);
  }

  @CudaKernel(reduce = Reduce.COMBINE)
  static Affine compose(@Index int x, @Index int y, @Index int z, int[] in, int width, int height) {
    return new Affine(in[(z * height + y) * width + x] | 1, x + 3 * y + 7 * z);
  }

  /** It leaves a gap after one index. */
  @CudaKernel(reduce = Reduce.COMBINE)
  static Stretch stretch(@Index int i, int gap) {
    return new Stretch(i, i == gap ? i : i + 1, 1.0 / (i + 1));
  }

  @CudaKernel(reduce = Reduce.COMBINE)
  static Divisor divisor(@Index int i, int[] in) {
    return new Divisor(in[i]);
  }

  @CudaKernel(reduce = Reduce.COMBINE)
  static Residue residue(@Index int i, int missing) {
    return i == missing ? null : new Residue((short) (i % 100 + bias));
  }

  @CudaKernel(reduce = Reduce.COMBINE, specialize = Affine.class)
  static <T extends Combinable<T>> T fold(@Index int i, T[] in) {
    return in[i];
  }
}
