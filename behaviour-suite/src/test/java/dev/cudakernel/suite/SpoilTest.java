package dev.cudakernel.suite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cudakernel.runtime.CudaEvent;
import dev.cudakernel.runtime.DeviceSlice;
import dev.cudakernel.runtime.HostSlice;
import dev.cudakernel.runtime.KernelFaultException;
import dev.cudakernel.runtime.Range;
import dev.cudakernel.runtime.Slice;
import org.junit.jupiter.api.Test;

class SpoilTest extends OnDevice {
  private final DeviceSlice<int[]> data = ints(0, 0, 0, 0);

  private static void assertFault(Runnable call, int index) {
    assertThatThrownBy(call::run)
        .isInstanceOf(KernelFaultException.class)
        .hasMessageContaining("Index " + index + " out");
  }

  @Test
  void theNextWaitThrowsTheFirstFaultOnce() {
    poke(first, 8, data);
    poke(first, 9, data);
    second.synchronize();
    assertFault(first::synchronize, 8);
    first.synchronize();
  }

  @Test
  void anEventReportsOnlyFaultsBeforeIt() {
    CudaEvent before = own(device.createEvent());
    CudaEvent after = own(device.createEvent());
    before.record(first);
    poke(first, 8, data);
    after.record(first);
    before.synchronize();
    assertFault(after::synchronize, 8);
    first.synchronize();
  }

  @Test
  void everyReadThrowsUntilTheSliceIsOverwritten() {
    int[] target = {5, 5, 5, 5};
    poke(first, 8, data);
    assertFault(data::toArray, 8);
    assertFault(first::synchronize, 8);
    assertFault(() -> data.copyTo(target), 8);
    assertFault(() -> add(second, data, ints(0, 0, 0, 0)), 8);
    assertThat(target).containsOnly(5);

    data.slice(0, 2).fill(3);
    assertThat(data.slice(0, 2).toArray()).containsExactly(3, 3);
    assertFault(data::toArray, 8);

    data.slice(2, 4).copyFrom(new int[] {4, 5});
    assertThat(data.toArray()).containsExactly(3, 3, 4, 5);
  }

  @Test
  void onlyAKernelThatWritesEveryElementOverwrites() {
    poke(first, 8, data);
    assertFault(first::synchronize, 8);
    poke(first, 0, data);
    BasicsLauncher.set(Range.of(3).on(first), 6, data);
    assertFault(data::toArray, 8);

    set(first, 6, data);
    assertThat(data.toArray()).containsOnly(6);
  }

  @Test
  void aSpoilSpreadsToWhatIsComputedOrCopiedFromIt() {
    DeviceSlice<int[]> computed = ints(0, 0, 0, 0);
    HostSlice<int[]> copied = own(device.allocatePinned(int[].class, 4));
    poke(first, 8, data);
    add(second, data, computed);
    computed.copyToAsync(copied, second);
    data.fillAsync(0, first);

    assertFault(second::synchronize, 8);
    second.synchronize();
    assertFault(computed::toArray, 8);
    assertFault(copied::buffer, 8);
    assertThat(data.toArray()).containsOnly(0);
  }

  @Test
  void laterLaunchesAreJudgedEachByItself() {
    DeviceSlice<int[]> sound = ints(0, 0);
    DeviceSlice<int[]> alsoFaulted = ints(0, 0);
    poke(first, 8, data);
    poke(first, 1, sound);
    poke(first, 9, alsoFaulted);
    assertFault(first::synchronize, 8);
    assertThat(sound.toArray()).containsExactly(0, 1);
    assertFault(alsoFaulted::toArray, 9);
  }

  @Test
  void aFaultSurvivesThousandsOfLaterLaunches() {
    DeviceSlice<int[]> other = ints(0);
    poke(first, 8, data);
    for (int i = 0; i < 3000; i++) {
      poke(first, 0, other);
    }
    assertFault(first::synchronize, 8);
    assertThat(other.toArray()).containsExactly(1);
  }

  @Test
  void closingAStreamThrowsAFaultThatNobodyHasSeen() {
    poke(first, 8, data);
    assertFault(first::close, 8);
    first.close();
  }

  @Test
  void closingThrowsASecondFaultEvenIfTheFirstWasSeen() {
    poke(first, 8, data);
    poke(first, 9, ints(0));
    assertFault(data::toArray, 8);
    assertFault(first::close, 9);
  }

  @Test
  void aHeapSliceIsSpoiledToo() {
    HostSlice<int[]> heap = Slice.onHost(new int[4]);
    assertFault(() -> poke(first, 8, heap), 8);
    first.synchronize();
    poke(first, 0, heap);
    assertFault(heap::toArray, 8);
    assertFault(() -> add(first, heap, data), 8);
    set(first, 2, heap.slice(0, 2));
    heap.slice(2, 4).fill(3);
    assertThat(heap.array()).containsExactly(2, 2, 3, 3);
  }

  @Test
  void aRefusedCallLeavesNoWaitBehind() {
    DeviceSlice<int[]> pending = ints(0, 0, 0, 0);
    poke(second, 8, data);
    assertFault(second::synchronize, 8);
    Gate gate = Gate.on(first);
    set(first, 1, pending);
    assertFault(
        () -> BasicsLauncher.combine(Range.of(4), pending, data, Slice.onHost(new int[4])), 8);
    assertThat(ints(5).toArray()).containsExactly(5);
    gate.open();
    first.synchronize();
  }
}
