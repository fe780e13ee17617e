package com.example;

import dev.cudakernel.CudaKernel;
import dev.cudakernel.Index;
import dev.cudakernel.runtime.Device;
import dev.cudakernel.runtime.Range;

/** How many steps of Collatz's rule take a number to 1. It knows nothing of Spark. */
final class Collatz {
  private Collatz() {}

  static int steps(long start) {
    int steps = 0;
    for (long n = start; n > 1; steps++) {
      n = n % 2 == 0 ? n / 2 : Math.addExact(Math.multiplyExact(3, n), 1);
    }
    return steps;
  }

  @CudaKernel
  static void count(@Index int i, long[] starts, int[] steps) {
    steps[i] = steps(starts[i]);
  }

  /** Each thread has a stream of its own, so tasks that share a GPU do not wait for each other. */
  static int[] stepsOn(Device device, long[] starts) {
    int[] steps = new int[starts.length];
    CollatzLauncher.count(Range.of(starts.length).on(device.perThreadStream()), starts, steps);
    return steps;
  }
}
