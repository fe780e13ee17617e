package dev.cudakernel.algorithms;

import dev.cudakernel.algorithms.tiles.Tiles;
import dev.cudakernel.runtime.Device;

/**
 * One of the sizes of {@link TensorProducts} in one form, and what a product costs with it. The
 * rates fit the times of an H200.
 */
record TileSize(int number, boolean isHopper) {
  /** What a multiprocessor gets from the cache in a cycle. */
  private static final int BYTES_PER_CYCLE = 56;

  /** The multiplications of its tensor cores in a cycle. */
  private static final int PRODUCTS_PER_CYCLE = 2048;

  /** The elements of C that it stores in a cycle. */
  private static final double RESULTS_PER_CYCLE = 8;

  /** No step takes less, since it waits for its tiles and for its products. */
  private static final int MIN_STEP_CYCLES = 680;

  /** The most blocks that share a multiprocessor, by the size of their tiles. */
  private static final int[] MAX_TOGETHER = {1, 2, 2, 4};

  /** The shared memory that tiles take besides their stages. */
  private static final int BARRIER_BYTES = 1024;

  private int rows() {
    return TensorProducts.rows(number, isHopper);
  }

  private int columns() {
    return TensorProducts.columns(number, isHopper);
  }

  private int depth() {
    return TensorProducts.depth(number, isHopper);
  }

  /** How many cover a matrix of C. */
  long tiles(Multiplication<?> product) {
    return (long) Sizes.parts(product.m(), rows()) * Sizes.parts(product.n(), columns());
  }

  /** A step takes as long as its products, or as the cache needs for its operands. */
  Split splitOf(Multiplication<?> product) {
    int lines = Math.min(rows(), product.m()) + Math.min(columns(), product.n());
    double loading = (double) lines * depth() * Short.BYTES / BYTES_PER_CYCLE;
    double products = (double) rows() * columns() * depth() / PRODUCTS_PER_CYCLE;
    return Split.best(
        product,
        new Split.Work(
            tiles(product),
            Math.min(2, MAX_TOGETHER[number]),
            depth() / ProductJob.UNIT,
            // The two never overlap fully, which also keeps a tile from being needlessly large.
            Math.max(products, loading) + products / 16,
            MIN_STEP_CYCLES,
            rows() * columns() / RESULTS_PER_CYCLE));
  }

  /**
   * Blocks that share a multiprocessor cover each other's start and end. Each needs room for two
   * stages, unless it has only one step.
   */
  int sharedBytes(Multiplication<?> product, Split split) {
    Device device = product.scratch().stream.device();
    int stages = Math.min(2, Sizes.parts((long) split.depth() * ProductJob.UNIT, depth()));
    int needed = stages * (rows() + columns()) * depth() * Short.BYTES + BARRIER_BYTES;
    long blocks = tiles(product) * product.batches();
    int together = Math.min(MAX_TOGETHER[number], Sizes.parts(blocks, product.multiprocessors()));
    while (together > 1 && Tiles.sharedBytes(device, together) < needed) {
      together--;
    }
    return Tiles.sharedBytes(device, together);
  }
}
