package dev.cudakernel.suite.elsewhere;

import dev.cudakernel.Gpu;

/** Has a method that no class of another package can override. */
public class Stepper {
  int step(int value) {
    return value + 1;
  }

  /** Waits, and steps. */
  public final int go(int value) {
    Gpu.syncThreads();
    return step(value);
  }
}
