package dev.cudakernel.benchmarks;

import dev.cudakernel.CudaKernel;
import dev.cudakernel.Index;
import dev.cudakernel.runtime.DeviceSlice;
import dev.cudakernel.runtime.LaunchConfig;
import dev.cudakernel.runtime.Range;
import java.util.List;
import java.util.SplittableRandom;

/** y = a x + y. */
record Saxpy(int length) implements Workload {
  private static final float A = 0.75f;

  @CudaKernel
  static void checked(@Index int i, float a, float[] x, float[] y) {
    y[i] = Math.fma(a, x[i], y[i]);
  }

  @CudaKernel(checked = false)
  static void unchecked(@Index int i, float a, float[] x, float[] y) {
    checked(i, a, x, y);
  }

  @Override
  public String title() {
    return "saxpy, " + length;
  }

  @Override
  public List<float[]> arrays(SplittableRandom random) {
    return List.of(Workload.randomFloats(random, length), Workload.randomFloats(random, length));
  }

  @Override
  public float expected(List<float[]> arrays, int index) {
    return Math.fma(A, arrays.get(0)[index], arrays.get(1)[index]);
  }

  @Override
  public void launchJava(boolean checked, List<DeviceSlice<float[]>> arrays) {
    if (checked) {
      SaxpyLauncher.checked(Range.of(length), A, arrays.get(0), arrays.get(1));
    } else {
      SaxpyLauncher.unchecked(Range.of(length), A, arrays.get(0), arrays.get(1));
    }
  }

  @Override
  public TwinLaunch twin() {
    return new TwinLaunch("saxpy", LaunchConfig.covering(length, 256), List.of(A, length));
  }
}
