package dev.cudakernel.suite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.cudakernel.CudaKernel;
import dev.cudakernel.runtime.Device;
import dev.cudakernel.runtime.DeviceSlice;
import dev.cudakernel.runtime.Dim3;
import dev.cudakernel.runtime.IndexKernelFunction;
import dev.cudakernel.runtime.Kernel;
import dev.cudakernel.runtime.KernelFunction;
import dev.cudakernel.runtime.LaunchConfig;
import dev.cudakernel.runtime.Range;
import dev.cudakernel.runtime.Slice;
import java.util.List;
import org.junit.jupiter.api.Test;

class LaunchTest extends OnDevice {
  @CudaKernel(blockDim = {8, 4})
  static void declared() {}

  private static void assertRefused(Runnable launch, String... messages) {
    assertThatThrownBy(launch::run)
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContainingAll(messages);
  }

  @Test
  void aFunctionAndItsArgumentsAreValues() {
    DeviceSlice<int[]> data = ints(0, 0);
    IndexKernelFunction<BasicsLauncher.SetSignature> set = new BasicsLauncher.SetFunction();
    KernelFunction<BasicsLauncher.PokeSignature> poke = new BasicsLauncher.PokeFunction();
    set.launch(Range.of(2), new BasicsLauncher.SetArguments(5, data));
    poke.launch(
        LaunchConfig.builder().stream(first).build(), new BasicsLauncher.PokeArguments(1, data));

    assertThat(data.toArray()).containsExactly(5, 1);
    assertThat(set).isEqualTo(new BasicsLauncher.SetFunction()).isNotEqualTo(poke);
    assertThat(set.name()).isEqualTo("Basics.set");
    assertThat(set.ptx().isPresent()).isEqualTo(Basics.class.getResource("Basics.set.ptx") != null);
    assertThat(set.cudaSource()).contains("out[i] = value;");
  }

  @Test
  void onlyAGpuHasRegistersAndOccupancy() {
    Kernel kernel = new BasicsLauncher.SetFunction();
    assertThatThrownBy(() -> kernel.registers(Device.cpu()))
        .isInstanceOf(UnsupportedOperationException.class);
    if (device.isGpu()) {
      assertThat(kernel.registers(device)).isBetween(4, 32);
      assertThat(kernel.occupancy(device, 256, 0))
          .isGreaterThan(kernel.occupancy(device, 256, 48 << 10));
      assertThat(kernel.handle(device)).isNotZero();
    }
  }

  @Test
  void aLaunchRunsOnTheDeviceOfItsSlices() {
    DeviceSlice<int[]> onCpu = own(Device.cpu().copyOf(new int[1]));
    BasicsLauncher.set(Range.of(1), 3, onCpu);
    assertThat(onCpu.toArray()).containsExactly(3);
    if (device.isGpu()) {
      assertRefused(() -> set(first, 1, onCpu), "'out'", "on cpu", "launch is on cuda");
    }
  }

  @Test
  void aBlockOtherThanTheDeclaredOneIsRefused() {
    LaunchTestLauncher.declared(LaunchConfig.of(Dim3.of(1), Dim3.of(8, 4)));
    assertRefused(
        () -> LaunchTestLauncher.declared(LaunchConfig.of(1, 32)), "8 x 4 x 1", "32 x 1 x 1");
  }

  @Test
  void aLaunchPastALimitNamesIt() {
    int[] out = new int[1];
    assertRefused(
        () -> BasicsLauncher.poke(LaunchConfig.of(Dim3.of(1), Dim3.of(64, 32)), 0, out),
        "threads per block",
        "2048",
        "1024");
    assertRefused(
        () -> BasicsLauncher.poke(LaunchConfig.of(Dim3.of(1, 65536), Dim3.of(1)), 0, out),
        "gridDim.y",
        "65536",
        "65535");
    assertRefused(
        () ->
            BasicsLauncher.poke(LaunchConfig.builder().dynamicSharedBytes(1 << 20).build(), 0, out),
        "shared bytes");
    assertRefused(() -> BasicsLauncher.set(Range.of(1, 1), 0, out), "1 @Index", "Range.of(1, 1)");
    assertThat(out).containsExactly(0);
  }

  @Test
  void viewsThatPartlyOverlapAWrittenOneAreRefused() {
    for (Slice<int[]> data : List.of(ints(1, 2, 3), Slice.onHost(new int[3]))) {
      assertRefused(
          () -> add(first, data.slice(0, 2), data.slice(1, 3)), "'out'", "partly overlaps 'in'");
    }
  }

  @Test
  void argumentsThatJavacCouldNotCheckAreChecked() {
    BasicsLauncher.SetFunction set = new BasicsLauncher.SetFunction();
    assertRefused(() -> BasicsLauncher.set(Range.of(1), 0, (int[]) null), "'out'", "is null");
    assertRefused(
        () -> set.launch(Range.of(1), call -> call.put(1)), "takes 2 arguments, but got 1");
    assertRefused(
        () -> set.launch(Range.of(1), call -> call.put(1).putArray(new byte[1])),
        "must be a int[], but is a byte[]");
  }

  @Test
  void aLaunchOnAGpuAllocatesNothing() {
    assumeTrue(device.isGpu(), "the CPU device copies each launch's arguments");
    DeviceSlice<int[]> data = ints(0);
    Range range = Range.of(1).on(first);

    assertThat(leastAllocatedBy(() -> BasicsLauncher.set(range, 7, data))).isZero();
  }
}
