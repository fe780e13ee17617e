package dev.cudakernel.algorithms;

/**
 * A cut of a product's inner dimension into parts, and the time that the product then takes. It is
 * estimated in cycles of an H100, from that card's published rates.
 *
 * @param depth the length of each part but the last, in units of {@link ProductJob#UNIT}
 */
record Split(int parts, int depth, double cycles) {
  /** For a block to start, get its first operands and store its results. */
  private static final int BLOCK_CYCLES = 3000;

  /** For the launch that adds the parts. */
  private static final int LAUNCH_CYCLES = 5000;

  /** What one multiprocessor writes or reads in a cycle, while all do. */
  private static final int BYTES_PER_CYCLE = 24;

  /**
   * The quickest cut. There is none where the tiles alone give each multiprocessor some work.
   *
   * @param tiles the blocks of each matrix of C
   * @param unitCycles the time of a block for one unit of depth
   * @param slots how many blocks each multiprocessor runs at once at that pace
   */
  static Split best(Multiplication<?> product, long tiles, double unitCycles, int slots) {
    int units = Math.max(1, Sizes.parts(product.k(), ProductJob.UNIT));
    long blocks = tiles * product.batches();
    long atOnce = (long) product.multiprocessors() * slots;
    double resultBytes = (double) product.batches() * product.m() * product.n() * Float.BYTES;
    Split best = new Split(1, units, time(blocks, atOnce, units * unitCycles));
    long most = Math.min(units, atOnce / blocks);
    for (long wanted = most; wanted > 1; wanted /= 2) {
      int depth = Sizes.parts(units, (int) wanted);
      int parts = Sizes.parts(units, depth);
      double cycles =
          time(blocks * parts, atOnce, depth * unitCycles)
              + LAUNCH_CYCLES
              + 2 * parts * resultBytes / BYTES_PER_CYCLE / product.multiprocessors();
      best = cycles < best.cycles ? new Split(parts, depth, cycles) : best;
    }
    return best;
  }

  private static double time(long blocks, long atOnce, double cyclesOfEach) {
    return Math.ceil((double) blocks / atOnce) * (cyclesOfEach + BLOCK_CYCLES);
  }
}
