package dev.cudakernel.runtime.internal.cuda;

import static java.util.stream.Collectors.joining;

import dev.cudakernel.runtime.CudaException;
import dev.cudakernel.runtime.StreamFlag;
import dev.cudakernel.runtime.internal.Background;
import dev.cudakernel.runtime.internal.VirtualThreads;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntSupplier;
import jcuda.driver.CUdevice;
import jcuda.driver.CUresult;
import jcuda.driver.CUstream_flags;
import jcuda.driver.JCudaDriver;
import org.jspecify.annotations.Nullable;

/** A GPU's primary context. Every driver call goes through here, on whatever thread. */
final class Context {
  private static final int MAX_SUSPECTS = 5;

  final int ordinal;
  final CUdevice device;

  /** Asked for the kernels in flight when the context is lost. */
  final Set<DriverStream> streams = ConcurrentHashMap.newKeySet();

  private final long handle;
  private final AtomicReference<@Nullable CudaException> loss = new AtomicReference<>();

  Context(int ordinal, CUdevice device) {
    this.ordinal = ordinal;
    this.device = device;
    Handles.Context context = new Handles.Context();
    Status.call(
        "cuDevicePrimaryCtxRetain", () -> JCudaDriver.cuDevicePrimaryCtxRetain(context, device));
    this.handle = context.value();
  }

  /** Not cached per thread: another library, or another virtual thread, may have changed it. */
  void makeCurrent() {
    check("cuCtxSetCurrent", DriverExtras.cuCtxSetCurrent(handle));
  }

  void call(String name, IntSupplier call) {
    check(name, status(call));
  }

  int status(IntSupplier call) {
    int code = DriverExtras.cuCtxSetCurrent(handle);
    return code == CUresult.CUDA_SUCCESS ? Status.of(call) : code;
  }

  /** For a call that waits for the GPU, during which a virtual thread must not keep its carrier. */
  void await(String name, IntSupplier call) {
    check(
        name,
        VirtualThreads.isCurrent()
            ? CompletableFuture.supplyAsync(() -> status(call), Background.THREADS).join()
            : status(call));
  }

  /** For a query: whether the work is done. */
  boolean isReady(String name, IntSupplier call) {
    int code = status(call);
    if (code == CUresult.CUDA_ERROR_NOT_READY) {
      return false;
    }
    check(name, code);
    return true;
  }

  void check(String name, int code) {
    if (code == CUresult.CUDA_SUCCESS) {
      return;
    }
    if (Status.isSticky(code) && loss.get() == null) {
      CudaException first = Status.failure(name, code, suspects() + Status.remedy(code));
      if (loss.compareAndSet(null, first)) {
        throw first;
      }
    }
    requireAlive();
    Status.check(name, code);
  }

  private String suspects() {
    List<String> kernels =
        streams.stream().flatMap(DriverStream::kernelsInFlight).distinct().toList();
    return kernels.isEmpty()
        ? ""
        : "In flight: "
            + kernels.stream().limit(MAX_SUSPECTS).collect(joining(", "))
            + (kernels.size() > MAX_SUSPECTS ? " and others. " : ". ");
  }

  void requireAlive() {
    CudaException first = loss.get();
    if (first != null) {
      throw new CudaException(
          first.call(),
          first.code(),
          "cuda:" + ordinal + " is lost since an earlier error: " + first.getMessage(),
          first);
    }
  }

  /** For releasing a resource, which is pointless but harmless once the context is lost. */
  void release(String name, IntSupplier call) {
    int code = status(call);
    if (!Status.isSticky(code) && loss.get() == null) {
      Status.check(name, code);
    }
  }

  int attribute(int attribute) {
    return Gpus.attribute(device, attribute);
  }

  /** A {@code CUpointer_attribute}, or zero if the driver does not know the address. */
  long pointerAttribute(long address, int attribute) {
    long[] value = new long[1];
    int code = status(() -> DriverExtras.cuPointerGetAttribute(value, attribute, address));
    if (code != CUresult.CUDA_ERROR_INVALID_VALUE) {
      check("cuPointerGetAttribute", code);
    }
    return value[0];
  }

  Handles.Stream createStream(StreamFlag flag, int priority) {
    Handles.Stream stream = new Handles.Stream();
    int flags =
        flag == StreamFlag.DEFAULT
            ? CUstream_flags.CU_STREAM_DEFAULT
            : CUstream_flags.CU_STREAM_NON_BLOCKING;
    call(
        "cuStreamCreateWithPriority",
        () -> JCudaDriver.cuStreamCreateWithPriority(stream, flags, priority));
    return stream;
  }

  void synchronize(Handles.Stream stream) {
    call("cuStreamSynchronize", () -> JCudaDriver.cuStreamSynchronize(stream));
  }

  /** With unified addressing, the driver knows from the addresses where each side is. */
  void copy(long from, long to, long bytes, Handles.Stream stream) {
    call(
        "cuMemcpyAsync",
        () -> JCudaDriver.cuMemcpyAsync(Handles.pointer(to), Handles.pointer(from), bytes, stream));
  }

  long freeMemory() {
    long[] free = new long[1];
    call("cuMemGetInfo", () -> JCudaDriver.cuMemGetInfo(free, new long[1]));
    return free[0];
  }
}
