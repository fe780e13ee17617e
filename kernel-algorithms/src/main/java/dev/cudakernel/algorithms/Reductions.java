package dev.cudakernel.algorithms;

import dev.cudakernel.CudaKernel;
import dev.cudakernel.Index;
import dev.cudakernel.Reduce;

/** The reductions of the built-in folds. */
final class Reductions {
  private Reductions() {}

  @CudaKernel(reduce = Reduce.SUM)
  static int intSum(@Index int i, int[] in) {
    return in[i];
  }

  @CudaKernel(reduce = Reduce.MIN)
  static int intMin(@Index int i, int[] in) {
    return in[i];
  }

  @CudaKernel(reduce = Reduce.MAX)
  static int intMax(@Index int i, int[] in) {
    return in[i];
  }

  @CudaKernel(reduce = Reduce.SUM)
  static long longSum(@Index int i, long[] in) {
    return in[i];
  }

  @CudaKernel(reduce = Reduce.MIN)
  static long longMin(@Index int i, long[] in) {
    return in[i];
  }

  @CudaKernel(reduce = Reduce.MAX)
  static long longMax(@Index int i, long[] in) {
    return in[i];
  }

  @CudaKernel(reduce = Reduce.SUM)
  static float floatSum(@Index int i, float[] in) {
    return in[i];
  }

  @CudaKernel(reduce = Reduce.MIN)
  static float floatMin(@Index int i, float[] in) {
    return in[i];
  }

  @CudaKernel(reduce = Reduce.MAX)
  static float floatMax(@Index int i, float[] in) {
    return in[i];
  }

  @CudaKernel(reduce = Reduce.SUM)
  static double doubleSum(@Index int i, double[] in) {
    return in[i];
  }

  @CudaKernel(reduce = Reduce.MIN)
  static double doubleMin(@Index int i, double[] in) {
    return in[i];
  }

  @CudaKernel(reduce = Reduce.MAX)
  static double doubleMax(@Index int i, double[] in) {
    return in[i];
  }
}
