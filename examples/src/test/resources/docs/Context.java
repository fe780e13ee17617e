/** What the manual's fragments take for granted. */
class Context {
  static Device device;
  static CudaStream stream, producer, consumer;
  static CudaEvent start, end;
  static Range range;
  static LaunchConfig config;
  static HostFn publish;
  static int n, steps;
  static double residual;
  static String source, address;
  static float[] xs, ys;
  static Slice<float[]> x, y, a, b, c, in, out, slice, state, input, weights, output, pinnedInput, pinnedOutput;
  static Slice<Fp2[]> left, right, products;

  interface Field<T> { T times(T other); }
  record Fp(long value) implements Field<Fp> { public Fp times(Fp other) { return other; } }
  record Fp2(Fp real, Fp imaginary) implements Field<Fp2> { public Fp2 times(Fp2 other) { return other; } }

  static void gemm(long stream, long a, long b, long c) {}
  static void assemble() {}
}

class Solver { @CudaKernel static void step(@Index int i, float[] state, float[] scratch) {} }

class Net { @CudaKernel static void layer(@Index int i, float[] input, float[] weights, float[] output) {} }
