package dev.cudakernel.benchmarks;

import dev.cudakernel.runtime.DeviceSlice;
import dev.cudakernel.runtime.LaunchConfig;
import java.util.List;
import java.util.SplittableRandom;

/** One algorithm, in Java and as a twin in twins.cu. Its last array is its output. */
interface Workload {
  String title();

  /** The arrays, filled with fresh random data. */
  List<float[]> arrays(SplittableRandom random);

  /** The right value of one element of the output, after one launch. */
  float expected(List<float[]> arrays, int index);

  /** Every how many elements the output is compared with {@link #expected}. */
  default int checkStride() {
    return 1;
  }

  void launchJava(boolean checked, List<DeviceSlice<float[]>> arrays);

  TwinLaunch twin();

  /**
   * How to launch a twin.
   *
   * @param scalars Floats and Integers, which follow the arrays
   */
  record TwinLaunch(String function, LaunchConfig config, List<Number> scalars) {}

  static float[] randomFloats(SplittableRandom random, int length) {
    float[] values = new float[length];
    for (int i = 0; i < length; i++) {
      values[i] = random.nextFloat() * 2 - 1;
    }
    return values;
  }
}
