class Declarations {
  @CudaKernel void instance(int[] out) {} // instance-kernel: 'instance'
  @CudaKernel private static void hidden(int[] out) {} // private-kernel: 'hidden'
  @CudaKernel static int returns(int[] out) { return 1; } // non-void-kernel: returns int
  @CudaKernel static native void bodiless(int[] out); // bodiless-kernel: 'bodiless'
  @CudaKernel static <T> void generic(T[] out) {} // generic-kernel: 'generic' is generic
  @CudaKernel static void twice(int[] out) {}
  @CudaKernel static void twice(float[] out) {} // overloaded-kernel: 'twice'
  @CudaKernel static void text(String name) {} // parameter-type: java.lang.String
  @CudaKernel static void fiveAxes(int[][][][][] rows) {} // parameter-type: int[][][][][]
  @CudaKernel static void words(String[][] rows) {} // parameter-type: String[][]
  @CudaKernel(source = "any.cu") static native void rowsInC(int[][] rows); // cuda-source: only one dimension
  @CudaKernel static void late(int n, @Index int i) {} // index-parameter: follows a parameter
  @CudaKernel static void wide(@Index long i) {} // index-parameter: has type long
  @CudaKernel static void four(@Index int a, @Index int b, @Index int c, @Index int d) {} // index-parameter: 'd'
  @CudaKernel(blockDim = {64, 32}) static void large() {} // block-dim: [64, 32]
  @CudaKernel(blockDim = 0) static void empty() {} // block-dim: [0]
  @CudaKernel(blockDim = 32) static void indexed(@Index int i) {} // block-dim: index kernel

  private static class Inner {
    @CudaKernel static void run() {} // private-kernel: 'Inner'
  }

  static void callersAddNoErrors(LaunchConfig config) {
    DeclarationsLauncher.instance(config, new int[1]);
    DeclarationsLauncher.hidden(config, new int[1]);
    DeclarationsLauncher.twice(config, new float[1]);
    DeclarationsLauncher.text(config, "name");
    DeclarationsLauncher.wide(Range.of(1));
  }
}
