class Architectures {
  @CudaKernel(architecture = "hopper") static void named() {} // architecture: 'hopper' is no name
  @CudaKernel static void map(TensorMap<float[]> matrix) {} // architecture: a TensorMap needs
  @CudaKernel(architecture = "sm_90") static void ofDoubles(TensorMap<double[]> matrix) {} // parameter-type: TensorMap

  @CudaKernel static void silent() {
    AsyncCopy.commit(); // architecture: AsyncCopy.commit needs sm_80
  }

  @CudaKernel(architecture = "sm_100") static void later() {
    Wgmma.commit(); // architecture: needs sm_90a
  }

  record Holder(int[] array) {}

  @CudaKernel static void pointer(int[] a) {
    a[0] = Warp.shuffle(new Holder(a), 0).array()[0]; // unsupported: which holds an array
  }
}
