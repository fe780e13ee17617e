package programs;

import curves.Curves;
import dev.cudakernel.CudaKernel;
import dev.cudakernel.Index;
import dev.cudakernel.runtime.KernelFaultException;
import dev.cudakernel.runtime.Range;
import java.util.Arrays;

public class Faults {
  @CudaKernel
  static void slopes(@Index int i, int[] values, int[] out) {
    out[i] = Curves.slope(values, i);
  }

  public static void main(String[] args) {
    int[] squares = {0, 1, 4, 9};
    try {
      FaultsLauncher.slopes(Range.of(4), squares, new int[4]);
    } catch (KernelFaultException fault) {
      System.out.println(fault.getCause());
      System.out.println(
          "at "
              + Arrays.stream(fault.getCause().getStackTrace())
                  .limit(2)
                  .map(frame -> frame.getFileName() + ":" + frame.getLineNumber())
                  .toList());
    }
    int[] out = new int[3];
    FaultsLauncher.slopes(Range.of(3), squares, out);
    System.out.println("afterwards " + Arrays.toString(out));
  }
}
