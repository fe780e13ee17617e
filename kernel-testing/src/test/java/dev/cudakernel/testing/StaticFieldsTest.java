package dev.cudakernel.testing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cudakernel.CudaKernel;
import dev.cudakernel.Index;
import dev.cudakernel.runtime.Device;
import dev.cudakernel.runtime.Range;
import org.junit.jupiter.api.Test;

class StaticFieldsTest {
  private static final long STARTED = System.nanoTime();
  private static int scale = 3;
  private static int[] table = {};

  @SuppressWarnings("MutablePublicArray") // Changing it is the test.
  interface Weights {
    int[] ALL = new int[1];
  }

  @CudaKernel
  static void read(@Index int i, long[] out) {
    out[i] = STARTED + (long) scale * table[i] + Weights.ALL[0];
  }

  @Test
  void theCheckingDeviceSeesTheirPresentValues() {
    for (int round = 1; round <= 2; round++) {
      set(round);
      long[] out = new long[1];

      StaticFieldsTestLauncher.read(Range.of(1).on(Device.checkingCpu().defaultStream()), out);

      assertThat(out).containsExactly(STARTED + 10L * round * round + round);
    }
  }

  private static void set(int value) {
    scale = value;
    table = new int[] {10 * value};
    Weights.ALL[0] = value;
  }
}
