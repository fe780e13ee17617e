package dev.cudakernel.suite;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cudakernel.runtime.CudaEvent;
import dev.cudakernel.runtime.CudaStream;
import dev.cudakernel.runtime.DeviceSlice;
import dev.cudakernel.runtime.HostFn;
import dev.cudakernel.runtime.HostSlice;
import dev.cudakernel.runtime.Slice;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class OrderTest extends OnDevice {
  private final DeviceSlice<int[]> data = ints(1, 1, 1, 1);
  private final DeviceSlice<int[]> result = ints(0, 0, 0, 0);

  private void assertSecondWaitsFor(Gate gate) {
    Gate.pause();
    assertThat(second.isFinished()).isFalse();
    gate.open();
    second.synchronize();
    assertThat(second.isFinished()).isTrue();
  }

  private void assertSecondPasses(Gate gate) {
    second.synchronize();
    assertThat(first.isFinished()).isFalse();
    gate.open();
    first.synchronize();
  }

  @Test
  void aReadWaitsForAnEarlierWriteOnAnotherStream() {
    Gate gate = Gate.on(first);
    set(first, 5, data);
    add(second, data, result);
    assertSecondWaitsFor(gate);
    assertThat(result.toArray()).containsOnly(5);
  }

  @Test
  void aWriteWaitsForAnEarlierReadOnAnotherStream() {
    Gate gate = Gate.on(first);
    add(first, data, result);
    set(second, 5, data);
    assertSecondWaitsFor(gate);
    assertThat(result.toArray()).containsOnly(1);
  }

  @Test
  void overlappingWritesKeepTheOrderOfTheirCalls() {
    Gate gate = Gate.on(first);
    set(first, 5, data.slice(0, 3));
    data.slice(2, 4).fillAsync(6, second);
    assertSecondWaitsFor(gate);
    assertThat(data.toArray()).containsExactly(5, 5, 6, 6);
  }

  @Test
  void readersDoNotWaitForReaders() {
    DeviceSlice<int[]> other = ints(0, 0, 0, 0);
    set(first, 2, data);
    Gate gate = Gate.on(first);
    add(first, data, result);
    add(second, data, other);
    assertThat(data.toArray()).containsOnly(2);
    assertSecondPasses(gate);
    assertThat(other.toArray()).containsOnly(2);
  }

  @Test
  void disjointViewsDoNotWaitForEachOther() {
    Gate gate = Gate.on(first);
    set(first, 5, data.slice(0, 2));
    set(second, 6, data.slice(2, 4));
    assertSecondPasses(gate);
    assertThat(data.toArray()).containsExactly(5, 5, 6, 6);
  }

  @Test
  void aSliceMayBeClosedWhileItsWorkIsInFlight() {
    Gate gate = Gate.on(first);
    add(first, data, result);
    data.close();
    assertThat(ints(9, 9, 9, 9).toArray()).containsOnly(9);
    assertSecondPasses(gate);
    assertThat(result.toArray()).containsOnly(1);
  }

  @Test
  void aStreamWaitsForAnEvent() {
    CudaEvent event = own(device.createEvent());
    Gate gate = Gate.on(first);
    event.record(first);
    second.waitFor(event);
    event.close();
    assertSecondWaitsFor(gate);
  }

  @Test
  void thousandsOfLaunchesThatAlternateStreamsStayInOrder() {
    for (int i = 0; i < 2500; i++) {
      add(i % 3 == 0 ? first : second, data, result);
    }
    assertThat(result.toArray()).containsOnly(2500);
  }

  @Test
  void threadsThatShareSlicesLoseNoUpdate() {
    DeviceSlice<int[]> other = ints(0, 0, 0, 0);
    Runnable work =
        () -> {
          try (CudaStream stream = device.createStream()) {
            for (int i = 0; i < 300; i++) {
              add(stream, data, result);
              add(stream, result, other);
            }
          }
        };
    Stream.generate(() -> CompletableFuture.runAsync(work, task -> new Thread(task).start()))
        .limit(4)
        .toList()
        .forEach(CompletableFuture::join);
    assertThat(result.toArray()).containsOnly(1200);
  }

  @Test
  void finishedWorkCanBeReadWhileItsStreamWaitsForAnother() {
    CudaEvent event = own(device.createEvent());
    Gate gate = Gate.on(first);
    event.record(first);
    set(second, 5, data);
    second.waitFor(event);
    assertThat(data.toArray()).containsOnly(5);
    gate.open();
    first.synchronize();
  }

  @Test
  void aHeapArgumentIsReadAfterTheStreamsEarlierWork() {
    int[] heap = new int[4];
    first.launchHostFn(
        HostFn.of(
            () -> {
              Gate.pause();
              Arrays.fill(heap, 7);
            }));
    add(first, Slice.onHost(heap), result);
    assertThat(result.toArray()).containsOnly(7);
  }

  @Test
  void aHostFunctionReadsWhatItsStreamHasCopied() {
    HostSlice<int[]> pinned = own(device.allocatePinned(int[].class, 4));
    AtomicInteger seen = new AtomicInteger();
    data.copyToAsync(pinned, first);
    first.launchHostFn(HostFn.of(() -> seen.set(pinned.buffer().getInt())));
    first.synchronize();
    assertThat(seen).hasValue(1);
  }
}
