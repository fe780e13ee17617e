import dev.cudakernel.CudaKernel;
import dev.cudakernel.Index;
import dev.cudakernel.runtime.Range;
import dev.cudakernel.runtime.Slice;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;

/** A kernel works on a {@code MemorySegment} in place. It needs JDK 22 or newer. */
public final class Segment {
  private Segment() {}

  @CudaKernel
  static void square(@Index int i, float[] values) {
    values[i] *= values[i];
  }

  /** Prints the squares of four numbers. */
  public static void main(String[] args) {
    try (Arena arena = Arena.ofShared()) {
      MemorySegment segment = arena.allocateFrom(ValueLayout.JAVA_FLOAT, 1, 2, 3, 4);
      long length = segment.byteSize() / Float.BYTES;
      // The slice is closed before the arena frees its memory.
      try (Slice<float[]> values = Slice.wrapHost(float[].class, segment.address(), length, segment)) {
        SegmentLauncher.square(Range.of(length), values);
      }
      System.out.println(Arrays.toString(segment.toArray(ValueLayout.JAVA_FLOAT)));
    }
  }
}
