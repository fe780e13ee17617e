package dev.cudakernel.suite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.cudakernel.runtime.CudaException;
import dev.cudakernel.runtime.DeviceSlice;
import dev.cudakernel.runtime.MemoryPool;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class PoolTest extends OnDevice {
  private static final int MIB = 1 << 20;

  private final MemoryPool pool = own(device.createMemoryPool());

  @Test
  void usageFollowsTheSlices() {
    DeviceSlice<byte[]> large = pool.allocate(byte[].class, 3 * MIB);
    own(pool.allocateUninitialized(int[].class, MIB / 4));
    large.close();

    MemoryPool.Usage usage = pool.usage();
    assertThat(List.of(usage.used(), usage.peakUsed())).containsExactly((long) MIB, 4L * MIB);
    assertThat(usage.reserved()).isBetween(usage.used(), usage.peakReserved());
  }

  @Test
  void aPoolKeepsWhatItsThresholdAllowsUntilItIsTrimmed() {
    assertThat(pool.releaseThreshold()).isZero();
    pool.allocate(byte[].class, 40 * MIB).close();
    assertThat(pool.usage().reserved()).isZero();

    pool.setReleaseThreshold(Long.MAX_VALUE);
    pool.allocate(byte[].class, 40 * MIB).close();
    assertThat(pool.releaseThreshold()).isEqualTo(Long.MAX_VALUE);
    assertThat(pool.usage().reserved() >= 40 * MIB).isEqualTo(device.isGpu());

    pool.trimTo(0);
    assertThat(pool.usage().reserved()).isZero();
  }

  @Test
  void streamOrderedCallsDoNotWaitAndReuseMemory() {
    DeviceSlice<int[]> sum = ints(0, 0);
    Set<Long> addresses = new HashSet<>();
    set(first, 0, sum);
    Gate gate = Gate.on(first);
    for (int i = 0; i < 10; i++) {
      DeviceSlice<int[]> scratch = pool.allocateAsync(int[].class, 2, first);
      addresses.add(device.isGpu() ? scratch.address() : 0);
      add(first, scratch, sum);
      set(first, 3, scratch);
      add(first, scratch, sum);
      scratch.closeAsync(first);
      assertThatIllegalStateException().isThrownBy(scratch::toArray);
    }
    gate.open();

    assertThat(sum.toArray()).containsExactly(30, 30);
    assertThat(addresses).hasSize(1);
    first.synchronize();
    assertThat(pool.usage().used()).isZero();
  }

  @Test
  void anAllocationDoesNotLookAtEachSliceThatWaitsToBeFreed() {
    set(first, 0, ints(0));
    Gate gate = Gate.on(first);
    long[] garbage = new long[150];
    for (int i = 0; i < garbage.length; i++) {
      long before = allocatedByThisThread();
      pool.allocateUninitializedAsync(int[].class, 1, first).closeAsync(first);
      garbage[i] = allocatedByThisThread() - before;
    }
    gate.open();

    long early = Arrays.stream(garbage, 1, 10).min().orElseThrow();
    assertThat(Arrays.stream(garbage, 140, 150).min().orElseThrow()).isLessThan(2 * early);
  }

  @Test
  void aSliceClosedInUseIsFreedByALaterAllocationWithNoWait() {
    DeviceSlice<int[]> data = pool.allocate(int[].class, MIB);
    set(first, 0, data);
    Gate gate = Gate.on(first);
    set(first, 1, data);
    data.close();
    assertThat(pool.usage().used()).isEqualTo(4L * MIB);
    gate.open();

    Eventually.holds(
        () -> {
          pool.allocateUninitialized(int[].class, 1).close();
          assertThat(pool.usage().used()).isZero();
        });
  }

  @Test
  void otherStreamsAreOrderedWithAnAllocationAndItsFree() {
    DeviceSlice<int[]> sum = ints(0);
    set(second, 0, sum);
    set(first, 0, sum);
    Gate gate = Gate.on(first);
    DeviceSlice<int[]> scratch = pool.allocateUninitializedAsync(int[].class, 1, first);
    set(second, 5, scratch);
    add(second, scratch, sum);
    scratch.closeAsync(first);
    own(pool.allocateAsync(int[].class, 1, first));
    Gate.pause();
    assertThat(second.isFinished()).isFalse();
    gate.open();

    assertThat(sum.toArray()).containsExactly(5);
  }

  @Test
  void aDroppedSliceIsFreedButAViewKeepsItsParent() {
    DeviceSlice<int[]> view = pool.allocate(int[].class, MIB).slice(5, 7);
    set(first, 1, pool.allocate(int[].class, 2 * MIB));
    first.synchronize();

    Eventually.afterCollection(() -> assertThat(pool.usage().used()).isEqualTo(4L * MIB));
    set(first, 3, view);
    assertThat(view.toArray()).containsExactly(3, 3);
  }

  @Test
  @Tag("large")
  @Tag("driver-errors")
  void droppedSlicesAreReclaimedBeforeMemoryRunsOut() {
    assumeTrue(device.isGpu(), "on the CPU device, this is the collector's own work");
    long length = device.freeMemory() / 3;
    for (int i = 0; i < 8; i++) {
      DeviceSlice<byte[]> dropped = pool.allocateUninitialized(byte[].class, length);
      dropped.slice(0, 1).fillAsync(1, first);
    }
    DeviceSlice<byte[]> kept = own(pool.allocateUninitialized(byte[].class, 2 * length));

    assertThatThrownBy(() -> pool.allocateAsync(byte[].class, 2 * length, first))
        .isInstanceOf(CudaException.class)
        .hasMessageMatching(
            "(?s).*" + 2 * length + " bytes were asked for, and \\d+ of \\d+ are free.*");
    kept.slice(0, 2).fill(4);
    assertThat(kept.slice(0, 2).toArray()).containsExactly(4, 4);
  }

  @Test
  @Tag("driver-errors")
  void runningOutOfMemorySaysHowMuchIsFree() {
    long bytes = 1L << 50;
    assertThatThrownBy(() -> pool.allocateAsync(byte[].class, bytes, first))
        .isInstanceOf(CudaException.class)
        .hasMessageMatching(".*" + bytes + " bytes were asked for, and \\d+ of \\d+ are free.*");
    assertThatThrownBy(() -> device.allocatePinned(byte[].class, bytes))
        .isInstanceOf(CudaException.class)
        .hasMessageContaining(bytes + " bytes");
    assertThat(own(pool.allocateAsync(int[].class, 1, first)).toArray()).containsExactly(0);
  }

  @Test
  void slicesOutliveTheirPool() {
    DeviceSlice<int[]> data = own(pool.allocate(int[].class, 2));
    pool.close();
    device.memoryPool().close();
    Gate.pause();
    set(first, 4, data);

    assertThat(data.toArray()).containsExactly(4, 4);
    assertThatIllegalStateException().isThrownBy(pool::usage).withMessageContaining("closed");
    assertThat(device.memoryPool().releaseThreshold()).isEqualTo(64L * MIB);
  }

  @Test
  void emptySlicesAreLegalAndBadSizesAreNot() {
    DeviceSlice<int[]> empty = device.allocateAsync(int[].class, 0, first);
    assertThat(empty.toArray()).isEmpty();
    empty.closeAsync(second);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> device.allocateAsync(long[].class, Long.MAX_VALUE / 4, first));
    assertThatIllegalArgumentException().isThrownBy(() -> pool.trimTo(-1));
    assertThatIllegalArgumentException().isThrownBy(() -> pool.setReleaseThreshold(-1));
  }
}
