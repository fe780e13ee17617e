package dev.cudakernel.examples;

import static dev.cudakernel.Gpu.blockDim;
import static dev.cudakernel.Gpu.blockIdx;
import static dev.cudakernel.Gpu.syncThreads;
import static dev.cudakernel.Gpu.threadIdx;

import dev.cudakernel.Atomic;
import dev.cudakernel.CudaKernel;
import dev.cudakernel.Index;
import dev.cudakernel.Shared;
import dev.cudakernel.runtime.CudaStream;
import dev.cudakernel.runtime.Device;
import dev.cudakernel.runtime.DeviceSlice;
import dev.cudakernel.runtime.KernelFunction;
import dev.cudakernel.runtime.LaunchConfig;
import dev.cudakernel.runtime.Range;
import java.util.Arrays;

/** The two kinds of kernel, and the three ways to launch one. */
public final class Blas {
  private Blas() {}

  /** Index kernel: one independent call per index. The launcher picks the grid. */
  @CudaKernel
  static void saxpy(@Index int i, float a, float[] x, float[] y) {
    y[i] = a * x[i] + y[i];
  }

  /** Grid kernel: CUDA's own model, with blocks, shared memory and barriers. */
  @CudaKernel(blockDim = 256)
  static void sum(float[] in, float[] total) {
    float[] partial = Shared.floats(256);
    int t = threadIdx.x();
    int i = blockIdx.x() * blockDim.x() + t;
    partial[t] = i < in.length ? in[i] : 0;
    for (int step = 128; step > 0; step /= 2) {
      syncThreads();
      if (t < step) {
        partial[t] += partial[t + step];
      }
    }
    if (t == 0) {
      Atomic.add(total, 0, partial[0]);
    }
  }

  /** Runs both kernels on the default device. */
  public static void main(String[] args) {
    float[] xs = new float[10_000];
    float[] ys = new float[xs.length];
    Arrays.fill(xs, 3);
    Arrays.fill(ys, 1);

    // Plain arrays: copies in, runs, copies back what the kernel writes, and returns when done.
    BlasLauncher.saxpy(Range.of(ys.length), 2f, xs, ys);

    // Device slices: the data stays on the device, and launches are asynchronous.
    Device device = Device.getDefault();
    try (CudaStream stream = device.createStream();
        DeviceSlice<float[]> y = device.copyOf(ys);
        DeviceSlice<float[]> total = device.allocate(float[].class, 1)) {
      LaunchConfig config = LaunchConfig.covering(ys.length, 256).on(stream);
      BlasLauncher.sum(config, y, total);

      // The same launch, as values that can be stored and passed around.
      KernelFunction<BlasLauncher.SumSignature> sum = new BlasLauncher.SumFunction();
      sum.launch(config, new BlasLauncher.SumArguments(y, total));

      float result = total.toArray()[0];
      if (result != 2 * 7 * ys.length) {
        throw new AssertionError("The two sums add up to " + result);
      }
      System.out.println("saxpy and sum are right on " + device);
    }
  }
}
