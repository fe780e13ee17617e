package dev.cudakernel.suite;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.cudakernel.runtime.CudaGraph;
import dev.cudakernel.runtime.CudaStream;
import dev.cudakernel.runtime.Device;
import dev.cudakernel.runtime.DeviceProperties;
import dev.cudakernel.runtime.DeviceSlice;
import dev.cudakernel.runtime.HostSlice;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import jcuda.driver.CUcontext;
import jcuda.driver.CUdevice;
import jcuda.driver.JCudaDriver;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class InteropTest extends OnDevice {
  private void assumeGpu() {
    assumeTrue(device.isGpu(), "needs a GPU");
  }

  @Test
  void devicesAreListedWithTheirProperties() {
    assertThat(Device.all()).contains(device).endsWith(Device.cpu()).doesNotHaveDuplicates();
    DeviceProperties properties = device.properties();

    assertThat(properties.name()).isEqualTo(device.name()).isNotBlank();
    assertThat(properties.architecture() >= 70).isEqualTo(device.isGpu());
    assertThat(properties.multiprocessors()).isPositive();
    assertThat(device.freeMemory()).isBetween(1L, properties.totalMemory());
    if (device.isGpu()) {
      int multiprocessorCount = 16;
      assertThat(device.attribute(multiprocessorCount)).isEqualTo(properties.multiprocessors());
    }
  }

  @Test
  void aSchedulersAddressesNameTheSameGpu() throws IOException {
    assumeGpu();
    assumeTrue(System.getenv("CUDA_VISIBLE_DEVICES") == null, "needs to see every GPU");
    Process query =
        new ProcessBuilder("nvidia-smi", "--query-gpu=index,uuid", "--format=csv,noheader").start();
    List<String> gpus = query.inputReader(UTF_8).lines().toList();

    assertThat(gpus).isNotEmpty();
    for (String gpu : gpus) {
      String[] names = gpu.split(",", -1);
      assertThat(Device.assigned(names[0]))
          .isSameAs(Device.assigned(names[1]))
          .matches(Device::isGpu);
    }
  }

  @Test
  void aLaunchDoesNotDependOnTheThreadsContext() {
    assumeGpu();
    DeviceSlice<int[]> data = ints(0);
    set(first, 1, data);
    CUdevice card = new CUdevice();
    CUcontext foreign = new CUcontext();
    JCudaDriver.cuDeviceGet(card, 0);
    assertThat(JCudaDriver.cuCtxCreate(foreign, 0, card)).isZero();
    add(first, data, data);
    JCudaDriver.cuCtxDestroy(foreign);
    add(first, data, data);
    CompletableFuture.runAsync(() -> add(first, data, data), task -> new Thread(task).start())
        .join();

    assertThat(data.toArray()).containsExactly(8);
  }

  @Test
  void dataMovesBetweenAnyTwoDevices() {
    for (Device other : Device.all()) {
      DeviceSlice<int[]> here = ints(0, 0);
      DeviceSlice<int[]> there = own(other.allocate(int[].class, 2));
      set(first, 3, here);
      here.copyToAsync(there, first);
      add(other.defaultStream(), there, there);
      here.copyFromAsync(there, other.defaultStream());
      add(first, here, here);
      there.copyFrom(here);

      assertThat(there.toArray()).containsExactly(12, 12);
    }
  }

  @Test
  void theCpuDeviceRefusesInteropByName() {
    Device cpu = Device.cpu();
    CudaStream stream = cpu.defaultStream();
    Map<String, Runnable> calls =
        Map.of(
            "stream's handle",
            stream::handle,
            "context's handle",
            stream::contextHandle,
            "no address",
            own(cpu.allocate(int[].class, 1))::address,
            "Wrapping",
            () -> cpu.wrap(int[].class, 256, 1),
            "CUdevice_attribute",
            () -> cpu.attribute(1),
            "handle has no meaning",
            () -> stream.launchNative(List.of(), List.of(), handle -> {}));
    calls.forEach(
        (name, call) ->
            assertThatThrownBy(call::run)
                .isInstanceOf(UnsupportedOperationException.class)
                .hasMessageContaining(name));
  }

  @Test
  void nativeWorkIsOrderedWithItsSlicesAndCanBeCaptured() {
    assumeGpu();
    DeviceSlice<int[]> in = ints(0, 0);
    DeviceSlice<int[]> out = ints(0, 0);
    Runnable copy =
        () ->
            second.launchNative(
                List.of(in),
                List.of(out),
                handle ->
                    Driver.call(
                        "cuMemcpyAsync", out.slice(1, 2).address(), in.address(), 4L, handle));
    CudaGraph graph = own(second.capture(copy));
    Gate gate = Gate.on(first);
    set(first, 8, in);
    copy.run();
    gate.open();
    assertThat(out.toArray()).containsExactly(0, 8);

    set(first, 9, in);
    graph.launch();
    assertThat(out.toArray()).containsExactly(0, 9);
    assertThatIllegalStateException()
        .isThrownBy(() -> second.launchNative(List.of(), List.of(), handle -> in.toArray()))
        .withMessageContaining("launchNative may not use a device");
  }

  @Test
  void aWaitCoversWhatOthersEnqueueThroughTheHandle() {
    assumeGpu();
    HostSlice<int[]> flags = own(device.allocatePinned(int[].class, 2));
    ByteBuffer words = flags.buffer();
    for (CudaStream stream : List.of(first, device.legacyStream())) {
      words.putLong(0, 0);
      long handle = stream.handle();
      Driver.call("cuStreamWaitValue32_v2", handle, flags.address(), 1, 0);
      Driver.call("cuStreamWriteValue32_v2", handle, flags.slice(1, 2).address(), 7, 0);
      boolean early = stream.isFinished();
      CompletableFuture.delayedExecutor(100, TimeUnit.MILLISECONDS)
          .execute(() -> words.putInt(0, 1));
      stream.synchronize();

      assertThat(early).isFalse();
      assertThat(words.getInt(4)).isEqualTo(7);
    }
    long[] primary = new long[1];
    Driver.call("cuCtxGetCurrent", (Object) primary);
    assertThat(first.contextHandle())
        .isEqualTo(primary[0])
        .isEqualTo(device.legacyStream().contextHandle());
  }

  @Test
  void closingBorrowedMemoryWaitsAndEndsItsGraphs() {
    assumeGpu();
    long address = Driver.allocate(device, 8);
    DeviceSlice<int[]> borrowed = device.wrap(int[].class, address, 2);
    CudaGraph graph = own(first.capture(() -> set(first, 1, borrowed)));
    Gate gate = Gate.on(first);
    set(first, 6, borrowed);
    CompletableFuture.delayedExecutor(100, TimeUnit.MILLISECONDS).execute(gate::open);
    borrowed.close();

    int[] values = new int[2];
    Driver.call("cuMemcpyDtoH_v2", values, address, 8L);
    Driver.call("cuMemFree_v2", address);
    assertThat(values).containsExactly(6, 6);
    assertThatIllegalStateException().isThrownBy(graph::launch).withMessageContaining("closed");
  }

  @Test
  void memoryThatWasTakenOverIsReleasedAfterItsWork() {
    assumeGpu();
    long address = Driver.allocate(device, 8);
    CompletableFuture<Void> released = new CompletableFuture<>();
    DeviceSlice<int[]> adopted =
        device.wrap(int[].class, address, 2, () -> released.complete(null));
    Gate gate = Gate.on(first);
    set(first, 6, adopted);
    adopted.close();
    Gate.pause();
    assertThat(released).isNotDone();
    gate.open();
    first.synchronize();

    assertThat(released).succeedsWithin(Duration.ofSeconds(10));
    Driver.call("cuMemFree_v2", address);
  }

  @Test
  @Tag("driver-errors")
  void anAddressIsCheckedBeforeItIsWrapped() {
    assumeGpu();
    DeviceSlice<int[]> data = ints(1, 2, 3, 4);
    long address = data.address();
    assertThatIllegalArgumentException()
        .isThrownBy(() -> device.wrap(int[].class, 4096, 1))
        .withMessageContaining("no device memory");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> device.wrap(int[].class, address + 2, 1))
        .withMessageContaining("multiple of 4");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> device.wrap(int[].class, address, 1 << 28))
        .withMessageContaining("allocation ends");
    assertThat(device.wrap(int[].class, 0, 0).toArray()).isEmpty();

    DeviceSlice<int[]> shifted = own(device.wrap(int[].class, address + 4, 3));
    assertThat(shifted.toArray()).containsExactly(2, 3, 4);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> add(first, shifted, data.slice(0, 3)))
        .withMessageContaining("partly overlaps");
  }
}
