package dev.cudakernel.suite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.cudakernel.runtime.DeviceSlice;
import dev.cudakernel.runtime.HostSlice;
import dev.cudakernel.runtime.MemoryPool;
import dev.cudakernel.runtime.Slice;
import dev.cudakernel.runtime.WaitFlag;
import dev.cudakernel.runtime.WriteFlag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class StreamValueTest extends OnDevice {
  /** The element goes from a value that fails the condition to one that meets it. */
  @ParameterizedTest
  @CsvSource({
    "GREATER_OR_EQUAL,5,4,6",
    "GREATER_OR_EQUAL,-3,-4,2",
    "EQUAL,5,6,5",
    "AND,6,9,2",
    "NOR,-2,1,4"
  })
  void aStreamWaitsUntilTheConditionHolds(WaitFlag condition, int value, int failing, int meeting) {
    DeviceSlice<int[]> narrow = ints(meeting, failing);
    first.waitValue(narrow, 1, value, condition);
    assertReleasedBy(() -> second.writeValue(narrow, 1, meeting));

    HostSlice<long[]> wide = own(device.allocatePinned(long[].class, 2));
    wide.copyFrom(new long[] {meeting, failing});
    first.waitValue(wide, 1, (long) value, condition);
    assertReleasedBy(() -> wide.buffer().putLong(Long.BYTES, meeting));
  }

  private void assertReleasedBy(Runnable release) {
    Gate.pause();
    boolean early = first.isFinished();
    release.run();
    first.synchronize();
    assertThat(early).isFalse();
  }

  @Test
  void theDefaultComparisonWrapsAroundAndSeesAllBits() {
    DeviceSlice<int[]> counter = ints(Integer.MAX_VALUE - 1);
    first.waitValue(counter, 0, Integer.MAX_VALUE);
    assertReleasedBy(() -> second.writeValue(counter, 0, Integer.MIN_VALUE));

    DeviceSlice<long[]> wide = own(device.copyOf(new long[] {7}));
    first.waitValue(wide, 0, 1L << 40);
    assertReleasedBy(() -> second.writeValue(wide, 0, 1L << 41));
  }

  @ParameterizedTest
  @EnumSource
  void aWriteChangesOneElement(WriteFlag flag) {
    DeviceSlice<int[]> narrow = ints(1, 2, 3);
    DeviceSlice<long[]> wide = own(device.allocate(long[].class, 2));
    first.writeValue(narrow.slice(1, 3), 0, -9, flag);
    first.writeValue(wide, 1, Long.MIN_VALUE + 1, flag);
    HostSlice<long[]> pinned = own(device.allocatePinned(long[].class, 2));
    first.writeValue(pinned, 1, -1L << 40, flag);
    first.synchronize();

    assertThat(narrow.toArray()).containsExactly(1, -9, 3);
    assertThat(wide.toArray()).containsExactly(0, Long.MIN_VALUE + 1);
    assertThat(pinned.toArray()).containsExactly(0, -1L << 40);
  }

  @Test
  void flushWorksOrIsRefusedByName() {
    int canFlushRemoteWrites = 98;
    Throwable thrown =
        catchThrowable(
            () ->
                first.waitValue(
                    own(device.allocatePinned(int[].class, 1)),
                    0,
                    0,
                    WaitFlag.EQUAL,
                    WaitFlag.FLUSH));
    first.synchronize();

    if (device.isGpu() && device.attribute(canFlushRemoteWrites) == 0) {
      assertThat(thrown)
          .isInstanceOf(UnsupportedOperationException.class)
          .hasMessageContaining("FLUSH");
    } else {
      assertThat(thrown).isNull();
    }
  }

  @Test
  void aSliceOutlivesAWaitForIt() {
    MemoryPool pool = own(device.createMemoryPool());
    DeviceSlice<int[]> flag = pool.allocate(int[].class, 1);
    Gate gate = Gate.on(first);
    first.waitValue(flag, 0, 0);
    flag.closeAsync(second);
    second.synchronize();

    assertThat(pool.usage().used()).isPositive();
    gate.open();
    Eventually.holds(() -> assertThat(pool.usage().used()).isZero());
  }

  @Test
  void badArgumentsAreRefused() {
    DeviceSlice<int[]> flag = ints(0);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> first.writeValue(flag, 1, 0))
        .withMessageContaining("Index 1");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> first.waitValue(Slice.onHost(new int[1]), 0, 0))
        .withMessageContaining("pinned");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> first.waitValue(flag, 0, 0, WaitFlag.AND, WaitFlag.NOR))
        .withMessageContaining("one condition");
  }

  @Test
  void freeingPinnedMemoryDoesNotKeepAWaitFromItsWrite() {
    HostSlice<int[]> flag = own(device.allocatePinned(int[].class, 1));
    HostSlice<int[]> other = device.allocatePinned(int[].class, 1 << 20);
    first.waitValue(flag, 0, 1);
    other.close();
    assertReleasedBy(() -> second.writeValue(flag, 0, 1));
  }
}
