package dev.cudakernel.examples;

import dev.cudakernel.CudaKernel;
import dev.cudakernel.CudaSignature;
import dev.cudakernel.Index;
import dev.cudakernel.runtime.Device;
import dev.cudakernel.runtime.DeviceSlice;
import dev.cudakernel.runtime.IndexKernelFunction;
import dev.cudakernel.runtime.Range;
import java.util.Arrays;
import java.util.List;

/** Kernels that share a signature share their argument type, so any can stand for another. */
public final class Activations {
  private Activations() {}

  @CudaSignature
  interface InPlace {
    void apply(@Index int i, float[] values);
  }

  @CudaKernel(signature = InPlace.class)
  static void rectify(@Index int i, float[] values) {
    values[i] = Math.max(0, values[i]);
  }

  @CudaKernel(signature = InPlace.class)
  static void soften(@Index int i, float[] values) {
    values[i] /= 1 + Math.abs(values[i]);
  }

  /** Runs a list of kernels on the same arguments. */
  public static void main(String[] args) {
    List<IndexKernelFunction<Activations_InPlaceSignature>> layers =
        List.of(
            new ActivationsLauncher.RectifyFunction(), new ActivationsLauncher.SoftenFunction());

    try (DeviceSlice<float[]> values = Device.getDefault().copyOf(new float[] {-2, 1, 3})) {
      for (var layer : layers) {
        layer.launch(Range.of(values.length()), new Activations_InPlaceArguments(values));
        System.out.println(layer.name() + " gives " + Arrays.toString(values.toArray()));
      }
      if (!Arrays.equals(values.toArray(), new float[] {0, 0.5f, 0.75f})) {
        throw new AssertionError("That should have been [0.0, 0.5, 0.75].");
      }
    }
  }
}
