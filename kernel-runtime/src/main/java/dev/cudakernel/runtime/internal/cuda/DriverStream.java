package dev.cudakernel.runtime.internal.cuda;

import dev.cudakernel.runtime.internal.backend.BackendStream;
import dev.cudakernel.runtime.internal.backend.Failure;
import dev.cudakernel.runtime.internal.backend.Launch;
import dev.cudakernel.runtime.internal.backend.Signal;
import dev.cudakernel.runtime.internal.memory.HostCopy;
import dev.cudakernel.runtime.internal.memory.HostMemory;
import dev.cudakernel.runtime.internal.memory.Region;
import java.nio.ByteBuffer;
import java.util.stream.IntStream;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.JCudaDriver;
import org.jspecify.annotations.Nullable;

/** A non-blocking {@code CUstream}. */
final class DriverStream implements BackendStream {
  private final CudaBackend backend;
  private final Context context;
  private final Handles.Stream stream;
  private @Nullable LaunchBuffer buffer;
  private @Nullable FaultSlots faults;

  DriverStream(CudaBackend backend) {
    this.backend = backend;
    this.context = backend.context;
    this.stream = context.createStream();
  }

  @Override
  public void launch(Launch launch, int slot) {
    long faultSlot = 0;
    if (launch.code().descriptor().takesSlot()) {
      if (faults == null) {
        FaultSlots spare = backend.spareFaultSlots.poll();
        faults = spare == null ? new FaultSlots(context, backend.allocator) : spare;
      }
      faultSlot = faults.arm(slot, launch.code());
    }
    if (buffer == null) {
      buffer = new LaunchBuffer(context, stream.value());
    }
    buffer.launch(launch, faultSlot);
  }

  @Override
  public @Nullable Failure takeFault(int slot) {
    return faults == null ? null : faults.take(slot);
  }

  @Override
  public void copy(Region from, Region to) {
    if (from.memory() instanceof Addressable && to.memory() instanceof Addressable) {
      context.copy(Addressable.of(from), Addressable.of(to), from.bytes(), stream);
    } else if (from.memory() instanceof HostMemory && to.memory() instanceof HostMemory) {
      context.synchronize(stream);
      HostCopy.copy(from, to);
    } else {
      backend.staging.copy(from, to, stream);
    }
  }

  @Override
  public void fill(Region region, byte[] element) {
    long address = Addressable.of(region);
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
  public void runOnHost(Runnable task) {
    HostCallbacks.enqueue(context, stream, task);
  }

  @Override
  public Signal signal(boolean timed) {
    return backend.events.record(stream, timed);
  }

  @Override
  public void waitFor(Signal signal) {
    backend.events.enqueueWait(stream, signal);
  }

  @Override
  public boolean isIdle() {
    return Status.isReady("cuStreamQuery", context.status(() -> JCudaDriver.cuStreamQuery(stream)));
  }

  @Override
  public void close() {
    if (faults != null) {
      backend.spareFaultSlots.add(faults);
      faults = null;
    }
    context.release("cuStreamDestroy", () -> JCudaDriver.cuStreamDestroy(stream));
  }
}
