package dev.cudakernel.suite;

import dev.cudakernel.CudaKernel;
import dev.cudakernel.Index;

/** Kernels for tests of the runtime. */
final class Basics {
  private Basics() {}

  @CudaKernel
  static void set(@Index int i, int value, int[] out) {
    out[i] = value;
  }

  @CudaKernel
  static void add(@Index int i, int[] in, int[] out) {
    out[i] += in[i];
  }

  @CudaKernel
  static void combine(@Index int i, int[] a, int[] b, int[] out) {
    out[i] = a[i] + b[i];
  }

  @CudaKernel
  static void poke(int index, int[] out) {
    out[index] = 1;
  }
}
