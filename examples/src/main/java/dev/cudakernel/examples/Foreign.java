package dev.cudakernel.examples;

import dev.cudakernel.CudaKernel;
import dev.cudakernel.runtime.Device;
import dev.cudakernel.runtime.LaunchConfig;
import java.util.Arrays;

/** A kernel that exists in CUDA C gets a typed launcher. The build compares the two prototypes. */
public final class Foreign {
  private Foreign() {}

  /** Its body is in reverse.cu, among this package's resources. */
  @CudaKernel(source = "reverse.cu")
  static native void reverse(int[] in, int[] out, int n);

  /** Reverses the bits of a few numbers. */
  public static void main(String[] args) {
    if (!Device.getDefault().isGpu()) {
      System.out.println("Not run: a kernel in CUDA C needs a GPU.");
      return;
    }
    int[] in = {1, 6, -256};
    int[] out = new int[in.length];

    ForeignLauncher.reverse(LaunchConfig.covering(in.length, 128), in, out, in.length);

    if (!Arrays.equals(out, Arrays.stream(in).map(Integer::reverse).toArray())) {
      throw new AssertionError("The kernel gives " + Arrays.toString(out));
    }
    System.out.println("CUDA's __brev agrees with Integer.reverse.");
  }
}
