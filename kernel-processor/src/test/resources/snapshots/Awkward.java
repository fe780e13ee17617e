class Awkward {
  @CudaKernel(checked = false)
  static void run(@Index int x, @Index int width, int signed, long[] out) {
    int threadIdx = 2, NULL = 3, π = 4, a$b = 5, sqrt = 6, __x = 7, fault = 8;
    rows:
    for (int r = 0; r < signed; r++) {
      do {
        switch (r) {
          case 1:
            continue rows;
          case Integer.MIN_VALUE:
            break rows;
          default:
            if (x++ > width) continue;
        }
        out[r] = r + (r = threadIdx) + scale(NULL) + scale((long) π);
      } while (a$b-- > __x + fault);
    }
    out[0] = (long) Math.sqrt(sqrt * Float.MIN_VALUE);
  }

  static int scale(int n) { return n >>> 1; }

  static long scale(long n) { return n / -1; }
}
