package dev.cudakernel.examples.llama;

import static dev.cudakernel.Gpu.blockDim;
import static dev.cudakernel.Gpu.blockIdx;
import static dev.cudakernel.Gpu.gridDim;
import static dev.cudakernel.Gpu.threadIdx;

import dev.cudakernel.CudaKernel;
import dev.cudakernel.DependentLaunch;
import dev.cudakernel.Float4;
import dev.cudakernel.FloatMath;
import dev.cudakernel.Unroll;
import dev.cudakernel.Warp;
import dev.cudakernel.runtime.Dim3;
import dev.cudakernel.runtime.LaunchConfig;

/**
 * The attention of one token to itself and to all before it. There is little to compute, so it is
 * spread widely, and no thread waits for memory more than a few times.
 *
 * <p>The tokens are dealt out to <em>splits</em>. A <em>team</em> is a row of a block, whose
 * threads hold four elements of a head each, and sums the tokens of one split into a <em>part</em>.
 * A second kernel merges the parts, which is quicker than having blocks wait for each other.
 */
final class Attention {
  /** A team lies within one warp. */
  static final int MAX_HEAD_SIZE = 4 * Warp.SIZE;

  /** A part is stored as its weighted values, and then its top score and its total weight. */
  static final int PART_LENGTH = MAX_HEAD_SIZE + 4;

  private static final int WARPS = 4;

  /** The tokens whose keys and values a team has in flight at once. */
  private static final int BATCH = 8;

  /** A warp merges the parts of a head, and each lane takes so many. */
  private static final int PARTS_PER_LANE = 2;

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

    static Part load(float[] row, int column) {
      Float4 totals = Float4.load(row, MAX_HEAD_SIZE);
      return new Part(totals.x(), totals.y(), Float4.load(row, column));
    }

    void store(float[] row, int column) {
      Float4.store(row, column, values);
      if (column == 0) {
        Float4.store(row, MAX_HEAD_SIZE, new Float4(top, weight, 0, 0));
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

  static int splits(int context) {
    return Math.min(PARTS_PER_LANE * Warp.SIZE, (context - 1) / BATCH + 1);
  }

  /** The grid and the block of {@link #weigh}. A team has a power of two of threads. */
  static LaunchConfig.Builder weighing(Shape shape, int context) {
    int team = Integer.highestOneBit(shape.headSize() / 2 - 1);
    int warps = Math.min(WARPS, (shape.heads() * team - 1) / Warp.SIZE + 1);
    int teams = warps * Warp.SIZE / team;
    return LaunchConfig.builder()
        .gridDim(Dim3.of((shape.heads() - 1) / teams + 1, splits(context)))
        .blockDim(Dim3.of(team, teams));
  }

  /** The grid and the block of {@link #merge}, which has a warp for each four elements. */
  static LaunchConfig.Builder merging(Shape shape) {
    return LaunchConfig.builder()
        .gridDim(Dim3.of(shape.heads()))
        .blockDim(Dim3.of(Warp.SIZE, shape.headSize() / 4));
  }

  /**
   * The teams of a block take neighbouring heads, and so share the keys that they load. The grid's
   * y is the split.
   *
   * @param group how many heads share a head of the keys
   * @param parts room for a part for each head and split
   */
  @CudaKernel
  static void weigh(
      int quarterHead,
      int group,
      int[] position,
      float[] query,
      float[][] keys,
      float[][] values,
      float[][][] parts) {
    DependentLaunch.trigger();
    int last = Embedding.within(position[0], keys.length);
    // Threads past the last head, or past the end of theirs, only take part in the shuffles.
    int team = blockIdx.x() * blockDim.y() + threadIdx.y();
    boolean isNeeded = team < parts.length && threadIdx.x() < quarterHead;
    int head = Math.min(team, parts.length - 1);
    int column = 4 * Math.min(threadIdx.x(), quarterHead - 1);
    int inCache = 4 * quarterHead * (head / group) + column;

    // The L2 cache cannot keep a long context's rows from one step to the next.
    for (@Unroll(1) int token = blockIdx.y(); token <= last; token += gridDim.y()) {
      Cache.prefetch(keys[token], inCache);
      Cache.prefetch(values[token], inCache);
    }
    DependentLaunch.await();

    Float4 own = Float4.load(query, 4 * quarterHead * head + column);
    float scale = isNeeded ? FloatMath.rsqrt(4f * quarterHead) : 0;
    Part part = Part.empty();
    for (@Unroll(1) int first = blockIdx.y(); first <= last; first += BATCH * gridDim.y()) {
      Float4[] value = new Float4[BATCH];
      float[] scores = new float[BATCH];
      for (@Unroll int i = 0; i < BATCH; i++) {
        // Past the last token, the team reads its first again, and gives that no weight.
        int token = first + i * gridDim.y();
        int row = Embedding.within(token <= last ? token : first, keys.length);
        value[i] = Float4.load(values[row], inCache);
        float score = scale * Vectors.dot(own, Float4.load(keys[row], inCache), 0);
        scores[i] = token <= last ? score : Float.NEGATIVE_INFINITY;
      }
      part = withTokens(part, scores, value);
    }
    if (isNeeded) {
      part.store(parts[head][blockIdx.y()], column);
    }
  }

  /** Adds tokens to a part. Each thread of the team has a share of their scores. */
  private static Part withTokens(Part earlier, float[] scores, Float4[] values) {
    for (@Unroll(1) int flip = blockDim.x() / 2; flip > 0; flip /= 2) {
      for (@Unroll int i = 0; i < BATCH; i++) {
        scores[i] += Warp.shuffleXor(scores[i], flip);
      }
    }
    float top = earlier.top;
    for (@Unroll int i = 0; i < BATCH; i++) {
      top = Math.max(top, scores[i]);
    }
    Part part = earlier.withTop(top);
    for (@Unroll int i = 0; i < BATCH; i++) {
      part = part.plus(scores[i], 1, values[i]);
    }
    return part;
  }

  /** Each block merges the parts of one head. */
  @CudaKernel
  static void merge(float[][][] parts, float[] attended) {
    DependentLaunch.trigger();
    float[][] ofHead = parts[blockIdx.x()];
    int column = 4 * threadIdx.y();
    DependentLaunch.await();

    Part[] own = new Part[PARTS_PER_LANE];
    float top = -Float.MAX_VALUE;
    for (@Unroll int i = 0; i < PARTS_PER_LANE; i++) {
      int split = i * Warp.SIZE + threadIdx.x();
      own[i] = split < ofHead.length ? Part.load(ofHead[split], column) : Part.empty();
      top = Math.max(top, own[i].top);
    }
    Part part = Part.empty().withTop(Warp.reduceMax(top));
    for (@Unroll int i = 0; i < PARTS_PER_LANE; i++) {
      part = part.plus(own[i].top, own[i].weight, own[i].values);
    }
    Float4 result =
        Vectors.times(Vectors.sumOverWarp(part.values), 1 / Warp.reduceAdd(part.weight));
    if (threadIdx.x() == 0) {
      Float4.store(attended, 4 * blockDim.y() * blockIdx.x() + column, result);
    }
  }
}
