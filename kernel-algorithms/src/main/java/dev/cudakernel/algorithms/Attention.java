package dev.cudakernel.algorithms;

import dev.cudakernel.BFloat16;
import dev.cudakernel.Half;
import dev.cudakernel.algorithms.AttentionKernelLauncher.AttendArguments;
import dev.cudakernel.algorithms.AttentionKernelLauncher.AttendFunction;
import dev.cudakernel.algorithms.tiles.Tiles;
import dev.cudakernel.runtime.CudaStream;
import dev.cudakernel.runtime.LaunchConfig;
import dev.cudakernel.runtime.Slice;
import java.util.Arrays;

/**
 * Scaled dot-product attention, softmax(Q × Kᵀ × scale) × V, for each head. It needs sm_80, and no
 * memory besides its arguments. A call enqueues its work and returns.
 *
 * <pre>{@code
 * Attention.ofHalves(128).causal().apply(q, k, v, out, stream);
 * }</pre>
 *
 * <p>Each matrix has a row for each token, in which the heads lie side by side. So the three may be
 * views of one matrix. K and V may have fewer heads than Q, and each then serves a run of Q's. The
 * sums are floats, and the weights are rounded to 16 bits before they multiply V. It is fastest
 * where every row starts at a multiple of 16 bytes.
 *
 * @param <T> {@link Half} or {@link BFloat16}
 */
public final class Attention<T> {
  /** Heads run together while their keys and values take up to this much of the cache. */
  private static final long CACHED_BYTES = 32 << 20;

  private static final int MAX_QUERIES = Batches.MAX_GRID_SIDE * AttentionKernel.QUERIES;

  private static final float MAX_SCALE = 1 << 20;

  private final AttendFunction<T> kernel;
  private final Class<T[][][]> type;
  private final int headSize;
  private final boolean isCausal;
  private final float scale;

  private Attention(
      AttendFunction<T> kernel, Class<T[][][]> type, int headSize, boolean isCausal, float scale) {
    if (headSize != 64 && headSize != 128) {
      throw new IllegalArgumentException(
          "A head cannot have "
              + headSize
              + " elements. Use 64 or 128: pad it with zeros, and set its own scale.");
    }
    this.kernel = kernel;
    this.type = type;
    this.headSize = headSize;
    this.isCausal = isCausal;
    this.scale = scale;
  }

  /** Attention in which each query sees all keys, for heads of 64 or 128 elements. */
  public static Attention<Half> ofHalves(int headSize) {
    return new Attention<>(
        AttendFunction.HALF, Half[][][].class, headSize, false, usualScale(headSize));
  }

  /** Attention in which each query sees all keys, for heads of 64 or 128 elements. */
  public static Attention<BFloat16> ofBFloats(int headSize) {
    return new Attention<>(
        AttendFunction.BFLOAT16, BFloat16[][][].class, headSize, false, usualScale(headSize));
  }

  private static float usualScale(int headSize) {
    return (float) (1 / Math.sqrt(headSize));
  }

  /**
   * The same, but no query sees a later key. The last query has the place of the last key, as new
   * tokens do after a cache of earlier ones. A query that sees no key gives zeros.
   */
  public Attention<T> causal() {
    return new Attention<>(kernel, type, headSize, true, scale);
  }

  /** The same with another positive scale than one over the root of the head's size. */
  public Attention<T> scale(float factor) {
    if (!(factor >= Float.MIN_NORMAL && factor <= MAX_SCALE)) {
      throw new IllegalArgumentException(
          "The scale cannot be "
              + factor
              + ". Pass a number above 0, and up to "
              + MAX_SCALE
              + ".");
    }
    return new Attention<>(kernel, type, headSize, isCausal, factor);
  }

  /**
   * Writes the result for one sequence to {@code out}, which has the shape of Q and is apart from
   * the others.
   *
   * @throws IllegalArgumentException if the shapes do not fit
   */
  public void apply(
      Slice<T[][]> q, Slice<T[][]> k, Slice<T[][]> v, Slice<T[][]> out, CudaStream stream) {
    requireShapes(q, k, v, out);
    run(
        Batches.of(type, q),
        Batches.of(type, k),
        Batches.of(type, v),
        Batches.of(type, out),
        stream);
  }

