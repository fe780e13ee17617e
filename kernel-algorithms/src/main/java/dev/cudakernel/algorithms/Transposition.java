package dev.cudakernel.algorithms;

import static dev.cudakernel.Gpu.blockIdx;
import static dev.cudakernel.Gpu.syncThreads;
import static dev.cudakernel.Gpu.threadIdx;

import dev.cudakernel.CudaKernel;
import dev.cudakernel.Shared;
import dev.cudakernel.Unroll;
import dev.cudakernel.Warp;
import dev.cudakernel.runtime.LaunchConfig;
import dev.cudakernel.runtime.Slice;

/** Transposes a matrix of floats through shared memory, so that warps read and write along rows. */
final class Transposition {
  private static final int SIDE = Warp.SIZE;
  private static final int WARPS = 4;
  private static final int THREADS = WARPS * Warp.SIZE;

  private Transposition() {}

  /** The transpose of a batch's only matrix, in scratch memory. */
  static Slice<float[][]> of(Slice<float[][][]> one, Scratch scratch) {
    long rows = Batches.rows(one);
    long columns = Batches.columns(one);
    Slice<float[][]> to = scratch.take(float[][].class, columns, rows);
    int across = Sizes.parts(columns, SIDE);
    TranspositionLauncher.transpose(
        LaunchConfig.of((long) across * Sizes.parts(rows, SIDE), THREADS).on(scratch.stream),
        across,
        one.reshape(float[][].class, rows, columns),
        to);
    return to;
  }

  @CudaKernel(blockDim = THREADS)
  static void transpose(int across, float[][] from, float[][] to) {
    // The extra column puts the elements of a column into different banks.
    float[][] square = Shared.floats(SIDE, SIDE + 1);
    int top = blockIdx.x() / across * SIDE;
    int left = blockIdx.x() % across * SIDE;
    int lane = threadIdx.x() % SIDE;
    for (@Unroll int i = 0; i < SIDE; i += WARPS) {
      int y = i + threadIdx.x() / SIDE;
      if (top + y < from.length && left + lane < from[top + y].length) {
        square[y][lane] = from[top + y][left + lane];
      }
    }
    syncThreads();
    for (@Unroll int i = 0; i < SIDE; i += WARPS) {
      int x = i + threadIdx.x() / SIDE;
      if (left + x < to.length && top + lane < to[left + x].length) {
        to[left + x][top + lane] = square[lane][x];
      }
    }
  }
}
