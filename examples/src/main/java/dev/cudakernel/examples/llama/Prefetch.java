package dev.cudakernel.examples.llama;

import dev.cudakernel.Half;
import dev.cudakernel.Intrinsic;
import dev.cudakernel.Intrinsic.Indexed;
import java.util.Objects;

/**
 * Starts to bring an element into the GPU's L2 cache, which takes no register and waits for
 * nothing. On the CPU device, only the check of the index is left.
 */
final class Prefetch {
  private static final String PTX =
      """
      asm volatile("prefetch.L2 [%0];" : : "l"($0 + $1));
      """;

  private Prefetch() {}

  @Intrinsic(PTX)
  static void of(@Indexed(writes = false) float[] array, int index) {
    Objects.checkIndex(index, array.length);
  }

  @Intrinsic(PTX)
  static void of(@Indexed(writes = false) Half[] array, int index) {
    Objects.checkIndex(index, array.length);
  }

  @Intrinsic(PTX)
  static void of(@Indexed(writes = false) byte[] array, int index) {
    Objects.checkIndex(index, array.length);
  }
}
