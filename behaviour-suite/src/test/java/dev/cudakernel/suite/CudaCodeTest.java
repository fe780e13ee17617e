package dev.cudakernel.suite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cudakernel.CudaKernel;
import dev.cudakernel.Index;
import dev.cudakernel.Intrinsic;
import dev.cudakernel.Intrinsic.Effect;
import dev.cudakernel.runtime.LaunchConfig;
import dev.cudakernel.runtime.Range;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** Kernels with CUDA C of the user's own: whole, or as intrinsics. */
class CudaCodeTest extends OnDevice {
  record Weights(float centre, float side) {}

  @CudaKernel(source = "blur.cu")
  static native void blur(float[] in, float[] out, Weights weights, int n);

  @CudaKernel(source = "blur.cu", blockDim = 32)
  static native void popcount(long[] words, byte[] counts, boolean invert);

  @Intrinsic(value = "__byte_perm($0, $0, 0x1032)", effect = Effect.NONE)
  static int swapHalves(int word) {
    return Integer.rotateLeft(word, 16);
  }

  @Intrinsic(
      "int sum; asm(\"sad.s32 %0, %1, %2, %3;\" : \"=r\"(sum) : \"r\"($2), \"r\"(7),"
          + " \"r\"($0[$1])); $0[$1] = sum;")
  static void addDistanceToSeven(@Intrinsic.Indexed int[] array, int index, int value) {
    array[index] += Math.abs(value - 7);
  }

  @CudaKernel
  static void intrinsics(@Index int i, int[] data) {
    addDistanceToSeven(data, i, swapHalves(i++ << 16) + i);
  }

  @Test
  void anIntrinsicRunsItsOwnCodeWithItsIndexChecked() {
    int[] data = {100, 100};
    CudaCodeTestLauncher.intrinsics(Range.of(2), data);
    assertThat(data).containsExactly(106, 104);
    assertThatThrownBy(() -> CudaCodeTestLauncher.intrinsics(Range.of(3), data))
        .hasRootCauseMessage("Index 2 out of bounds for length 2");
  }

  @Test
  void anExistingKernelRunsOnAGpuAndIsRefusedElsewhere() {
    float[] out = new float[4];
    byte[] counts = new byte[32];
    Runnable launch =
        () ->
            CudaCodeTestLauncher.blur(
                LaunchConfig.of(1, 32), new float[] {4, 8, 0, 4}, out, new Weights(0.5f, 0.25f), 4);
    if (device.isGpu()) {
      launch.run();
      CudaCodeTestLauncher.popcount(
          LaunchConfig.of(1, 32),
          LongStream.range(0, 32).map(i -> (1L << i) - 1).toArray(),
          counts,
          true);
      assertThat(out).containsExactly(5, 5, 3, 3);
      assertThat(counts).startsWith(64, 63).endsWith(33);
    } else {
      assertThatThrownBy(launch::run)
          .isInstanceOf(UnsupportedOperationException.class)
          .hasMessageContaining("CudaCodeTest.blur is written in CUDA C");
    }
  }
}
