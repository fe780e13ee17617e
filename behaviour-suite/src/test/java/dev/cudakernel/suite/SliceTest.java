package dev.cudakernel.suite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cudakernel.runtime.Device;
import dev.cudakernel.runtime.DeviceSlice;
import dev.cudakernel.runtime.HostSlice;
import dev.cudakernel.runtime.Range;
import dev.cudakernel.runtime.Slice;
import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SliceTest extends OnDevice {
  @ParameterizedTest
  @ValueSource(ints = {0, 1, 1 << 20, (1 << 21) + 1, 3_500_001})
  void anArrayMakesARoundTrip(int length) {
    int[] values = new SplittableRandom(length).ints(length).toArray();
    DeviceSlice<int[]> slice = ints(values);
    assertThat(slice.length()).isEqualTo(length);
    assertThat(slice.isEmpty()).isEqualTo(length == 0);
    assertThat(Arrays.mismatch(slice.toArray(), values)).isEqualTo(-1);
  }

  @Test
  void allocateZeroesMemoryThatWasUsedBefore() {
    try (DeviceSlice<long[]> dirty = device.allocateUninitialized(long[].class, 1000)) {
      dirty.fill(-1);
    }
    assertThat(own(device.allocate(long[].class, 1000)).toArray()).containsOnly(0);
    assertThat(own(device.allocatePinned(long[].class, 1000)).toArray()).containsOnly(0);
  }

  private <A> List<Slice<A>> everyKind(Class<A> type, Slice<A> heap) {
    return List.of(
        heap,
        own(device.allocatePinned(type, heap.length())),
        own(device.allocate(type, heap.length())),
        own(Device.cpu().allocate(type, heap.length())));
  }

  @Test
  void viewsCopyBetweenEveryKindOfMemory() {
    for (Slice<short[]> from : everyKind(short[].class, Slice.onHost(new short[4]))) {
      from.copyFrom(new short[] {1, 2, 3, 4});
      for (Slice<short[]> to : everyKind(short[].class, Slice.onHost(new short[5]))) {
        from.slice(1, 4).slice(1, 3).copyTo(to.slice(1, 3));
        assertThat(to.toArray()).as("%s to %s", from, to).containsExactly(0, 3, 4, 0, 0);
      }
    }
  }

  @Test
  void fillWritesEveryWidthOfElement() {
    for (Slice<double[]> slice : everyKind(double[].class, Slice.onHost(new double[7]))) {
      slice.slice(1, 6).fill(0.1);
      assertThat(slice.toArray()).containsExactly(0, 0.1, 0.1, 0.1, 0.1, 0.1, 0);
      slice.reinterpret(float[].class).slice(1, 4).fill(2);
      assertThat(slice.reinterpret(float[].class).slice(0, 4).toArray())
          .containsExactly(0, 2, 2, 2);
      slice.reinterpret(char[].class).slice(1, 4).fill('x');
      assertThat(slice.reinterpret(char[].class).slice(0, 4).toArray())
          .containsExactly('\0', 'x', 'x', 'x');
    }
    DeviceSlice<boolean[]> flags = own(device.allocate(boolean[].class, 3));
    flags.fill(true);
    assertThat(flags.toArray()).containsOnly(true);
  }

  @Test
  void aReinterpretedViewSharesTheBytes() {
    for (Slice<long[]> slice : everyKind(long[].class, Slice.onHost(new long[2]))) {
      slice.reinterpret(byte[].class).slice(7, 10).copyFrom(new byte[] {1, 2, 3});
      assertThat(slice.toArray()).containsExactly(1L << 56, 0x0302);
      BasicsLauncher.set(Range.of(1), -1, slice.reinterpret(int[].class).slice(3, 4));
      assertThat(slice.toArray()).containsExactly(1L << 56, 0xFFFFFFFF00000302L);
    }
  }

  @Test
  void pinnedCopiesAreAsynchronous() {
    HostSlice<int[]> pinned = own(device.allocatePinned(int[].class, 2));
    DeviceSlice<int[]> data = ints(0, 0);
    pinned.buffer().putInt(3).putInt(4);
    Gate gate = Gate.on(first);
    data.copyFromAsync(pinned, first);
    add(first, data, data);
    data.copyToAsync(pinned, first);
    assertThat(first.isFinished()).isFalse();
    gate.open();
    assertThat(pinned.slice(1, 2).buffer().getInt()).isEqualTo(8);
  }

  @Test
  void anAsynchronousCopyOfHeapMemoryIsDoneWhenItReturns() {
    int[] heap = new int[2];
    ints(5, 6).copyToAsync(Slice.onHost(heap), first);
    assertThat(heap).containsExactly(5, 6);
  }

  @Test
  void aBufferOutlivesItsClosedSlice() {
    HostSlice<int[]> pinned = device.allocatePinned(int[].class, 1 << 20);
    pinned.fill(7);
    IntBuffer view = pinned.buffer().asIntBuffer();
    pinned.close();
    System.gc();
    Gate.pause();
    assertThat(view.get(12345)).isEqualTo(7);
  }

  @Test
  void aHeapSliceIsItsArray() {
    int[] array = new int[5];
    HostSlice<int[]> view = Slice.onHost(array).slice(2, 4);
    assertThat(view.array()).isSameAs(array);
    assertThat(view.arrayOffset()).isEqualTo(2);
    assertThat(view.isOnDevice()).isFalse();
    assertThatThrownBy(view::buffer).hasMessageContaining("Use array()");
  }

  @Test
  void closingASliceEndsItsViewsButClosingAViewDoesNothing() {
    DeviceSlice<int[]> slice = ints(1, 2);
    DeviceSlice<int[]> view = slice.slice(0, 1);
    view.close();
    assertThat(view.toArray()).containsExactly(1);
    slice.close();
    for (Runnable use :
        List.<Runnable>of(
            view::toArray,
            () -> slice.fill(0),
            () -> slice.slice(0, 0),
            () -> set(first, 1, view))) {
      assertThatThrownBy(use::run)
          .isInstanceOf(IllegalStateException.class)
          .hasMessageContaining("closed");
    }
  }

  @Test
  void badArgumentsAreRefusedBeforeAnythingChanges() {
    DeviceSlice<int[]> slice = ints(1, 2, 3);
    Map<String, Runnable> refused =
        Map.of(
            "lengths differ",
            () -> slice.copyFrom(new int[2]),
            "partly overlap",
            () -> slice.slice(0, 2).copyTo(slice.slice(1, 3)),
            "does not lie within",
            () -> slice.slice(2, 4),
            "cannot hold the Double 0.5",
            () -> slice.fill(0.5),
            "cannot hold the Long",
            () -> slice.fill(1L << 32),
            "multiple of 8 bytes",
            () -> slice.reinterpret(long[].class),
            "is a boolean",
            () -> slice.reinterpret(boolean[].class),
            "cannot have length -1",
            () -> device.allocate(int[].class, -1),
            "cannot have length " + Long.MAX_VALUE,
            () -> device.allocate(int[].class, Long.MAX_VALUE),
            "cannot hold java.lang.String",
            () -> device.allocate(String[].class, 1));
    refused.forEach(
        (message, call) ->
            assertThatThrownBy(call::run)
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining(message));
    assertThat(slice.toArray()).containsExactly(1, 2, 3);
  }

  @Test
  @Tag("driver-errors")
  void theDeviceWorksAfterAnAllocationThatIsTooLarge() {
    assertThatThrownBy(() -> device.allocate(byte[].class, 1L << 38))
        .hasMessageContaining(Long.toString(1L << 38));
    assertThat(ints(1).toArray()).containsExactly(1);
  }
}
