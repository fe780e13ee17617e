package dev.cudakernel.examples.llama;

import static dev.cudakernel.Gpu.syncThreads;
import static dev.cudakernel.Gpu.threadIdx;

import dev.cudakernel.CudaKernel;
import dev.cudakernel.Float4;
import dev.cudakernel.FloatMath;
import dev.cudakernel.Int4;
import dev.cudakernel.Unroll;

/** The first kernel of a step, which takes one block. */
final class Embedding {
  static final int THREADS = 256;

  private Embedding() {}

  /**
   * Moves on to the next position, and starts the state as the embedding of the token there. It
   * also gives each pair of a head the cosine and the sine that all layers rotate it by.
   *
   * <p>It ends before the next kernel starts. So the others may read the position and the rotation
   * before they wait for their predecessors.
   */
  @CudaKernel(
      blockDim = THREADS,
      specialize = {FloatWeights.class, HalfWeights.class, ByteWeights.class})
  static <W extends Weights> void embed(
      W table, long[] choices, int[] position, float[] state, float[] rotation) {
    int now = within(position[0] + 1, choices.length);
    syncThreads();
    if (threadIdx.x() == 0) {
      position[0] = now;
    }

    int token = within(Choice.token(choices[now]), table.rows());
    int length = table.pieceLength();
    for (@Unroll(1) int piece = threadIdx.x(); piece < table.columns() / length; piece += THREADS) {
      Int4 loaded = table.load(token, piece * length);
      for (@Unroll int i = 0; i < length; i += 4) {
        Float4 four = Vectors.times(table.unpack(loaded, i), table.scale(token));
        Float4.store(state, piece * length + i, four);
      }
    }

    int pair = threadIdx.x();
    if (pair < rotation.length / 2) {
      float angle = now / FloatMath.pow(Shape.ROTARY_BASE, 2f * pair / rotation.length);
      rotation[2 * pair] = FloatMath.cos(angle);
      rotation[2 * pair + 1] = FloatMath.sin(angle);
    }
  }

  /**
   * An index that was loaded from memory. The decoder keeps it in bounds, but the compiler cannot
   * see that, and would check each access that follows from it.
   */
  static int within(int index, int length) {
    return Math.min(Math.max(index, 0), length - 1);
  }
}
