package dev.cudakernel.benchmarks;

import dev.cudakernel.CudaKernel;
import dev.cudakernel.Index;
import dev.cudakernel.runtime.DeviceSlice;
import dev.cudakernel.runtime.Dim3;
import dev.cudakernel.runtime.LaunchConfig;
import dev.cudakernel.runtime.Range;
import java.util.List;
import java.util.SplittableRandom;

/** The mean of each inner cell of a square and its four neighbours. */
record Stencil(int side) implements Workload {
  @CudaKernel
  static void checked(@Index int x, @Index int y, float[] in, float[] out, int n) {
    if (isInner(x, y, n)) {
      out[y * n + x] = mean(in, y * n + x, n);
    }
  }

  @CudaKernel(checked = false)
  static void unchecked(@Index int x, @Index int y, float[] in, float[] out, int n) {
    checked(x, y, in, out, n);
  }

  private static boolean isInner(int x, int y, int n) {
    return x > 0 && x < n - 1 && y > 0 && y < n - 1;
  }

  private static float mean(float[] in, int i, int n) {
    return 0.2f * (in[i] + in[i - 1] + in[i + 1] + in[i - n] + in[i + n]);
  }

  @Override
  public String title() {
    return "5-point stencil, " + side + "^2";
  }

  @Override
  public List<float[]> arrays(SplittableRandom random) {
    return List.of(
        Workload.randomFloats(random, side * side), Workload.randomFloats(random, side * side));
  }

  @Override
  public float expected(List<float[]> arrays, int index) {
    return isInner(index % side, index / side, side)
        ? mean(arrays.get(0), index, side)
        : arrays.get(1)[index];
  }

  @Override
  public void launchJava(boolean checked, List<DeviceSlice<float[]>> arrays) {
    if (checked) {
      StencilLauncher.checked(Range.of(side, side), arrays.get(0), arrays.get(1), side);
    } else {
      StencilLauncher.unchecked(Range.of(side, side), arrays.get(0), arrays.get(1), side);
    }
  }

  @Override
  public TwinLaunch twin() {
    return new TwinLaunch(
        "stencil", LaunchConfig.covering(Dim3.of(side, side), Dim3.of(32, 8)), List.of(side));
  }
}
