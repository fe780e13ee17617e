package dev.cudakernel.examples.llama;

import static java.lang.Float.floatToRawIntBits;

import dev.cudakernel.Float4;
import dev.cudakernel.Half;
import dev.cudakernel.Int4;
import dev.cudakernel.Intrinsic;
import dev.cudakernel.Intrinsic.Indexed;
import java.util.Objects;

/** Accesses that tell the GPU's L2 cache what to hold. The CPU device runs their Java bodies. */
final class Cache {
  /** The address must be a multiple of 16, which the padding of the matrices' rows ensures. */
  private static final String STREAM =
      """
      int x, y, z, w;
      asm volatile("ld.global.cs.v4.s32 {%0, %1, %2, %3}, [%4];"
          : "=r"(x), "=r"(y), "=r"(z), "=r"(w) : "l"(__cvta_generic_to_global($0 + $1)));
      return {x, y, z, w};
      """;

  private Cache() {}

  /** Starts to bring an element into the cache, which takes no register and waits for nothing. */
  @Intrinsic(
      """
      asm volatile("prefetch.L2 [%0];" : : "l"($0 + $1));
      """)
  static void prefetch(@Indexed(writes = false) float[] array, int index) {
    Objects.checkIndex(index, array.length);
  }

  /**
   * Loads 16 bytes, which the cache drops before any others. Weights are read once in a step, and
   * would otherwise push out the keys, the vectors and the kernels' own code.
   */
  @Intrinsic(STREAM)
  static Int4 stream(@Indexed(count = 4, writes = false) float[] array, int index) {
    Float4 four = Float4.load(array, index);
    return new Int4(
        floatToRawIntBits(four.x()),
        floatToRawIntBits(four.y()),
        floatToRawIntBits(four.z()),
        floatToRawIntBits(four.w()));
  }

  @Intrinsic(STREAM)
  static Int4 stream(@Indexed(count = 8, writes = false) Half[] array, int index) {
    return Int4.load(array, index);
  }

  @Intrinsic(STREAM)
  static Int4 stream(@Indexed(count = 16, writes = false) byte[] array, int index) {
    return Int4.load(array, index);
  }
}
