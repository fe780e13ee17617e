package dev.cudakernel.examples.llama;

import static dev.cudakernel.Gpu.blockDim;
import static dev.cudakernel.Gpu.blockIdx;
import static dev.cudakernel.Gpu.syncThreads;
import static dev.cudakernel.Gpu.threadIdx;

import dev.cudakernel.DependentLaunch;
import dev.cudakernel.Float4;
import dev.cudakernel.FloatMath;
import dev.cudakernel.Int4;
import dev.cudakernel.Unroll;
import dev.cudakernel.Warp;
import dev.cudakernel.runtime.Dim3;
import dev.cudakernel.runtime.LaunchConfig;
import org.jspecify.annotations.Nullable;

/**
 * A block's share of a matrix times a vector, which is where a decoder spends its time.
 *
 * <p>The block takes eight rows, and is as wide as they are. Each thread loads the same piece of
 * all eight, so it has 128 bytes in flight, and uses each element of the vector eight times. The
 * weights depend on no other kernel, so the thread loads them <em>before</em> it waits for the
 * kernel that writes the vector. The memory thus stays busy while one kernel ends and the next
 * begins.
 */
final class Products {
  /** The rows of one block. */
  static final int ROWS = 8;

  /** The most warps in a block. A row that is too long for them takes several passes. */
  static final int WARPS = 16;

  /** The sums that a warp hands in: one for each row, and then that of the vector's squares. */
  static final int SUMS = ROWS + 1;

  private static final float EPSILON = 1e-5f;

  private Products() {}

  /** Rows of zeros fill up a matrix's last block, so that no load needs a test of its row. */
  static int paddedRows(int rows) {
    return (rows + ROWS - 1) / ROWS * ROWS;
  }

  /** The grid and the block for a matrix whose rows have so many pieces. */
  static LaunchConfig.Builder covering(int rows, int pieces) {
    int warps = Math.min(WARPS, (pieces + Warp.SIZE - 1) / Warp.SIZE);
    return LaunchConfig.builder()
        .gridDim(Dim3.of(paddedRows(rows) / ROWS))
        .blockDim(Dim3.of((long) warps * Warp.SIZE));
  }

  /** The row that {@link #total} gives this thread. In the last block, it may be padding. */
  static int row() {
    return blockIdx.x() * ROWS + threadIdx.x() % ROWS;
  }

  /**
   * Multiplies the block's rows by a vector, and leaves each warp's sums in a shared array. When it
   * returns, all earlier kernels have ended.
   *
   * @param gains the factors of the vector's elements, if it is to be normalised
   */
  static void multiply(Weights weights, float[] vector, float @Nullable [] gains, float[][] warps) {
    DependentLaunch.trigger();
    int first = blockIdx.x() * ROWS;
    int length = weights.pieceLength();
    int pieces = weights.columns() / length;
    float scale = weights.scale(row());
    float[] sums = new float[ROWS];
    float squares = 0;
    for (@Unroll(1) int piece = threadIdx.x(); piece < pieces; piece += blockDim.x()) {
      Int4[] loaded = new Int4[ROWS];
      for (@Unroll int r = 0; r < ROWS; r++) {
        loaded[r] = weights.load(first + r, piece * length);
      }
      if (gains != null) {
        Cache.prefetch(gains, piece * length);
      }
      DependentLaunch.await();
      for (@Unroll int i = 0; i < length; i += 4) {
        Float4 x = Float4.load(vector, piece * length + i);
        if (gains != null) {
          squares = Vectors.dot(x, x, squares);
          x = Vectors.times(x, Float4.load(gains, piece * length + i));
        }
        for (@Unroll int r = 0; r < ROWS; r++) {
          sums[r] = Vectors.dot(weights.unpack(loaded[r], i), x, sums[r]);
        }
      }
    }
    // A thread that had no piece has not waited yet.
    DependentLaunch.await();

    int lane = threadIdx.x() % Warp.SIZE;
    float sum = scale * sumOverWarp(sums, lane);
    if (gains != null) {
      squares = Warp.reduceAdd(squares);
    }
    if (lane < SUMS) {
      warps[threadIdx.x() / Warp.SIZE][lane] = lane < ROWS ? sum : squares;
    }
    syncThreads();
  }

  /** The product of this thread's {@link #row}. */
  static float total(float[][] warps) {
    return sumOverBlock(warps, threadIdx.x() % ROWS);
  }

  /**
   * The same, as if the vector had been divided by its root mean square. Dividing afterwards saves
   * a pass over the vector, and a barrier.
   */
  static float normalisedTotal(float[][] warps, int width) {
    return total(warps) * FloatMath.rsqrt(sumOverBlock(warps, ROWS) / width + EPSILON);
  }

  /**
   * Gives each lane the warp's sum for the row {@code lane % ROWS}. At each step a lane keeps half
   * of its rows and trades the others away, so this takes 9 shuffles where eight sums take 40.
   */
  private static float sumOverWarp(float[] sums, int lane) {
    trade(sums, lane, 4);
    trade(sums, lane, 2);
    trade(sums, lane, 1);
    float sum = sums[0] + Warp.shuffleXor(sums[0], 8);
    return sum + Warp.shuffleXor(sum, 16);
  }

  private static void trade(float[] sums, int lane, int half) {
    boolean keepsUpper = (lane & half) != 0;
    for (@Unroll int r = 0; r < half; r++) {
      float lower = sums[r];
      float upper = sums[r + half];
      sums[r] = (keepsUpper ? upper : lower) + Warp.shuffleXor(keepsUpper ? lower : upper, half);
    }
  }

  private static float sumOverBlock(float[][] warps, int column) {
    float sum = 0;
    for (@Unroll(8) int warp = 0; warp < Math.min(WARPS, blockDim.x() / Warp.SIZE); warp++) {
      sum += warps[warp][column];
    }
    return sum;
  }
}
