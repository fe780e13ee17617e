class Reduction {
  @CudaKernel(blockDim = 256)
  static void run(float[] in, float[] total) {
    float[] partial = Shared.floats(256);
    int t = threadIdx.x();
    int i = blockIdx.x() * blockDim.x() + t;
    partial[t] = i < in.length ? in[i] : 0;
    for (int step = 128; step > 0; step /= 2) {
      syncThreads();
      if (t < step) partial[t] += partial[t + step];
    }
    if (t == 0) Atomic.add(total, 0, partial[0]);
  }
}
