package dev.cudakernel.algorithms;

import dev.cudakernel.runtime.Slice;

/** Slices of three axes, in which kernels get both one matrix and a batch of them. */
final class Batches {
  /** The most blocks along a grid's y or z. */
  static final int MAX_GRID_SIDE = 65_535;

  private Batches() {}

  interface Run {
    void launch(long from, long to);
  }

  /** A matrix as a batch of one, or a batch as it is. */
  static <B> Slice<B> of(Class<B> type, Slice<?> slice) {
    long[] shape = slice.shape();
    return shape.length == 2
        ? slice.reshape(type, 1, shape[0], shape[1])
        : slice.reshape(type, shape);
  }

  /** The type of one dimension with the same elements. */
  static Class<?> rowTypeOf(Class<?> type) {
    return type.getComponentType().isArray() ? rowTypeOf(type.getComponentType()) : type;
  }

  static long rows(Slice<?> batch) {
    return batch.shape()[1];
  }

  static long columns(Slice<?> batch) {
    return batch.shape()[2];
  }

  /** Whether it has no gaps. */
  static boolean isPacked(Slice<?> batch) {
    return (rows(batch) == 1 || batch.stride(1) == columns(batch))
        && (batch.length() == 1 || batch.stride(0) == rows(batch) * columns(batch));
  }

  /** Cuts a batch into runs that one grid can hold, if each matrix takes so many blocks along z. */
  static void inRuns(long matrices, int depth, Run run) {
    int most = MAX_GRID_SIDE / depth;
    for (long from = 0; from < matrices; from += most) {
      run.launch(from, Math.min(matrices, from + most));
    }
  }
}
