package dev.cudakernel.runtime.internal.cuda.stream;

import static dev.cudakernel.runtime.internal.cuda.driver.Cuda.CU_DEVICE_ATTRIBUTE_CAN_FLUSH_REMOTE_WRITES;
import static dev.cudakernel.runtime.internal.cuda.driver.Cuda.CU_POINTER_ATTRIBUTE_MEMPOOL_HANDLE;
import static dev.cudakernel.runtime.internal.cuda.driver.Cuda.CU_STREAM_WAIT_VALUE_AND;
import static dev.cudakernel.runtime.internal.cuda.driver.Cuda.CU_STREAM_WAIT_VALUE_EQ;
import static dev.cudakernel.runtime.internal.cuda.driver.Cuda.CU_STREAM_WAIT_VALUE_FLUSH;
import static dev.cudakernel.runtime.internal.cuda.driver.Cuda.CU_STREAM_WAIT_VALUE_GEQ;
import static dev.cudakernel.runtime.internal.cuda.driver.Cuda.CU_STREAM_WAIT_VALUE_NOR;
import static dev.cudakernel.runtime.internal.cuda.driver.Cuda.CU_STREAM_WRITE_VALUE_DEFAULT;

import dev.cudakernel.runtime.WaitFlag;
import dev.cudakernel.runtime.internal.backend.Commands;
import dev.cudakernel.runtime.internal.backend.KernelCode;
import dev.cudakernel.runtime.internal.backend.Launch;
import dev.cudakernel.runtime.internal.backend.Signal;
import dev.cudakernel.runtime.internal.cuda.driver.Context;
import dev.cudakernel.runtime.internal.cuda.memory.PitchedCopy;
import dev.cudakernel.runtime.internal.memory.HostCopy;
import dev.cudakernel.runtime.internal.memory.HostMemory;
import dev.cudakernel.runtime.internal.memory.Region;
import java.nio.ByteBuffer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The calls that put work into a {@code CUstream}, whether that runs it or captures it. */
abstract class DriverCommands implements Commands {
  private static final long CU_STREAM_LEGACY = 1;

  final StartedGpu gpu;
  final Context context;
  final long stream;

  private @Nullable LaunchBuffer buffer;

  DriverCommands(StartedGpu gpu, long stream) {
    this.gpu = gpu;
    this.context = gpu.context;
    this.stream = stream;
  }

  /** The address of a slot for the kernel's fault. */
  abstract long armFaultSlot(KernelCode code, int slot);

  /** What tells the kernel in a slot whether its input is spoiled. */
  abstract UpstreamArgument upstreamOf(int slot);

  /** Belongs to whatever runs this stream's launches. */
  abstract Partials partials();

  @Override
  public void launch(Launch launch, int slot) {
    long faultSlot = launch.code().descriptor().takesSlot() ? armFaultSlot(launch.code(), slot) : 0;
    if (buffer == null) {
      buffer = new LaunchBuffer(context, stream, partials());
    }
    buffer.launch(
        launch, faultSlot, launch.code().descriptor().needsSoundInput() ? upstreamOf(slot) : null);
  }

  @Override
  public final void copy(Region from, Region to) {
    if (from.memory().address() != 0 && to.memory().address() != 0) {
      PitchedCopy.enqueue(context, from, 0, to, 0, from.bytes(), stream);
    } else if (from.memory() instanceof HostMemory && to.memory() instanceof HostMemory) {
      Signal drained = gpu.events.take(false, false).recordOn(stream);
      drained.await();
      drained.release();
      HostCopy.copy(from, to);
    } else {
      gpu.staging.copy(from, to, stream);
    }
  }

  @Override
  public final void fill(Region region, byte[] element) {
    if (region.hasGaps()) {
      // The driver fills rows only with words, so one run is filled and then doubled.
      fill(region.runs().findFirst().orElseThrow(), element);
      for (long done = region.runBytes(); done < region.bytes(); done *= 2) {
        PitchedCopy.enqueue(
            context, region, 0, region, done, Math.min(done, region.bytes() - done), stream);
      }
      return;
    }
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

    ByteBuffer bits = HostMemory.wrap(element);
    context.check(
        "cuMemsetAsync",
        switch (word) {
          case 1 -> context.current().cuMemsetD8Async(address, bits.get(at), count, stream);
          case 2 -> context.current().cuMemsetD16Async(address, bits.getShort(at), count, stream);
          default -> context.current().cuMemsetD32Async(address, bits.getInt(at), count, stream);
        });
  }

  @Override
  public final void writeValue(Region element, long value, boolean barrier) {
    if (isPooled(element)) {
      gpu.services.get().writeValue(stream, element, value, barrier);
      return;
    }
    long target = element.start();
    // The driver refuses NO_MEMORY_BARRIER, which is only a hint.
    int flags = CU_STREAM_WRITE_VALUE_DEFAULT;
    context.check(
        "cuStreamWriteValue",
        element.bytes() == Long.BYTES
            ? context.current().cuStreamWriteValue64(stream, target, value, flags)
            : context.current().cuStreamWriteValue32(stream, target, (int) value, flags));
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
        (flush ? CU_STREAM_WAIT_VALUE_FLUSH : 0)
            | switch (condition) {
              case EQUAL -> CU_STREAM_WAIT_VALUE_EQ;
              case AND -> CU_STREAM_WAIT_VALUE_AND;
              case NOR -> CU_STREAM_WAIT_VALUE_NOR;
              default -> CU_STREAM_WAIT_VALUE_GEQ;
            };
    if (pooled) {
      if (flush) {
        throw new UnsupportedOperationException(
            "WaitFlag.FLUSH does not work on memory from a pool. Wait on a pinned slice.");
      }
      services.waitValue(stream, element, value, flags);
      return;
    }
    long source = element.start();
    context.check(
        "cuStreamWaitValue",
        element.bytes() == Long.BYTES
            ? context.current().cuStreamWaitValue64(stream, source, value, flags)
            : context.current().cuStreamWaitValue32(stream, source, (int) value, flags));
  }

  /** The driver neither writes nor waits for a value in a pool's memory, so there a kernel must. */
  private boolean isPooled(Region element) {
    return context.pointerAttribute(element.start(), CU_POINTER_ATTRIBUTE_MEMPOOL_HANDLE) != 0;
  }

  /** Not null for the legacy stream, since some libraries take that for the per-thread one. */
  @Override
  public final long handle() {
    context.makeCurrent();
    return stream == 0 ? CU_STREAM_LEGACY : stream;
  }

  final void destroy() {
    if (buffer != null) {
      buffer.close();
      buffer = null;
    }
    context.release("cuStreamDestroy", context.current().cuStreamDestroy(stream));
  }
}