  /** Like {@link #apply}, for each of some sequences of one length. */
  public void applyToBatches(
      Slice<T[][][]> q, Slice<T[][][]> k, Slice<T[][][]> v, Slice<T[][][]> out, CudaStream stream) {
    requireShapes(q, k, v, out);
    if (k.length() != q.length()) {
      throw new IllegalArgumentException(
          "'q' has "
              + q.length()
              + " sequences, but 'k' has "
              + k.length()
              + ". Give them as many.");
    }
    run(q, k, v, out, stream);
  }

  private static void requireShapes(Slice<?> q, Slice<?> k, Slice<?> v, Slice<?> out) {
    requireSameShape("v", v, "k", k);
    requireSameShape("out", out, "q", q);
    Sizes.requireApart("out", out, q, k, v);
  }

  private static void requireSameShape(String name, Slice<?> slice, String other, Slice<?> model) {
    if (!Arrays.equals(slice.shape(), model.shape())) {
      throw new IllegalArgumentException(
          ("'" + name + "' has the shape " + Arrays.toString(slice.shape()))
              + (", but '" + other + "' has " + Arrays.toString(model.shape()))
              + ". Pass views of one shape.");
    }
  }

  private void run(
      Slice<T[][][]> q, Slice<T[][][]> k, Slice<T[][][]> v, Slice<T[][][]> out, CudaStream stream) {
    if (q.sizeInBytes() == 0) {
      return;
    }
    int heads = headsOf("q", q);
    int keyHeads = headsOf("k", k);
    if (heads % keyHeads != 0) {
      throw new IllegalArgumentException(
          ("'q' has " + heads + " heads, and 'k' has " + keyHeads)
              + ". Give each head of the keys the same number of the queries'.");
    }
    long queries = Batches.rows(q);
    long keys = Batches.rows(k);
    if (queries > MAX_QUERIES || keys > Matmul.MAX_SIDE) {
      throw new IllegalArgumentException(
          ("A call takes up to " + MAX_QUERIES + " queries and " + Matmul.MAX_SIDE + " keys")
              + (", but these are " + queries + " and " + keys + ". Pass views of them."));
    }
    int sections = sections(keyHeads, 2 * keys * headSize * Short.BYTES);
    AttentionKernel.Options options =
        new AttentionKernel.Options(
            sections,
            heads / keyHeads,
            (int) (isCausal ? keys - queries : keys),
            (float) (scale / Math.log(2)));
    Batches.inRuns(
        q.length(),
        sections,
        (from, to) ->
            kernel.launch(
                LaunchConfig.builder()
                    .gridDim(
                        heads / sections,
                        Sizes.parts(queries, AttentionKernel.QUERIES),
                        (to - from) * sections)
                    .blockDim(AttentionKernel.THREADS)
                    .dynamicSharedBytes(Tiles.sharedBytes(stream.device()))
                    .stream(stream)
                    .build(),
                new AttendArguments<>(
                    headSize,
                    q.slice(from, to),
                    k.slice(from, to),
                    v.slice(from, to),
                    out.slice(from, to),
                    options)));
  }

  private int headsOf(String name, Slice<?> batch) {
    long columns = Batches.columns(batch);
    if (columns == 0 || columns % headSize != 0) {
      throw new IllegalArgumentException(
          ("The rows of '" + name + "' have " + columns + " elements")
              + (", which are not one or more heads of " + headSize)
              + ". Give each token a row with all its heads.");
    }
    return (int) (columns / headSize);
  }

  /** Into how many equal runs the heads of the keys must be cut, for each to stay in the cache. */
  private static int sections(int keyHeads, long bytesOfEach) {
    int sections = 1;
    for (int more = 2; more <= Math.min(keyHeads, Batches.MAX_GRID_SIDE); more++) {
      if (keyHeads % more == 0 && keyHeads / sections * bytesOfEach > CACHED_BYTES) {
        sections = more;
      }
    }
    return sections;
  }
}
