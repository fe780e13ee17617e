class Saxpy {
  @CudaKernel
  static void run(@Index int i, float a, float[] x, float[] y) {
    y[i] = a * x[i] + y[i];
  }
}
