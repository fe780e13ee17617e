package dev.cudakernel.suite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cudakernel.runtime.CudaEvent;
import dev.cudakernel.runtime.CudaException;
import dev.cudakernel.runtime.CudaGraph;
import dev.cudakernel.runtime.CudaModule;
import dev.cudakernel.runtime.CudaStream;
import dev.cudakernel.runtime.Device;
import dev.cudakernel.runtime.DeviceSlice;
import dev.cudakernel.runtime.HostFn;
import dev.cudakernel.runtime.HostSlice;
import dev.cudakernel.runtime.LaunchAttribute.Priority;
import dev.cudakernel.runtime.LaunchConfig;
import dev.cudakernel.runtime.MemoryPool;
import dev.cudakernel.runtime.RawKernel;
import dev.cudakernel.runtime.RawKernelArguments;
import dev.cudakernel.runtime.Slice;
import dev.cudakernel.runtime.StreamFlag;
import dev.cudakernel.runtime.WaitFlag;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Makes every call of the driver that the runtime has, and checks all that needs no kernel to run.
 */
final class DriverTour {
  private static final String PTX =
      ".version 8.0\n.target sm_70\n.address_size 64\n.entry idle(.param .u64 p) { ret; }";

  private DriverTour() {}

  public static void main(String[] arguments) throws InterruptedException {
    Device device = Device.assigned("GPU-0102");
    assertThat(device.name()).isEqualTo("Mock GPU");
    assertThat(device.properties().totalMemory()).isEqualTo(8L << 30);
    assertThat(device.reservePersistingCache(1 << 20)).isEqualTo(1 << 20);
    try (CudaStream stream = device.createStream(StreamFlag.DEFAULT, -2)) {
      assertThat(stream.flag()).isEqualTo(StreamFlag.DEFAULT);
      assertThat(stream.priority()).isEqualTo(-2);
      assertThat(stream.contextHandle()).isEqualTo(device.legacyStream().contextHandle());
      stream.setAttribute(new Priority(-1));
      assertThat(stream.attribute(Priority.class)).isEqualTo(new Priority(-1));
      memory(device, stream);
      values(device, stream);
      launches(device, stream);
      graphs(device, stream);
    }
    Eventually.holds(() -> assertThat(MockDriver.live(MockDriver.Handle.MODULE)).isEqualTo(3));
  }

  private static void memory(Device device, CudaStream stream) {
    long free = device.freeMemory();
    try (MemoryPool pool = device.createMemoryPool();
        DeviceSlice<byte[]> bytes = pool.allocateAsync(byte[].class, 8, stream)) {
      assertThat(pool.usage().used()).isEqualTo(8);
      assertThat(device.freeMemory()).isLessThan(free);
      bytes.fill(-2);
      assertThat(bytes.toArray()).containsOnly(-2);
      bytes.reinterpret(short[].class).fill(-300);
      assertThat(bytes.reinterpret(short[].class).toArray()).containsOnly(-300);
      bytes.reinterpret(long[].class).fill(Long.MIN_VALUE + 1);
      assertThat(device.wrap(long[].class, bytes.address(), 1).toArray())
          .containsExactly(Long.MIN_VALUE + 1);
      pool.trimTo(0);
    }
    try (DeviceSlice<int[][]> matrix = device.copyOf(new int[][] {{1, 2, 3}, {4, 5, 6}})) {
      assertThat(matrix.slice(1, 1, 3).toArray()).isDeepEqualTo(new int[][] {{2, 3}, {5, 6}});
    }
    assertThatThrownBy(() -> device.allocate(long[].class, 1L << 40))
        .isInstanceOf(CudaException.class)
        .hasMessageContaining("OUT_OF_MEMORY");
  }

  private static void values(Device device, CudaStream stream) {
    try (HostSlice<int[]> narrow = device.allocatePinned(int[].class, 1);
        HostSlice<long[]> wide = device.allocatePinned(long[].class, 1);
        DeviceSlice<long[]> pooled = device.allocate(long[].class, 1)) {
      stream.writeValue(narrow, 0, -7);
      stream.waitValue(narrow, 0, -7, WaitFlag.EQUAL);
      for (Slice<long[]> slice : List.of(wide, pooled)) {
        stream.writeValue(slice, 0, 1L << 40);
        stream.waitValue(slice, 0, 1L << 40, WaitFlag.AND);
      }
      stream.synchronize();
      assertThat(narrow.toArray()).containsExactly(-7);
      assertThat(wide.toArray()).containsExactly(1L << 40).isEqualTo(pooled.toArray());
    }
  }

  private static void launches(Device device, CudaStream stream) throws InterruptedException {
    try (DeviceSlice<int[]> data = device.allocate(int[].class, 1000);
        CudaModule module = device.loadPtx(PTX);
        CudaEvent start = device.createEvent();
        CudaEvent end = device.createEvent()) {
      start.record(stream);
      Gate gate = Gate.on(stream);
      OnDevice.set(stream, 1, data);
      end.record(stream);
      OnDevice.set(device.legacyStream(), 2, data);
      assertThat(stream.isFinished()).isFalse();
      assertThat(end.await(Duration.ofMillis(20))).isFalse();
      gate.open();
      assertThat(start.elapsedTime(end)).isGreaterThan(Duration.ofMillis(19));

      device.legacyStream().synchronize();
      assertThat(device.legacyStream().await(Duration.ZERO)).isTrue();

      RawKernel idle = module.kernel("idle");
      idle.launch(LaunchConfig.of(3, 64).on(stream), RawKernelArguments.of(data));
      assertThat(idle.registers()).isEqualTo(24);
      assertThat(idle.occupancy(256, 0)).isEqualTo(8);
      stream.synchronize();
    }
    assertThatThrownBy(() -> device.loadPtx(PTX.replace(".version 8.0", ".version 99.99")))
        .hasMessageContainingAll("UNSUPPORTED_PTX_VERSION", "the mock's log");
  }

  private static void graphs(Device device, CudaStream stream) {
    AtomicInteger runs = new AtomicInteger();
    try (DeviceSlice<int[]> data = device.allocate(int[].class, 4);
        CudaGraph graph =
            stream.capture(
                () -> {
                  data.fillAsync(7, stream);
                  OnDevice.poke(stream, 0, data);
                  stream.launchHostFn(HostFn.of(runs::incrementAndGet));
                })) {
      graph.launch(stream);
      graph.launch(stream);
      assertThat(data.toArray()).containsOnly(7);
      assertThat(runs).hasValue(2);
    }
  }
}
