package dev.cudakernel.examples.llama;

import static dev.cudakernel.Gpu.blockDim;
import static dev.cudakernel.Gpu.blockIdx;
import static dev.cudakernel.Gpu.gridDim;
import static dev.cudakernel.Gpu.syncThreads;
import static dev.cudakernel.Gpu.syncThreadsOr;
import static dev.cudakernel.Gpu.threadFence;
import static dev.cudakernel.Gpu.threadIdx;

import dev.cudakernel.Atomic;
import dev.cudakernel.CudaKernel;
import dev.cudakernel.DependentLaunch;
import dev.cudakernel.Float4;
import dev.cudakernel.FloatMath;
import dev.cudakernel.Shared;
import dev.cudakernel.Unroll;
import dev.cudakernel.Warp;
import dev.cudakernel.runtime.Dim3;
import dev.cudakernel.runtime.LaunchConfig;

/**
 * The attention of one token to itself and to all before it.
 *
 * <p>A <em>team</em> is a row of a block, whose threads hold four elements of a head each. The
 * teams share out the tokens. Each sums its own into a <em>part</em>, and the block merges those. A
 * long context is split among several blocks, of which the last to finish merges their parts.
 */
final class Attention {
  /** A team lies within one warp. */
  static final int MAX_HEAD_SIZE = 4 * Warp.SIZE;

  /** A part is stored as its weighted values, and then its top score and its total weight. */
  static final int PART_LENGTH = MAX_HEAD_SIZE + 4;

  private static final int TOP = MAX_HEAD_SIZE;
  private static final int WEIGHT = MAX_HEAD_SIZE + 1;
  private static final int TEAMS = 16;

  /** The tokens whose keys and values a team has in flight at once. */
  private static final int BATCH = 4;

  /** The tokens that a block takes in one pass. */
  private static final int TILE = TEAMS * BATCH;

  /** Merging through global memory takes longer than a second pass. */
  private static final int TOKENS_PER_SPLIT = 2 * TILE;

  private static final int MAX_SPLITS = 8;

  /**
   * A softmax over some of the tokens, for four elements of a head.
   *
   * @param top the highest score. A token weighs {@code exp(score - top)}, which cannot overflow
   * @param weight the sum of the weights
   * @param values the sum of the weighted values
   */
  private record Part(float top, float weight, Float4 values) {
    /** The part of no tokens. Its top is finite, since infinity minus infinity is no number. */
    static Part empty() {
      return new Part(-Float.MAX_VALUE, 0, new Float4(0, 0, 0, 0));
    }

    void store(float[] row, int column) {
      Float4.store(row, column, values);
      if (column == 0) {
        row[TOP] = top;
        row[WEIGHT] = weight;
      }
    }

    /** The same part, relative to a top that is no lower. */
    Part withTop(float newTop) {
      float factor = FloatMath.exp(top - newTop);
      return new Part(newTop, weight * factor, Vectors.times(values, factor));
    }

    /** Adds a token, or another part, whose score is not above the top. */
    Part plus(float score, float otherWeight, Float4 otherValues) {
      float factor = FloatMath.exp(score - top);
      return new Part(
          top, weight + otherWeight * factor, Vectors.timesPlus(otherValues, factor, values));
    }
  }

  private Attention() {}

  /** The most blocks that one head takes. */
  static int splits(int context) {
    return Math.min(MAX_SPLITS, (context - 1) / TOKENS_PER_SPLIT + 1);
  }

  /** The grid and the block. A team has a power of two of threads, and a block whole warps. */
  static LaunchConfig.Builder covering(Shape shape, int context) {
    int team = Math.max(Warp.SIZE / TEAMS, Integer.highestOneBit(shape.headSize() / 2 - 1));
    return LaunchConfig.builder()
        .gridDim(Dim3.of(shape.heads() / shape.keyHeads(), shape.keyHeads(), splits(context)))
        .blockDim(Dim3.of(team, TEAMS));
  }

