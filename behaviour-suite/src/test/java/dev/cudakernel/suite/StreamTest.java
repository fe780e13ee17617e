package dev.cudakernel.suite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cudakernel.runtime.CudaEvent;
import dev.cudakernel.runtime.DeviceSlice;
import dev.cudakernel.runtime.HostFn;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class StreamTest extends OnDevice {
  @Test
  void hostFunctionsRunInOrderAndAClosedOneIsSkipped() {
    List<String> log = new CopyOnWriteArrayList<>();
    HostFn kept = HostFn.of(() -> log.add("kept"));
    HostFn dropped = HostFn.of(() -> log.add("dropped"));
    Gate gate = Gate.on(first);
    Stream.of(kept, dropped, HostFn.of(() -> log.add("unreferenced")), kept)
        .forEach(first::launchHostFn);
    dropped.close();
    System.gc();
    gate.open();
    first.synchronize();
    assertThat(log).containsExactly("kept", "unreferenced", "kept");
  }

  @Test
  void aHostFunctionThatUsesTheDeviceFailsTheNextWait() {
    first.launchHostFn(HostFn.of(first::synchronize));
    assertThatThrownBy(first::synchronize)
        .isInstanceOf(CompletionException.class)
        .cause()
        .hasMessageContaining("host function may not use a device");
    first.synchronize();
  }

  @Test
  void elapsedTimeWaitsForBothEvents() {
    CudaEvent start = own(device.createEvent());
    CudaEvent end = own(device.createEvent());
    start.record(first);
    start.synchronize();
    Gate gate = Gate.on(first);
    end.record(first);
    CompletableFuture.delayedExecutor(50, TimeUnit.MILLISECONDS).execute(gate::open);
    assertThat(start.elapsedTime(end)).isGreaterThan(Duration.ofMillis(40));
  }

  @Test
  void anEventThatWasNeverRecordedIsNamed() {
    CudaEvent recorded = own(device.createEvent());
    CudaEvent fresh = own(device.createEvent());
    recorded.record();
    for (Runnable use :
        List.<Runnable>of(
            fresh::synchronize, () -> first.waitFor(fresh), () -> recorded.elapsedTime(fresh))) {
      assertThatThrownBy(use::run)
          .isInstanceOf(IllegalStateException.class)
          .hasMessageContaining(fresh + " was never recorded");
    }
  }

  @Test
  void useAfterCloseIsRefused() {
    CudaEvent event = own(device.createEvent());
    DeviceSlice<int[]> data = ints(1);
    event.close();
    first.close();
    for (Runnable use :
        List.<Runnable>of(
            first::synchronize,
            first::isFinished,
            () -> set(first, 1, data),
            event::record,
            event::synchronize)) {
      assertThatThrownBy(use::run)
          .isInstanceOf(IllegalStateException.class)
          .hasMessageContaining("is closed");
    }
  }

  @Test
  void closingTheDefaultStreamDoesNothing() {
    DeviceSlice<int[]> data = ints(1);
    device.defaultStream().close();
    set(device.defaultStream(), 4, data);
    assertThat(data.toArray()).containsExactly(4);
    assertThat(first.device()).isSameAs(device).isSameAs(data.device());
  }
}
