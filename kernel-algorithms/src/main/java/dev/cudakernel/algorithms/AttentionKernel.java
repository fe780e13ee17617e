package dev.cudakernel.algorithms;

import static dev.cudakernel.Gpu.blockIdx;
import static dev.cudakernel.Gpu.gridDim;

import dev.cudakernel.BFloat16;
import dev.cudakernel.Constant;
import dev.cudakernel.CudaKernel;
import dev.cudakernel.FloatMath;
import dev.cudakernel.Half;
import dev.cudakernel.Shared;
import dev.cudakernel.algorithms.tiles.FloatTile;
import dev.cudakernel.algorithms.tiles.RowValues;
import dev.cudakernel.algorithms.tiles.SharedTile;
import dev.cudakernel.algorithms.tiles.Tiles;

/**
 * Attention with a running softmax, so that the scores never leave the registers. A block takes
 * some queries of one head, and goes through their keys and values a tile at a time.
 */
final class AttentionKernel {
  static final int THREADS = 256;
  static final int QUERIES = 128;

  private AttentionKernel() {}

  /**
   * What a launch asks for, besides its arrays.
   *
   * @param sections into how many runs the heads are cut. The grid's x counts the heads of one
   * @param group how many heads of the queries share a head of the keys
   * @param lead how many keys after its own number a query sees
   * @param scale the factor of the scores, for powers of two. It is positive
   */
  record Options(int sections, int group, int lead, float scale) {}

  @CudaKernel(
      blockDim = THREADS,
      architecture = "sm_80",
      fastMath = true,
      specialize = {Half.class, BFloat16.class})
  static <T> void attend(
      @Constant({64, 128}) int size,
      T[][][] q,
      T[][][] k,
      T[][][] v,
      T[][][] out,
      Options options) {
    Tiles tiles = Tiles.of(Shared.dynamicLongs());
    int batch = blockIdx.z() / options.sections;
    int head = blockIdx.z() % options.sections * gridDim.x() + blockIdx.x();
    // The last queries may see the most keys, so their blocks start first.
    int first = (gridDim.y() - 1 - blockIdx.y()) * QUERIES;
    int keys = k[batch].length;
    int seenByAll = (int) Math.min(keys, (long) first + options.lead + 1);
    int seenByAny = (int) Math.min(keys, (long) first + options.lead + QUERIES);
    int atOnce = tiles.isHopperForm() ? 128 : 64;
    float scale = options.scale;

    SharedTile<T> queries = tiles.load(q[batch], first, head * size, QUERIES, size);
    FloatTile result = tiles.zeros(QUERIES, size);
    // Not an infinity, so that a row which sees no key has no NaN.
    RowValues peak = tiles.rowValues(QUERIES, -Float.MAX_VALUE);
    RowValues total = tiles.rowValues(QUERIES, 0);
    tiles.pipeline(
        (seenByAny + atOnce - 1) / atOnce,
        tiles.down(k[batch], 0, head / options.group * size, atOnce, size),
        tiles.down(v[batch], 0, head / options.group * size, atOnce, size),
        (step, keyTile, valueTile) -> {
          FloatTile scores = tiles.zeros(QUERIES, atOnce);
          scores.addProduct(queries, keyTile.transposed());
          if ((step + 1) * atOnce > seenByAll) {
            int end = seenByAny - step * atOnce;
            int diagonal = Math.min(end, seenByAll - step * atOnce);
            scores.map(
                (row, key, x) -> key < Math.min(end, diagonal + row) ? x : Float.NEGATIVE_INFINITY);
          }
          RowValues fade = peak.copy();
          peak.combine(scores.reduceRows(Math::max), (old, x) -> Math.max(old, x * scale));
          fade.combine(peak, (old, now) -> FloatMath.exp2(old - now));
          scores.combine(peak, (x, most) -> FloatMath.exp2(Math.fma(x, scale, -most)));
          total.combine(fade, (sum, factor) -> sum * factor);
          total.combine(scores.reduceRows(Float::sum), Float::sum);
          result.combine(fade, (sum, factor) -> sum * factor);
          result.addProduct(scores, valueTile);
        });
    total.map(sum -> sum == 0 ? 0 : 1 / sum);
    result.combine(total, (sum, factor) -> sum * factor);
    result.store(out[batch], first, head * size);
  }
}
