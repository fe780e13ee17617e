import dev.cudakernel.CudaKernel;
import dev.cudakernel.Index;
import dev.cudakernel.runtime.Range;
import dev.cudakernel.runtime.Slice;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.Float8Vector;

/**
 * A kernel works on an Arrow vector in place. It needs arrow-vector and arrow-memory-unsafe, and
 * Arrow needs {@code --add-opens=java.base/java.nio=ALL-UNNAMED}.
 */
public final class Column {
  private Column() {}

  /** Arrow has a bit for each row, which is 0 where that is null. */
  @CudaKernel
  static void scale(@Index int row, double factor, byte[] validity, double[] values) {
    if ((validity[row / 8] >> (row % 8) & 1) != 0) {
      values[row] *= factor;
    }
  }

  /** Prints a column of prices, with a quarter added. */
  public static void main(String[] args) {
    try (RootAllocator allocator = new RootAllocator();
        Float8Vector prices = new Float8Vector("price", allocator)) {
      prices.setSafe(0, 8);
      prices.setSafe(2, 20);
      prices.setValueCount(3);

      int rows = prices.getValueCount();
      try (Slice<byte[]> validity = wrap(byte[].class, prices.getValidityBuffer(), (rows + 7) / 8);
          Slice<double[]> values = wrap(double[].class, prices.getDataBuffer(), rows)) {
        ColumnLauncher.scale(Range.of(rows), 1.25, validity, values);
      }
      System.out.println(prices);
    }
  }

  private static <A> Slice<A> wrap(Class<A> type, ArrowBuf buffer, long length) {
    return Slice.wrapHost(type, buffer.memoryAddress(), length, buffer);
  }
}
