package dev.cudakernel.examples.llama;

import static dev.cudakernel.Gpu.threadIdx;

import dev.cudakernel.Atomic;
import dev.cudakernel.CudaKernel;
import dev.cudakernel.FloatMath;
import dev.cudakernel.Shared;
import dev.cudakernel.Warp;

/**
 * The kernels that multiply a matrix by a vector. Each has the whole block work out its {@link
 * Products}, and then has the first warp do the step that follows, which saves that step a kernel.
 */
final class Projections {
  private Projections() {}

  /**
   * Normalises the state, and projects it to the query, the key and the value, whose rows follow
   * each other in the matrix. It rotates the first two, and appends the last two to the cache.
   */
  @CudaKernel(specialize = {FloatWeights.class, HalfWeights.class, ByteWeights.class})
  static <W extends Weights> void queryKeyValue(
      W weights,
      float[] gains,
      float[] state,
      int[] position,
      float[] rotation,
      float[] query,
      float[][] keys,
      float[][] values) {
    float[][] warps = Shared.floats(Products.WARPS, Products.SUMS);
    int row = Products.row();
    int width = query.length;
    int keyWidth = keys[0].length;
    // Embedding has ended before this kernel starts, so what it wrote can be read at once.
    int token = Embedding.within(position[0], keys.length);
    int pair = row % rotation.length / 2;
    float cos = rotation[2 * pair];
    float sin = rotation[2 * pair + 1];

    Products.multiply(weights, state, gains, warps);
    if (threadIdx.x() >= Warp.SIZE) {
      return;
    }
    float own = Products.normalisedTotal(warps, width);
    float other = Warp.shuffleXor(own, 1);
    float rotated = own * cos + (row % 2 == 0 ? -other : other) * sin;
    if (threadIdx.x() < Products.ROWS) {
      if (row < width) {
        query[row] = rotated;
      } else if (row - width < keyWidth) {
        keys[token][row - width] = rotated;
      } else if (row - width - keyWidth < keyWidth) {
        values[token][row - width - keyWidth] = own;
      }
    }
  }

  /** Adds a matrix times a vector to the state. */
  @CudaKernel(specialize = {FloatWeights.class, HalfWeights.class, ByteWeights.class})
  static <W extends Weights> void addProduct(W weights, float[] vector, float[] state) {
    float[][] warps = Shared.floats(Products.WARPS, Products.SUMS);
    Products.multiply(weights, vector, null, warps);
    int row = Products.row();
    if (threadIdx.x() < Products.ROWS && row < state.length) {
      // No other thread adds here, but an atomic sum does not wait for the old value.
      Atomic.add(state, row, Products.total(warps));
    }
  }

  /**
   * Normalises the state, and gives each hidden unit its {@code silu(gate) × up}. The two rows of a
   * unit are neighbours in the matrix.
   */
  @CudaKernel(specialize = {FloatWeights.class, HalfWeights.class, ByteWeights.class})
  static <W extends Weights> void gateUp(
      W weights, float[] gains, float[] state, int width, float[] hidden) {
    float[][] warps = Shared.floats(Products.WARPS, Products.SUMS);
    Products.multiply(weights, state, gains, warps);
    if (threadIdx.x() >= Warp.SIZE) {
      return;
    }
    int row = Products.row();
    float gate = Products.normalisedTotal(warps, width);
    float up = Warp.shuffleXor(gate, 1);
    if (threadIdx.x() < Products.ROWS && row % 2 == 0 && row / 2 < hidden.length) {
      hidden[row / 2] = gate / (1 + FloatMath.exp(-gate)) * up;
    }
  }

  /** Normalises the state, scores every token, and makes the best one the next {@link Choice}. */
  @CudaKernel(specialize = {FloatWeights.class, HalfWeights.class, ByteWeights.class})
  static <W extends Weights> void classify(
      W weights,
      float[] gains,
      float[] state,
      int width,
      int[] position,
      float[] logits,
      long[] choices) {
    float[][] warps = Shared.floats(Products.WARPS, Products.SUMS);
    Products.multiply(weights, state, gains, warps);
    if (threadIdx.x() >= Warp.SIZE) {
      return;
    }
    int row = Products.row();
    long choice = Choice.NONE;
    if (threadIdx.x() < Products.ROWS && row < logits.length) {
      float logit = Products.normalisedTotal(warps, width);
      logits[row] = logit;
      choice = Choice.of(row, logit);
    }
    long best = Warp.reduceMax(choice);
    if (threadIdx.x() == 0) {
      Atomic.max(choices, Embedding.within(position[0] + 1, choices.length), best);
    }
  }
}
