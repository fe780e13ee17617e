package dev.cudakernel.examples.llama;

import dev.cudakernel.CudaKernel;
import dev.cudakernel.CudaRecord;
import dev.cudakernel.Float4;
import dev.cudakernel.Half;
import dev.cudakernel.Half2;
import dev.cudakernel.Index;
import dev.cudakernel.Int4;
import dev.cudakernel.runtime.DeviceSlice;
import dev.cudakernel.runtime.Range;

/** Weights of 16 bits. */
@CudaRecord
@SuppressWarnings("ArrayRecordComponent")
public record HalfWeights(Half[][] values) implements Weights {
  /** Rounds a matrix, and closes it. */
  static HalfWeightsSlices from(DeviceSlice<float[][]> floats) {
    try (floats) {
      long[] shape = floats.shape();
      DeviceSlice<Half[][]> halves = floats.device().allocate(Half[][].class, shape);
      HalfWeightsLauncher.round(Range.of(shape[1], shape[0]), floats, halves);
      return new HalfWeightsSlices(halves);
    }
  }

  @CudaKernel
  static void round(@Index int column, @Index int row, float[][] floats, Half[][] halves) {
    halves[row][column] = Half.of(floats[row][column]);
  }

  @Override
  public int rows() {
    return values.length;
  }

  @Override
  public int columns() {
    return values[0].length;
  }

  @Override
  public int pieceLength() {
    return 8;
  }

  @Override
  public Int4 load(int row, int column) {
    return Cache.stream(values[row], column);
  }

  @Override
  public Float4 unpack(Int4 piece, int from) {
    Half2 first = new Half2(from == 0 ? piece.x() : piece.z());
    Half2 second = new Half2(from == 0 ? piece.y() : piece.w());
    return new Float4(
        first.low().toFloat(),
        first.high().toFloat(),
        second.low().toFloat(),
        second.high().toFloat());
  }
}
