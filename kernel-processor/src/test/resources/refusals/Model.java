class Model {
  @CudaKernel
  static void indexed(@Index int i, int[] out) {
    syncThreads(); // grid-only: Gpu.syncThreads
    int[] tile = Shared.ints(4); // grid-only: a shared array
    out[i] = lane();
  }

  static int lane() {
    return threadIdx.x(); // grid-only: ThreadIdx.x
  }

  @CudaKernel
  static void shared(int n, int[] out) {
    int[] sized = Shared.ints(n); // array-size: 'n' is a parameter
    int[] negative = Shared.ints(2 - 3); // array-size: -1 is negative
    if (n > 0) {
      int[] nested = Shared.ints(4); // shared-placement: Shared.ints
    }
    sized[0] = negative[0] + lane();
    helper();
  }

  static void helper() {
    int[] tile = Shared.ints(4); // shared-placement: in a helper
  }

  @CudaKernel
  static void large() {
    double[] first = Shared.doubles(6144);
    byte[] second = Shared.bytes(1); // shared-size: 49168 bytes
  }

  @Intrinsic("f($1)") static int beyond(int a) { return a; }

  @Intrinsic("$0[0]") static int unindexed(@Intrinsic.Indexed int[] a) { return a[0]; }

  @CudaKernel
  static void intrinsics(int[] out) {
    out[0] = beyond(1); // intrinsic: no parameter for $1
    out[1] = unindexed(out); // intrinsic: then an int
  }
}
