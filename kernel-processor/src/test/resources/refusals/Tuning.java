class Tuning {
  @CudaKernel(minBlocks = 2) static void anyBlock() {} // tuning: minBlocks needs blockDim
  @CudaKernel(blockDim = 1024, minBlocks = 3) static void crowded() {} // tuning: minBlocks is 3
  @CudaKernel(maxRegisters = 300) static void wide() {} // tuning: maxRegisters is 300
  @CudaKernel(maxRegisters = 16) static void narrow() {} // tuning: from 24 to 255
  @CudaKernel(blockDim = 65, minBlocks = 31) static void partWarps() {} // tuning: 64 warps
  @CudaKernel(blockDim = 800, maxRegisters = 81) static void rounded() {} // tuning: in steps of 8
  @CudaKernel(blockDim = 32, minBlocks = 1, maxRegisters = 32) static void both() {} // tuning: only one can be set
  @CudaKernel(source = "a.cu", maxRegisters = 32) static native void foreign(); // tuning: its own __launch_bounds__

  @CudaKernel static void loops(int[] a) {
    @Unroll int count = a[0]; // tuning: belongs on the variable of a for loop
    for (@Unroll(-1) int i = 0; i < count; i++) a[i]++; // tuning: takes 0 to 1024, not -1
  }
}
