package dev.cudakernel.suite;

import static dev.cudakernel.Gpu.blockIdx;
import static dev.cudakernel.Gpu.threadIdx;

/** Makes some threads of one block fault at one of the numbered sites of a kernel. */
record Injection(int site, int block, int firstThread, int endThread) {
  static final Injection NONE = new Injection(-1, 0, 0, 0);

  private static final int PATIENCE = 1000;

  void at(int here) {
    int thread = threadIdx.x();
    if (here == site && blockIdx.x() == block && thread >= firstThread && thread < endThread) {
      throw new IllegalStateException("injected at site " + here);
    }
  }

  /**
   * Stands for a loop that would never end on a wrong value. This one gives up, and says so in
   * {@code runaways}, which the host can read even after a fault.
   */
  static int loopOn(int value, int expected, int[] runaways) {
    int passes = 0;
    for (int now = value; now != expected; now += 1 << 16) {
      if (++passes == PATIENCE) {
        runaways[0] = 1;
        break;
      }
    }
    return value;
  }
}
