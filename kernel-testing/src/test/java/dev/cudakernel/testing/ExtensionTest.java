package dev.cudakernel.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.cudakernel.runtime.Device;
import dev.cudakernel.runtime.KernelFaultException;
import dev.cudakernel.runtime.Range;
import dev.cudakernel.runtime.Slice;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.testkit.engine.EngineTestKit;
import org.junit.platform.testkit.engine.Events;

class ExtensionTest {
  /** Run only from the test below. */
  static class Sample {
    private Slice<int[]> kept = Slice.onHost(new int[0]);

    @AfterEach
    void close() {
      kept.close();
    }

    @DeviceTest
    void tidy(Device device) {
      kept = device.copyOf(new int[] {4});
      try (Slice<int[]> pinned = device.allocatePinned(int[].class, 1)) {
        pinned.copyFrom(kept.slice(0, 1));
        assertThat(pinned.toArray()).containsExactly(4);
      }
    }

    @DeviceTest(checking = false)
    void leaks(Device device) {
      assertThat(device.allocate(float[].class, 3).length()).isEqualTo(3);
      System.gc();
    }

    @DeviceTest
    void hangs(Device device) throws Throwable {
      FindingsTest.launch(FaultyLauncher.class, "shuffleBeforeBarrier", 1, device);
    }

    @DeviceTest
    void racesAndNeverLooks(Device device) {
      try (Slice<int[]> out = device.allocate(int[].class, 64)) {
        FaultyLauncher.sumOfAllCalls(Range.of(2).on(device.defaultStream()), out);
      }
    }

    @DeviceTest
    void expectsAFault(Device device) {
      try (Slice<int[]> out = device.allocate(int[].class, 1)) {
        FaultyLauncher.shiftedInPlace(Range.of(1).on(device.defaultStream()), out);
        assertThatThrownBy(out::toArray).isInstanceOf(KernelFaultException.class);
      }
    }

    @DeviceTest
    void races(Device device) throws Throwable {
      FindingsTest.launch(FaultyLauncher.class, "allWriteTheSame", 1, device);
    }
  }

  private static Events run(String method) {
    assumeTrue(System.getProperty("cudakernel.device", "").isBlank(), "needs every device");
    return EngineTestKit.engine("junit-jupiter")
        .selectors(DiscoverySelectors.selectMethod(Sample.class, method, Device.class))
        .execute()
        .testEvents();
  }

  private static Stream<Throwable> failures(Events events) {
    return events
        .failed()
        .map(
            event ->
                event.getRequiredPayload(TestExecutionResult.class).getThrowable().orElseThrow());
  }

  @Test
  void aTestRunsOnEveryDevice() {
    assertThat(run("tidy").succeeded().map(event -> event.getTestDescriptor().getDisplayName()))
        .containsExactlyElementsOf(
            Stream.concat(Stream.of(Device.checkingCpu()), Device.all().stream())
                .map(Device::toString)
                .toList());
  }

  @Test
  void aLeakFailsItAndTellsWhereTheSliceWasMade() {
    assertThat(failures(run("leaks")))
        .hasSameSizeAs(Device.all())
        .allSatisfy(
            failure ->
                assertThat(failure)
                    .hasMessageContainingAll("leaked", "float", "ExtensionTest.java:")
                    .hasStackTraceContaining("Sample.leaks"));
  }

  @Test
  void whatWouldHangTheOtherDevicesDoesNotRunOnThem() {
    Events events = run("hangs");
    assertThat(failures(events)).singleElement().asString().contains("never reaches");
    assertThat(events.skipped().count()).isEqualTo(Device.all().size());
  }

  @Test
  void aFaultThatItMissedFailsItAndNoLaterTest() {
    assertThat(failures(run("racesAndNeverLooks")))
        .singleElement()
        .asString()
        .contains("Data race");
    assertThatCode(Device.checkingCpu().defaultStream()::synchronize).doesNotThrowAnyException();
  }

  @Test
  void aFaultThatItExpectedFailsNoTest() {
    assertThat(failures(run("expectsAFault"))).isEmpty();
    assertThatCode(Device.checkingCpu().defaultStream()::synchronize).doesNotThrowAnyException();
  }

  @Test
  void aRaceFailsItOnTheCheckingDeviceAlone() {
    assertThat(failures(run("races"))).singleElement().asString().contains("Data race");
  }
}
