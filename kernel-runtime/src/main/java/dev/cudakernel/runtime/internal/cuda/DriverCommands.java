package dev.cudakernel.runtime.internal.cuda;

import static jcuda.driver.CUdevice_attribute.CU_DEVICE_ATTRIBUTE_CAN_FLUSH_REMOTE_WRITES;

import dev.cudakernel.runtime.WaitFlag;
import dev.cudakernel.runtime.internal.backend.Commands;
import dev.cudakernel.runtime.internal.backend.KernelCode;
import dev.cudakernel.runtime.internal.backend.Launch;
import dev.cudakernel.runtime.internal.memory.HostCopy;
import dev.cudakernel.runtime.internal.memory.HostMemory;
import dev.cudakernel.runtime.internal.memory.Region;
import java.nio.ByteBuffer;
import java.util.stream.IntStream;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUstreamWaitValue_flags;
import jcuda.driver.CUstreamWriteValue_flags;
import jcuda.driver.JCudaDriver;
import org.jspecify.annotations.Nullable;

/** The calls that put work into a {@code CUstream}, whether that runs it or captures it. */
abstract class DriverCommands implements Commands {
  private static final long CU_STREAM_LEGACY = 1;
  private static final int CU_POINTER_ATTRIBUTE_MEMPOOL_HANDLE = 17;

  final StartedGpu gpu;
  final Context context;
  final Handles.Stream stream;

  private @Nullable LaunchBuffer buffer;

  DriverCommands(StartedGpu gpu, Handles.Stream stream) {
    this.gpu = gpu;
    this.context = gpu.context;
    this.stream = stream;
  }

  /** The address of a slot for the kernel's fault. */
  abstract long armFaultSlot(KernelCode code, int slot);

  /** What tells the kernel in a slot whether its input is spoiled. */
  abstract UpstreamArgument upstreamOf(int slot);

  @Override
  public void launch(Launch launch, int slot) {
    long faultSlot = launch.code().descriptor().takesSlot() ? armFaultSlot(launch.code(), slot) : 0;
    if (buffer == null) {
      buffer = new LaunchBuffer(context, stream.value());
    }
    buffer.launch(
        launch, faultSlot, launch.code().descriptor().needsSoundInput() ? upstreamOf(slot) : null);
  }

  @Override
  public final void copy(Region from, Region to) {
    if (from.memory().address() != 0 && to.memory().address() != 0) {
      context.copy(from.start(), to.start(), from.bytes(), stream);
    } else if (from.memory() instanceof HostMemory && to.memory() instanceof HostMemory) {
      context.await("cuStreamSynchronize", () -> JCudaDriver.cuStreamSynchronize(stream));
      HostCopy.copy(from, to);
    } else {
      gpu.staging.copy(from, to, stream);
    }
  }

  @Override
  public final void fill(Region region, byte[] element) {
    long address = region.start();
    if (IntStream.range(0, element.length).allMatch(i -> element[i] == element[0])) {
      set(address, element, 0, 1, region.bytes());
      return;
    }
    int word = Math.min(4, region.type().alignment());
    if (element.length == word) {
      set(address, element, 0, word, region.length());
      return;
    }
    // The driver has no wider fill, so one element is written and then doubled.
    for (int at = 0; at < element.length; at += word) {
      set(address + at, element, at, word, 1);
    }
    for (long done = element.length; done < region.bytes(); done *= 2) {
      context.copy(address, address + done, Math.min(done, region.bytes() - done), stream);
    }
  }

  private void set(long address, byte[] element, int at, int word, long count) {
    CUdeviceptr target = Handles.pointer(address);
    ByteBuffer bits = HostMemory.wrap(element);
    context.call(
        "cuMemsetAsync",
        () ->
            switch (word) {
              case 1 -> JCudaDriver.cuMemsetD8Async(target, bits.get(at), count, stream);
              case 2 -> JCudaDriver.cuMemsetD16Async(target, bits.getShort(at), count, stream);
              default -> JCudaDriver.cuMemsetD32Async(target, bits.getInt(at), count, stream);
            });
  }

  @Override
  public final void writeValue(Region element, long value, boolean barrier) {
    if (isPooled(element)) {
      gpu.services.get().writeValue(stream, element, value, barrier);
      return;
    }
    CUdeviceptr target = Handles.pointer(element.start());
    // The driver refuses NO_MEMORY_BARRIER, which is only a hint.
    int flags = CUstreamWriteValue_flags.CU_STREAM_WRITE_VALUE_DEFAULT;
    context.call(
        "cuStreamWriteValue",
        () ->
            element.bytes() == Long.BYTES
                ? JCudaDriver.cuStreamWriteValue64(stream, target, value, flags)
                : JCudaDriver.cuStreamWriteValue32(stream, target, (int) value, flags));
  }

  @Override
  public final void waitValue(Region element, long value, WaitFlag condition, boolean flush) {
    ServiceKernels services = gpu.services.get();
    boolean pooled = isPooled(element);
    if (flush && context.attribute(CU_DEVICE_ATTRIBUTE_CAN_FLUSH_REMOTE_WRITES) == 0) {
      throw new UnsupportedOperationException(
          gpu.properties.name() + " does not support WaitFlag.FLUSH. Leave the flag out.");
    }
    int flags =
        (flush ? CUstreamWaitValue_flags.CU_STREAM_WAIT_VALUE_FLUSH : 0)
            | switch (condition) {
              case EQUAL -> CUstreamWaitValue_flags.CU_STREAM_WAIT_VALUE_EQ;
              case AND -> CUstreamWaitValue_flags.CU_STREAM_WAIT_VALUE_AND;
              case NOR -> CUstreamWaitValue_flags.CU_STREAM_WAIT_VALUE_NOR;
              default -> CUstreamWaitValue_flags.CU_STREAM_WAIT_VALUE_GEQ;
            };
    if (pooled) {
      if (flush) {
        throw new UnsupportedOperationException(
            "WaitFlag.FLUSH does not work on memory from a pool. Wait on a pinned slice.");
      }
      services.waitValue(stream, element, value, flags);
      return;
    }
    CUdeviceptr source = Handles.pointer(element.start());
    context.call(
        "cuStreamWaitValue",
        () ->
            element.bytes() == Long.BYTES
                ? JCudaDriver.cuStreamWaitValue64(stream, source, value, flags)
                : JCudaDriver.cuStreamWaitValue32(stream, source, (int) value, flags));
  }

  /** The driver neither writes nor waits for a value in a pool's memory, so there a kernel must. */
  private boolean isPooled(Region element) {
    return context.pointerAttribute(element.start(), CU_POINTER_ATTRIBUTE_MEMPOOL_HANDLE) != 0;
  }

  /** Not null for the legacy stream, since some libraries take that for the per-thread one. */
  @Override
  public final long handle() {
    context.makeCurrent();
    return stream.value() == 0 ? CU_STREAM_LEGACY : stream.value();
  }

  final void destroy() {
    if (buffer != null) {
      buffer.close();
      buffer = null;
    }
    context.release("cuStreamDestroy", () -> JCudaDriver.cuStreamDestroy(stream));
  }
}
