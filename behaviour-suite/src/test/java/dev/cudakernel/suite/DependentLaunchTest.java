package dev.cudakernel.suite;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cudakernel.Atomic;
import dev.cudakernel.CudaKernel;
import dev.cudakernel.DependentLaunch;
import dev.cudakernel.runtime.CudaEvent;
import dev.cudakernel.runtime.CudaStream;
import dev.cudakernel.runtime.Device;
import dev.cudakernel.runtime.DeviceSlice;
import dev.cudakernel.runtime.EventFlag;
import dev.cudakernel.runtime.LaunchAttribute;
import dev.cudakernel.runtime.LaunchAttribute.Ignore;
import dev.cudakernel.runtime.LaunchAttribute.ProgrammaticEvent;
import dev.cudakernel.runtime.LaunchAttribute.ProgrammaticStreamSerialization;
import dev.cudakernel.runtime.LaunchConfig;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DependentLaunchTest extends OnDevice {
  private static final int PATIENCE = 1_000_000;

  /** Gives 2 if the next kernel has started before this one ends, and otherwise 1. */
  @CudaKernel
  static void produce(boolean trigger, int[] started, int[] out) {
    if (trigger) {
      DependentLaunch.trigger();
    }
    int seen = 0;
    for (int i = 0; i < PATIENCE && seen == 0; i++) {
      seen = Atomic.getAcquire(started, 0);
    }
    out[0] = 1 + seen;
  }

  @CudaKernel
  static void consume(int[] started, int[] in, int[] out) {
    Atomic.setRelease(started, 0, 1);
    DependentLaunch.await();
    out[0] = 10 * in[0];
  }

  private final boolean overlaps = device.properties().architecture() >= 90;
  private final DeviceSlice<int[]> started = ints(0);
  private final DeviceSlice<int[]> middle = ints(0);
  private final DeviceSlice<int[]> out = ints(0);

  @BeforeAll
  static void loadOwnKernels() {
    new DependentLaunchTestLauncher.ProduceFunction().load(Device.getDefault());
    new DependentLaunchTestLauncher.ConsumeFunction().load(Device.getDefault());
  }

  private static LaunchConfig on(CudaStream stream, LaunchAttribute attribute) {
    return LaunchConfig.builder().stream(stream).attributes(attribute).build();
  }

  @ParameterizedTest
  @Tag("overlap")
  @CsvSource({"true,true", "true,false", "false,true"})
  void aKernelStartsEarlyOnlyIfBothAgree(boolean trigger, boolean allowed) {
    // Both are enqueued before the first starts, however slow the host is.
    set(first, 0, started);
    Gate gate = Gate.on(first);
    DependentLaunchTestLauncher.produce(on(first, new Ignore()), trigger, started, middle);
    DependentLaunchTestLauncher.consume(
        on(first, new ProgrammaticStreamSerialization(allowed)), started, middle, out);
    gate.open();

    assertThat(out.toArray()).containsExactly(overlaps && trigger && allowed ? 20 : 10);
  }

  /** Firing before the kernel ends is allowed but not promised, so it is not tested. */
  @ParameterizedTest
  @CsvSource({"true,false", "false,true", "false,false"})
  void aLaunchRecordsItsProgrammaticEvent(boolean trigger, boolean atBlockStart) {
    CudaEvent event = own(device.createEvent(EventFlag.DISABLE_TIMING));
    set(first, 1, started);
    set(second, 0, out);
    Gate gate = Gate.on(first);
    DependentLaunchTestLauncher.produce(
        on(first, new ProgrammaticEvent(event, atBlockStart)), trigger, started, middle);
    second.waitFor(event);
    set(second, 7, out);
    Gate.pause();
    assertThat(List.of(event.isFinished(), second.isFinished())).containsOnly(false);
    gate.open();
    event.synchronize();

    assertThat(out.toArray()).containsExactly(7);
    assertThat(middle.toArray()).containsExactly(2);
  }

  @Test
  void aKernelThatWaitsLoadsNothingThroughTheReadOnlyCache() {
    assertThat(new DependentLaunchTestLauncher.ConsumeFunction().cudaSource())
        .doesNotContain("__restrict__");
  }
}
