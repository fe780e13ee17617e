import dev.cudakernel.*;

class Parameters {
  record Unmarked(float[] values) {}
  @CudaKernel static void unmarked(Unmarked u) {} // parameter-type: with a float[] in it

  @CudaRecord static class Plain {} // cuda-record: is no record
  @CudaRecord record Chain(int[] values, Chain next) {} // cuda-record: holds itself
  @CudaRecord record Box<T>(int[] values) {} // cuda-record: is generic
  @CudaRecord private record Hidden(int[] values) {} // private-kernel: Hidden
  @CudaRecord record Named(String name, int[] values) {} // parameter-type: component 'name'
  @CudaRecord record Texts(String[] lines) {} // parameter-type: component 'lines'
  @CudaRecord record Prices(float[] open, float[] close) {}

  @CudaRecord record Guarded(int count, int[] values) {
    Guarded { // cuda-record: changes 'values'
      values = values.clone();
    }
    @Override public int count() { return 2 * count; } // cuda-record: declares the accessor 'count'
  }

  @CudaRecord record Image(float[] pixels) {}
  @CudaKernel static void many(Image[] images) {} // parameter-type: with a float[] in it
  @CudaKernel(specialize = Image.class) static <T> void generic(T[] all) {} // parameter-type: with a float[] in it
  @CudaKernel static void replacesRow(int[][] rows) { rows[0] = rows[1]; } // jagged-array: replaces a row

  @CudaKernel static void real(@Constant(1) float x) {} // constant: is no int
  @CudaKernel static void index(@Index @Constant(1) int i) {} // constant: is an index
  @CudaKernel static void none(@Constant({}) int n) {} // constant: lists no value
  @CudaKernel static void twice(@Constant({1, 1}) int n) {} // constant: lists a value twice
  @CudaKernel static void most(@Constant({1, 2, 3, 4, 5, 6, 7, 8, 9}) int m, @Constant({1, 2, 3, 4, 5, 6, 7, 8}) int n) {} // constant: 72 variants, but may have 64

  static class Particle { float x; }
  static class Linked { Linked next; }
  class Inner { float x; }
  @CudaKernel static void replaces(Particle[] all) { all[0] = all[1]; } // object-array: stores an object
  @CudaKernel static void linked(Linked[] all) {} // parameter-type: Linked[]
  @CudaKernel static void inner(Inner[] all) {} // parameter-type: Inner[]
  @CudaKernel static void single(Particle one) {} // parameter-type: Particle
  @CudaKernel static void rows(Particle[][] all) {} // parameter-type: Particle[][]
  @CudaSignature interface Tiled { void run(@Constant(1) int n); } // constant: no effect in a signature
}