  /**
   * The grid's axes are the heads that share a key head, the key heads, and the splits.
   *
   * @param parts room for a part for each head and split
   * @param finished for each head, a count of blocks, which is zero before and after
   */
  @CudaKernel
  static void attend(
      int quarterHead,
      int[] position,
      float[] query,
      float[][] keys,
      float[][] values,
      float[][][] parts,
      int[] finished,
      float[] attended) {
    float[][] teams = Shared.floats(TEAMS, PART_LENGTH);
    DependentLaunch.trigger();
    int last = Embedding.within(position[0], keys.length);
    int splits = Math.min(gridDim.z(), last / TOKENS_PER_SPLIT + 1);
    if (blockIdx.z() >= splits) {
      // The other blocks wait, so the kernel still ends after the one before it.
      return;
    }
    int head = blockIdx.y() * gridDim.x() + blockIdx.x();
    // Threads past the end of a head take part in the shuffles, and add zeros to the scores.
    boolean inHead = threadIdx.x() < quarterHead;
    int column = 4 * Math.min(threadIdx.x(), quarterHead - 1);
    int inQuery = 4 * quarterHead * head + column;
    int inCache = 4 * quarterHead * blockIdx.y() + column;
    int from = (last + 1) * blockIdx.z() / splits;
    int to = Math.min(last + 1, (last + 1) * (blockIdx.z() + 1) / splits);

    // A whole model has passed through the L2 cache since these rows were last read.
    for (@Unroll(1) int token = Math.max(0, from) + threadIdx.y(); token < to; token += TEAMS) {
      Prefetch.of(keys[token], inCache);
      Prefetch.of(values[token], inCache);
    }
    DependentLaunch.await();

    float scale = inHead ? FloatMath.rsqrt(4f * quarterHead) : 0;
    Part own = weigh(Float4.load(query, inQuery), scale, keys, values, inCache, from, to);
    own.store(teams[threadIdx.y()], 4 * threadIdx.x());
    syncThreads();

    boolean writes = inHead && threadIdx.y() == 0;
    Part part = writes ? merge(teams, TEAMS, column) : Part.empty();
    if (splits > 1) {
      if (writes) {
        part.store(parts[head][blockIdx.z()], column);
      }
      if (!isLastToFinish(finished, head, splits)) {
        return;
      }
      if (writes) {
        part = merge(parts[head], splits, column);
      }
    }
    if (writes) {
      Float4.store(attended, inQuery, Vectors.times(part.values, 1 / part.weight));
    }
  }

  /** This team's part of the tokens in a range. */
  private static Part weigh(
      Float4 query, float scale, float[][] keys, float[][] values, int column, int from, int to) {
    Part part = Part.empty();
    for (@Unroll(1) int tile = from; tile < to; tile += TILE) {
      int first = tile + BATCH * threadIdx.y();
      Float4[] key = new Float4[BATCH];
      Float4[] value = new Float4[BATCH];
      for (@Unroll int i = 0; i < BATCH; i++) {
        int token = Embedding.within(Math.min(first + i, to - 1), keys.length);
        key[i] = Float4.load(keys[token], column);
        value[i] = Float4.load(values[token], column);
      }
      float[] scores = new float[BATCH];
      for (@Unroll int i = 0; i < BATCH; i++) {
        scores[i] = scale * Vectors.dot(query, key[i], 0);
      }
      for (@Unroll(1) int flip = blockDim.x() / 2; flip > 0; flip /= 2) {
        for (@Unroll int i = 0; i < BATCH; i++) {
          scores[i] += Warp.shuffleXor(scores[i], flip);
        }
      }
      float top = part.top;
      for (@Unroll int i = 0; i < BATCH; i++) {
        top = Math.max(top, scores[i]);
      }
      part = part.withTop(top);
      for (@Unroll int i = 0; i < BATCH; i++) {
        // Past the end, the team has read the last token again, which now gets no weight.
        part = part.plus(first + i < to ? scores[i] : Float.NEGATIVE_INFINITY, 1, value[i]);
      }
    }
    return part;
  }

  /** Finds the top score first, so that no part's exponential has to wait for another's. */
  private static Part merge(float[][] rows, int count, int column) {
    float top = -Float.MAX_VALUE;
    for (@Unroll(4) int i = 0; i < count; i++) {
      top = Math.max(top, rows[i][TOP]);
    }
    Part part = Part.empty().withTop(top);
    for (@Unroll(4) int i = 0; i < count; i++) {
      part = part.plus(rows[i][TOP], rows[i][WEIGHT], Float4.load(rows[i], column));
    }
    return part;
  }

  /** Publishes the block's writes. The last block of a head then sees those of all the others. */
  private static boolean isLastToFinish(int[] finished, int head, int blocks) {
    syncThreads();
    boolean isLast = false;
    if (threadIdx.x() == 0 && threadIdx.y() == 0) {
      threadFence();
      isLast = Atomic.add(finished, head, 1) == blocks - 1;
      if (isLast) {
        threadFence();
        Atomic.setOpaque(finished, head, 0);
      }
    }
    return syncThreadsOr(isLast);
  }
}
