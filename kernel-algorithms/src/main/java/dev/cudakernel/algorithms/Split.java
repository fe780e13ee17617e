package dev.cudakernel.algorithms;

/**
 * A cut of a product's inner dimension into parts, and the time that the product then takes. It is
 * estimated in cycles of an H200, with constants that fit the times of 16-bit products there.
 *
 * @param depth the length of each part but the last, in units of {@link ProductJob#UNIT}
 */
record Split(int parts, int depth, double cycles) {
  /** For a block to start and get its first operands. */
  private static final int START_CYCLES = 2500;

  /** For the launch that adds the parts. */
  private static final int LAUNCH_CYCLES = 4000;

  /** What one multiprocessor writes or reads in a cycle, while all do. */
  private static final int BYTES_PER_CYCLE = 16;

  /**
   * What the blocks of a kernel cost.
   *
   * @param tiles the blocks of each matrix of C
   * @param slots how many blocks each multiprocessor runs at once
   * @param stepUnits the units of depth in one step of a block, which no cut may divide
   * @param busyCycles for how long that step keeps the multiprocessor from any other block's
   * @param stepCycles the least time from one step of a block to its next
   * @param storeCycles for how long a block's results keep the multiprocessor busy
   */
  record Work(
      long tiles,
      int slots,
      int stepUnits,
      double busyCycles,
      double stepCycles,
      double storeCycles) {
    /** Blocks that can stop after any unit, do not slow each other, and store little. */
    Work(long tiles, int slots, double unitCycles) {
      this(tiles, slots, 1, 0, unitCycles, 0);
    }

    /** The time of the multiprocessor that gets the most blocks. */
    private double cycles(long blocks, int multiprocessors, int steps) {
      double own = Math.ceil((double) blocks / multiprocessors);
      double rounds = Math.ceil(own / slots);
      return steps * Math.max(own * busyCycles, rounds * stepCycles)
          + rounds * START_CYCLES
          + own * storeCycles;
    }
  }

  /** The quickest cut. There is none where the tiles alone give each multiprocessor some work. */
  static Split best(Multiplication<?> product, Work work) {
    int steps = Math.max(1, Sizes.parts(product.k(), work.stepUnits * ProductJob.UNIT));
    long blocks = work.tiles * product.batches();
    int multiprocessors = product.multiprocessors();
    long atOnce = (long) multiprocessors * work.slots;
    double resultBytes = (double) product.batches() * product.m() * product.n() * Float.BYTES;
    Split best = new Split(1, steps * work.stepUnits, work.cycles(blocks, multiprocessors, steps));
    long most = Math.min(steps, atOnce / blocks);
    for (long wanted = most; wanted > 1; wanted /= 2) {
      int each = Sizes.parts(steps, (int) wanted);
      int parts = Sizes.parts(steps, each);
      double cycles =
          work.cycles(blocks * parts, multiprocessors, each)
              + LAUNCH_CYCLES
              + 2 * parts * resultBytes / BYTES_PER_CYCLE / multiprocessors;
      best = cycles < best.cycles ? new Split(parts, each * work.stepUnits, cycles) : best;
    }
    return best;
  }
}
