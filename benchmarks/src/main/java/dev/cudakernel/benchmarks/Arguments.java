package dev.cudakernel.benchmarks;

import java.util.List;
import java.util.SplittableRandom;

/** A workload's arrays and scalars, in the order of its kernel. The last array is its output. */
record Arguments(List<Object> values) {
  static Arguments of(Object... values) {
    return new Arguments(List.of(values));
  }

  /** From -1 to 1. */
  static float[] floats(SplittableRandom random, int length) {
    float[] values = new float[length];
    for (int i = 0; i < length; i++) {
      values[i] = random.nextFloat() * 2 - 1;
    }
    return values;
  }

  float[] floats(int position) {
    return (float[]) values.get(position);
  }

  int[] ints(int position) {
    return (int[]) values.get(position);
  }
}
