package dev.cudakernel.examples.llama;

import dev.cudakernel.CudaKernel;
import dev.cudakernel.CudaRecord;
import dev.cudakernel.Float4;
import dev.cudakernel.Index;
import dev.cudakernel.Int4;
import dev.cudakernel.Intrinsic;
import dev.cudakernel.Intrinsic.Effect;
import dev.cudakernel.runtime.DeviceSlice;
import dev.cudakernel.runtime.Range;

/** Weights of 8 bits: each is a level from -127 to 127, times the scale of its row. */
@CudaRecord
@SuppressWarnings("ArrayRecordComponent")
public record ByteWeights(byte[][] levels, float[] scales) implements Weights {
  /** Quantises a matrix, and closes it. */
  static ByteWeightsSlices from(DeviceSlice<float[][]> floats) {
    try (floats) {
      DeviceSlice<byte[][]> levels = floats.device().allocate(byte[][].class, floats.shape());
      DeviceSlice<float[]> scales = floats.device().allocate(float[].class, floats.length());
      ByteWeightsLauncher.quantise(Range.of(floats.length()), floats, levels, scales);
      return new ByteWeightsSlices(levels, scales);
    }
  }

  @CudaKernel
  static void quantise(@Index int row, float[][] floats, byte[][] levels, float[] scales) {
    float largest = Float.MIN_NORMAL;
    for (float weight : floats[row]) {
      largest = Math.max(largest, Math.abs(weight));
    }
    float scale = largest / Byte.MAX_VALUE;
    scales[row] = scale;
    for (int column = 0; column < floats[row].length; column++) {
      levels[row][column] = (byte) Math.round(floats[row][column] / scale);
    }
  }

  @Override
  public int rows() {
    return levels.length;
  }

  @Override
  public int columns() {
    return levels[0].length;
  }

  @Override
  public int pieceLength() {
    return 16;
  }

  @Override
  public Int4 load(int row, int column) {
    return Cache.stream(levels[row], column);
  }

  @Override
  public Float4 unpack(Int4 piece, int from) {
    int word = from < 8 ? (from == 0 ? piece.x() : piece.y()) : from == 8 ? piece.z() : piece.w();
    return new Float4(level(word, 0), level(word, 1), level(word, 2), level(word, 3));
  }

  @Override
  public float scale(int row) {
    return scales[row];
  }

  /**
   * One of the four bytes of a word, as a float. A GPU converts integers hardly faster than its
   * memory delivers bytes. So this puts the byte plus 128 into the lowest bits of 2²³, where a unit
   * is worth one, and then subtracts the two.
   */
  private static float level(int word, int position) {
    return Float.intBitsToFloat(withLowByte(0x4B000000, word ^ 0x80808080, position))
        - (0x1p23f + 128);
  }

  /** Replaces the lowest byte of {@code bits} by a byte of {@code word}, in one instruction. */
  @Intrinsic(value = "(int) __byte_perm($1, $0, 0x7650 | $2 & 3)", effect = Effect.NONE)
  private static int withLowByte(int bits, int word, int position) {
    return (bits & ~0xFF) | ((word >>> (Byte.SIZE * position)) & 0xFF);
  }
}
