package com.example;

import dev.cudakernel.CudaKernel;
import dev.cudakernel.Index;
import dev.cudakernel.runtime.Device;
import dev.cudakernel.runtime.Range;
import java.util.Arrays;

/** A first kernel. The build generates {@code AppLauncher} from it. */
public final class App {
  private App() {}

  @CudaKernel
  static void apply(@Index int i, float[] in, float[] out) {
    out[i] = Formula.of(in[i]);
  }

  /** Runs the kernel on a GPU if there is one, and otherwise on the CPU. */
  public static void main(String[] args) {
    float[] in = {1, 2, 3};
    float[] out = new float[in.length];

    AppLauncher.apply(Range.of(in.length), in, out);

    System.out.println(Arrays.toString(out) + " on " + Device.getDefault());
  }
}
