package dev.cudakernel.runtime.internal.cuda;

import java.util.function.IntSupplier;
import jcuda.driver.CUdevice;
import jcuda.driver.CUstream_flags;
import jcuda.driver.JCudaDriver;

/** A GPU's primary context. Every driver call goes through here, on whatever thread. */
final class Context {
  final int ordinal;
  final CUdevice device = new CUdevice();
  private final long handle;

  Context(int ordinal) {
    this.ordinal = ordinal;
    Handles.Context context = new Handles.Context();
    Status.call("cuDeviceGet", () -> JCudaDriver.cuDeviceGet(device, ordinal));
    Status.call(
        "cuDevicePrimaryCtxRetain", () -> JCudaDriver.cuDevicePrimaryCtxRetain(context, device));
    this.handle = context.value();
  }

  /** Not cached per thread: another library, or another virtual thread, may have changed it. */
  void makeCurrent() {
    Status.check("cuCtxSetCurrent", DriverExtras.cuCtxSetCurrent(handle));
  }

  void call(String name, IntSupplier call) {
    Status.check(name, status(call));
  }

  int status(IntSupplier call) {
    makeCurrent();
    return Status.of(call);
  }

  /** For releasing a resource, which is pointless but harmless once the context is lost. */
  void release(String name, IntSupplier call) {
    int code = status(call);
    if (!Status.isSticky(code)) {
      Status.check(name, code);
    }
  }

  int attribute(int attribute) {
    int[] value = new int[1];
    Status.call(
        "cuDeviceGetAttribute", () -> JCudaDriver.cuDeviceGetAttribute(value, attribute, device));
    return value[0];
  }

  Handles.Stream createStream() {
    Handles.Stream stream = new Handles.Stream();
    call(
        "cuStreamCreate",
        () -> JCudaDriver.cuStreamCreate(stream, CUstream_flags.CU_STREAM_NON_BLOCKING));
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
}
