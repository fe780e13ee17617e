class RegisterMoves {
  @CudaKernel(blockDim = 384, architecture = "sm_90a") static void uncapped() {
    Registers.decreaseTo(40); // registers: with minBlocks
  }
  @CudaKernel(blockDim = 160, minBlocks = 1, architecture = "sm_90a") static void partial() {
    Registers.decreaseTo(40); // registers: whole groups of 128
  }
  @CudaKernel(blockDim = 384, minBlocks = 1, architecture = "sm_90") static void portable() {
    Registers.decreaseTo(40); // architecture: needs sm_90a
  }
  @CudaKernel(blockDim = 384, minBlocks = 1, architecture = "sm_90a") static void variable(int n) {
    Registers.decreaseTo(n); // registers: not a constant
  }
  @CudaKernel(blockDim = 384, minBlocks = 1, architecture = "sm_90a") static void odd() {
    Registers.decreaseTo(44); // registers: 44 registers are not a multiple of 8
  }
  @CudaKernel(blockDim = 384, minBlocks = 1, architecture = "sm_90a") static void upwards() {
    Registers.decreaseTo(176); // registers: starts with 168 registers, so 176 is no decrease
  }
  @CudaKernel(blockDim = 384, minBlocks = 2, architecture = "sm_90a") static void level() {
    Registers.increaseTo(80); // registers: starts with 80 registers, so 80 is no increase
  }
  @CudaKernel(blockDim = 384, minBlocks = 1, architecture = "sm_90a") static void greedy() {
    if (threadIdx.x() < 128) Registers.decreaseTo(32); else Registers.increaseTo(240); // registers: ask for 65536 registers together, but 384 threads with 168 each bring only 64512
  }
  @CudaKernel(blockDim = 384, minBlocks = 1, architecture = "sm_90a") static void split() {
    if (threadIdx.x() < 160) {
      Registers.decreaseTo(40); // registers: thread 160 of its group does not
    } else Registers.increaseTo(176);
  }
  @CudaKernel(blockDim = 384, minBlocks = 1, architecture = "sm_90a") static void absent() {
    if (threadIdx.x() < 128) Registers.decreaseTo(40); // registers: thread 128 makes no call
  }
  @CudaKernel(blockDim = 384, minBlocks = 1, architecture = "sm_90a") static void unknown(int n) {
    if (threadIdx.x() < n) Registers.decreaseTo(40); else Registers.increaseTo(232); // registers: not made of threadIdx and constants
  }
  @CudaKernel(blockDim = 384, minBlocks = 1, architecture = "sm_90a") static void late(int[] a) {
    if (threadIdx.x() < 128) {
      a[0] = 1; // registers: thread 0 comes here before
      Registers.decreaseTo(40);
    } else Registers.increaseTo(232);
  }
  @CudaKernel(blockDim = 384, minBlocks = 1, architecture = "sm_90a") static void twice() {
    if (threadIdx.x() < 128) Registers.decreaseTo(40);
    Registers.increaseTo(176); // registers: a second time
  }
  static void shrink() { Registers.decreaseTo(40); }
  @CudaKernel(blockDim = 384, minBlocks = 1, architecture = "sm_90a") static void again() {
    shrink();
    shrink(); // registers: a second time
  }
  @CudaKernel(blockDim = 384, minBlocks = 1, architecture = "sm_90a") static void hidden() {
    if (threadIdx.x() < 128) shrink(); else Registers.increaseTo(232); // registers: a helper of one branch
  }
  @CudaKernel(blockDim = 384, minBlocks = 1, architecture = "sm_90a") static void looped(int n) {
    while (n-- > 0) Registers.decreaseTo(40); // registers: in a loop
  }
  @CudaKernel(blockDim = 384, minBlocks = 1, architecture = "sm_90a") static void early(int n) {
    if (threadIdx.x() >= n) return; // registers: some threads of a block may leave
    Registers.decreaseTo(40);
  }
}
