package dev.cudakernel.examples.llama;

import static java.lang.Float.intBitsToFloat;

import dev.cudakernel.CudaRecord;
import dev.cudakernel.Float4;
import dev.cudakernel.Int4;

/** Weights of 32 bits. */
@CudaRecord
@SuppressWarnings("ArrayRecordComponent")
public record FloatWeights(float[][] values) implements Weights {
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
    return 4;
  }

  @Override
  public Int4 load(int row, int column) {
    return Cache.stream(values[row], column);
  }

  @Override
  public Float4 unpack(Int4 piece, int from) {
    return new Float4(
        intBitsToFloat(piece.x()),
        intBitsToFloat(piece.y()),
        intBitsToFloat(piece.z()),
        intBitsToFloat(piece.w()));
  }
}
