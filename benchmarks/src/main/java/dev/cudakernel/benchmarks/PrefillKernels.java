package dev.cudakernel.benchmarks;

import static dev.cudakernel.Gpu.blockIdx;
import static dev.cudakernel.Gpu.syncThreads;
import static dev.cudakernel.Gpu.threadIdx;

import dev.cudakernel.CudaKernel;
import dev.cudakernel.FloatMath;
import dev.cudakernel.Half;
import dev.cudakernel.Index;
import dev.cudakernel.Shared;
import dev.cudakernel.Warp;

/** The steps of a {@link Prefill} between its products. Each matrix has a row for each token. */
final class PrefillKernels {
  static final int THREADS = 256;

  private PrefillKernels() {}

  @CudaKernel
  static void embed(@Index int x, @Index int y, Half[][] embedding, int[] tokens, float[][] state) {
    state[y][x] = embedding[tokens[y]][x].toFloat();
  }

  /** The cosine and the sine by which each pair of a head turns at each position. */
  @CudaKernel
  static void tabulateTurns(@Index int pair, @Index int y, float[][] turns) {
    double angle = y / Math.pow(10_000, 2.0 * pair / turns[y].length);
    turns[y][2 * pair] = (float) Math.cos(angle);
    turns[y][2 * pair + 1] = (float) Math.sin(angle);
  }

  @CudaKernel(blockDim = THREADS)
  static void normalise(float[][] state, float[] gains, Half[][] out) {
    float[] ofWarps = Shared.floats(THREADS / Warp.SIZE);
    float[] row = state[blockIdx.x()];
    float squares = 0;
    for (int x = threadIdx.x(); x < row.length; x += THREADS) {
      squares += row[x] * row[x];
    }
    squares = Warp.reduceAdd(squares);
    if (Warp.laneId() == 0) {
      ofWarps[threadIdx.x() / Warp.SIZE] = squares;
    }
    syncThreads();
    float total = 0;
    for (float part : ofWarps) {
      total += part;
    }
    float factor = FloatMath.rsqrt(total / row.length + 1e-5f);
    for (int x = threadIdx.x(); x < row.length; x += THREADS) {
      out[blockIdx.x()][x] = Half.of(gains[x] * factor * row[x]);
    }
  }

  /** Turns queries and keys in place, and copies keys and values to the cache. */
  @CudaKernel
  static void rotate(
      @Index int pair,
      @Index int y,
      float[][] turns,
      Half[][] queries,
      Half[][] keys,
      Half[][] values,
      float[][] keyCache,
      float[][] valueCache) {
    int x = 2 * pair;
    int within = pair % (turns[y].length / 2) * 2;
    turn(queries[y], x, turns[y][within], turns[y][within + 1]);
    if (x + 1 < keys[y].length) {
      turn(keys[y], x, turns[y][within], turns[y][within + 1]);
      for (int i = x; i < x + 2; i++) {
        keyCache[y][i] = keys[y][i].toFloat();
        valueCache[y][i] = values[y][i].toFloat();
      }
    }
  }

  private static void turn(Half[] row, int x, float cosine, float sine) {
    float first = row[x].toFloat();
    float second = row[x + 1].toFloat();
    row[x] = Half.of(first * cosine - second * sine);
    row[x + 1] = Half.of(first * sine + second * cosine);
  }

  /** Each hidden unit has its gate and then its value. */
  @CudaKernel(fastMath = true)
  static void gate(@Index int x, @Index int y, Half[][] gateUp, Half[][] hidden) {
    float gate = gateUp[y][2 * x].toFloat();
    hidden[y][x] = Half.of(gate / (1 + FloatMath.exp(-gate)) * gateUp[y][2 * x + 1].toFloat());
  }
}
