package dev.cudakernel.suite;

import static dev.cudakernel.Gpu.syncThreads;
import static dev.cudakernel.Gpu.threadIdx;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cudakernel.Constant;
import dev.cudakernel.CudaKernel;
import dev.cudakernel.Index;
import dev.cudakernel.Shared;
import dev.cudakernel.Unroll;
import dev.cudakernel.runtime.DeviceSlice;
import dev.cudakernel.runtime.LaunchConfig;
import dev.cudakernel.runtime.Range;
import dev.cudakernel.runtime.Slice;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Kernels that are compiled once for each value of a parameter. */
class ConstantTest extends OnDevice {
  @CudaKernel
  static void rotate(@Constant({4, 8}) int width, int[] values, @Constant({1, -1, 3}) int by) {
    int[] tile = Shared.ints(width);
    int[] own = new int[width];
    tile[threadIdx.x()] = values[threadIdx.x()];
    syncThreads();
    for (@Unroll int k = 0; k < width; k++) {
      own[k] = tile[(k + by + width) % width];
    }
    values[threadIdx.x()] = own[threadIdx.x()];
  }

  @ParameterizedTest
  @CsvSource({"4, 1", "8, 1", "4, -1", "8, 3"})
  void aLaunchPicksTheVariantForItsArguments(int width, int by) {
    int[] values = IntStream.range(0, width).toArray();
    ConstantTestLauncher.rotate(LaunchConfig.of(1, width), width, values, by);

    assertThat(values)
        .containsExactly(
            IntStream.range(0, width).map(i -> Math.floorMod(i + by, width)).toArray());
  }

  @Test
  void anUnlistedValueIsRefusedWithTheList() {
    DeviceSlice<int[]> values = ints(1, 2, 3, 4);
    ConstantTestLauncher.RotateFunction function = new ConstantTestLauncher.RotateFunction();
    function.load(device);

    assertThatIllegalArgumentException()
        .isThrownBy(
            () ->
                function.launch(
                    LaunchConfig.of(1, 4), new ConstantTestLauncher.RotateArguments(4, values, 2)))
        .withMessageContainingAll("'by' of kernel ConstantTest.rotate is 2", "[1, -1, 3]");
    assertThat(values.toArray()).containsExactly(1, 2, 3, 4);
    assertThat(function.name()).isEqualTo("ConstantTest.rotate");
  }

  @CudaKernel
  static void copy(@Index int i, @Constant({0, 1}) int back, int[] a, int[] b) {
    (back == 0 ? a : b)[i] = (back == 0 ? b : a)[i];
  }

  @Test
  void eachVariantKnowsWhatItWrites() {
    ByteBuffer seven =
        ByteBuffer.wrap(new byte[] {7, 0, 0, 0}).asReadOnlyBuffer().order(ByteOrder.nativeOrder());
    DeviceSlice<int[]> out = ints(0);
    ConstantTestLauncher.copy(Range.of(1), 1, Slice.onHost(seven, int[].class), out);

    assertThat(out.toArray()).containsExactly(7);
  }

  @Test
  void aFaultNamesItsVariant() {
    assertThatThrownBy(() -> ConstantTestLauncher.rotate(LaunchConfig.of(1, 5), 4, new int[5], 3))
        .hasMessageContaining("ConstantTest.rotate(width = 4, by = 3)")
        .cause()
        .hasMessage("Index 4 out of bounds for length 4");
  }
}
