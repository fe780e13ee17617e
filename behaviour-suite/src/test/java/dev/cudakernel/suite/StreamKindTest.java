package dev.cudakernel.suite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.cudakernel.runtime.CudaEvent;
import dev.cudakernel.runtime.CudaStream;
import dev.cudakernel.runtime.DeviceSlice;
import dev.cudakernel.runtime.EventFlag;
import dev.cudakernel.runtime.LaunchAttribute;
import dev.cudakernel.runtime.PriorityRange;
import dev.cudakernel.runtime.StreamFlag;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class StreamKindTest extends OnDevice {
  @Test
  void flagsAndPrioritiesAreReadBack() {
    PriorityRange range = device.priorityRange();
    CudaStream urgent = own(device.createStream(StreamFlag.DEFAULT, Integer.MIN_VALUE));
    CudaStream lazy = own(device.createStream(StreamFlag.NON_BLOCKING, 1000));

    assertThat(range.greatest() < range.least()).isEqualTo(device.isGpu());
    assertThat(List.of(urgent.flag(), urgent.priority()))
        .containsExactly(StreamFlag.DEFAULT, range.greatest());
    assertThat(List.of(lazy.flag(), lazy.priority()))
        .containsExactly(StreamFlag.NON_BLOCKING, range.least());
    assertThat(List.of(first.flag(), device.defaultStream().flag()))
        .containsOnly(StreamFlag.NON_BLOCKING);
    assertThat(List.of(device.legacyStream().flag(), device.perThreadStream().flag()))
        .containsOnly(StreamFlag.DEFAULT);
  }

  @Test
  void theLegacyStreamAndDefaultFlagStreamsWaitForEachOther() {
    CudaStream blocking = own(device.createStream(StreamFlag.DEFAULT));
    CudaStream legacy = device.legacyStream();
    DeviceSlice<int[]> data = ints(0);
    DeviceSlice<int[]> other = ints(0);
    for (List<CudaStream> pair :
        List.of(
            List.of(blocking, legacy),
            List.of(legacy, blocking),
            List.of(legacy, device.perThreadStream()))) {
      set(pair.get(1), 0, data);
      set(first, 0, other);
      Gate gate = Gate.on(pair.get(0));
      set(pair.get(1), 1, data);
      set(first, 2, other);
      first.synchronize();
      Gate.pause();
      assertThat(pair.get(1).isFinished()).isFalse();
      gate.open();
      pair.forEach(CudaStream::synchronize);
    }
  }

  @Test
  void eachThreadHasAStreamThatItCannotClose() throws Exception {
    CudaStream mine = device.perThreadStream();
    FutureTask<CudaStream> theirs = new FutureTask<>(device::perThreadStream);
    new Thread(theirs).start();
    mine.close();
    device.legacyStream().close();

    assertThat(device.perThreadStream()).isSameAs(mine).isNotSameAs(theirs.get());
    DeviceSlice<int[]> data = ints(0);
    set(mine, 2, data);
    add(device.legacyStream(), data, data);
    add(theirs.get(), data, data);
    assertThat(data.toArray()).containsExactly(8);
  }

  @Test
  void onlyTheThreadThatFaultedGetsTheException() throws Exception {
    List<FutureTask<Integer>> threads = new ArrayList<>();
    for (int index : new int[] {0, 5}) {
      DeviceSlice<int[]> data = ints(0);
      threads.add(
          new FutureTask<>(
              () -> {
                int faults = 0;
                for (int round = 0; round < 200; round++) {
                  set(device.perThreadStream(), 0, data);
                  poke(device.perThreadStream(), index, data);
                  faults += catchThrowable(device.perThreadStream()::synchronize) == null ? 0 : 1;
                }
                return faults;
              }));
    }
    threads.forEach(task -> new Thread(task).start());

    assertThat(List.of(threads.get(0).get(), threads.get(1).get())).containsExactly(0, 200);
  }

  @Test
  void anEventIsQueriedWithoutWaiting() {
    CudaEvent event = own(device.createEvent(EventFlag.BLOCKING_SYNC, EventFlag.DISABLE_TIMING));
    assertThatThrownBy(event::isFinished).hasMessageContaining(event + " was never recorded");
    Gate gate = Gate.on(first);
    event.record(first);

    assertThat(event.isFinished()).isFalse();
    gate.open();
    first.synchronize();
    assertThat(event.isFinished()).isTrue();
    assertThat(event.flags()).containsExactlyInAnyOrder(EventFlag.values());
    assertThatIllegalStateException()
        .isThrownBy(() -> event.elapsedTime(event))
        .withMessageContainingAll("The start " + event, "DISABLE_TIMING");
  }

  @Test
  void aThreadSleepsOnABlockingEventOrUnderThatPolicy() {
    CudaEvent event = own(device.createEvent(EventFlag.BLOCKING_SYNC));
    second.setAttribute(LaunchAttribute.SynchronizationPolicy.BLOCKING_SYNC);
    Gate gate = Gate.on(first);
    event.record(first);
    assertSleeps(gate, event::synchronize);
    assertSleeps(Gate.on(second), second::synchronize);
  }

  /** Spinning would take nearly all of the wait as processor time. */
  private static void assertSleeps(Gate gate, Runnable wait) {
    CompletableFuture.delayedExecutor(400, TimeUnit.MILLISECONDS).execute(gate::open);
    long before = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
    wait.run();
    assertThat(
            Duration.ofNanos(
                ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() - before))
        .isLessThan(Duration.ofMillis(200));
  }

  @Test
  void finishedWorkCanBeReadWhileTheLegacyStreamIsBlocked() {
    CudaStream blocking = own(device.createStream(StreamFlag.DEFAULT));
    DeviceSlice<int[]> data = ints(0);
    for (List<CudaStream> pair :
        List.of(
            List.of(blocking, device.legacyStream()), List.of(device.legacyStream(), blocking))) {
      add(pair.get(0), ints(3), data);
      Gate gate = Gate.on(pair.get(1));
      assertThat(data.toArray()[0] % 3).isZero();
      gate.open();
      pair.forEach(CudaStream::synchronize);
    }
    assertThat(data.toArray()).containsExactly(6);
  }
}
