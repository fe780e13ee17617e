package dev.cudakernel.runtime.internal.cuda.driver;

import static dev.cudakernel.runtime.internal.cuda.driver.Cuda.CUDA_ERROR_UNKNOWN;

import java.lang.reflect.Field;
import java.util.function.IntSupplier;
import java.util.stream.IntStream;
import jcuda.NativePointerObject;
import jcuda.driver.CUcontext;
import jcuda.driver.CUdevice;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUevent;
import jcuda.driver.CUfunction;
import jcuda.driver.CUgraph;
import jcuda.driver.CUgraphExec;
import jcuda.driver.CUmodule;
import jcuda.driver.CUresult;
import jcuda.driver.CUstream;
import jcuda.driver.JCudaDriver;

/**
 * The driver through JCuda, which is the default. These calls are left to JNA:
 *
 * <ul>
 *   <li>{@code cuLaunchKernelEx} and {@code cuTensorMapEncodeTiled}, which JCuda lacks.
 *   <li>{@code cuCtxSetCurrent} and the recording and querying of events. A launch must allocate
 *       nothing, and JCuda needs an object for each handle.
 *   <li>{@code cuLaunchKernel} and {@code cuModuleLoadDataEx}, where JCuda takes no plain addresses
 *       or sizes, and {@code cuPointerGetAttribute}, where it hides them.
 *   <li>{@code cuMemcpy3DAsync}, whose structure is quicker to write once than for each binding.
 *   <li>{@code cuLaunchHostFunc}. JCuda frees the callback after one call, and a graph calls it
 *       again.
 *   <li>Pinned memory, which JCuda wraps in a buffer that cannot pass 2 GiB.
 *   <li>Pools. JCuda's {@code cuMemPoolCreate} writes past its handle, and corrupts the Java heap.
 *   <li>The attributes of streams, of which JCuda knows two of five.
 *   <li>{@code cuDeviceGetUuid}, where JCuda gives a MIG instance the UUID of its whole card.
 * </ul>
 */
class JCudaBinding extends JnaBinding {
  private static final int HIGHEST_CODE = 999;

  /** JCuda has no other way to make a handle from its value. */
  private final Field nativePointer;

  JCudaBinding() throws NoSuchFieldException {
    nativePointer = NativePointerObject.class.getDeclaredField("nativePointer");
    nativePointer.setAccessible(true);
  }

  private <H extends NativePointerObject> H wrap(H handle, long value) {
    try {
      nativePointer.setLong(handle, value);
      return handle;
    } catch (IllegalAccessException e) {
      throw new LinkageError(nativePointer + " was opened, but cannot be written", e);
    }
  }

  private long unwrap(NativePointerObject handle) {
    try {
      return nativePointer.getLong(handle);
    } catch (IllegalAccessException e) {
      throw new LinkageError(nativePointer + " was opened, but cannot be read", e);
    }
  }

  /** Another library may have switched JCuda to throwing, which keeps only the code's name. */
  int status(IntSupplier call) {
    try {
      return call.getAsInt();
    } catch (jcuda.CudaException e) {
      return IntStream.rangeClosed(1, HIGHEST_CODE)
          .filter(code -> CUresult.stringFor(code).equals(e.getMessage()))
          .findFirst()
          .orElse(CUDA_ERROR_UNKNOWN);
    }
  }

  @Override
  public String toString() {
    return "JCuda";
  }

  @Override
  public int cuInit(int flags) {
    return status(() -> JCudaDriver.cuInit(flags));
  }

  @Override
  public int cuDriverGetVersion(int[] version) {
    return status(() -> JCudaDriver.cuDriverGetVersion(version));
  }

  @Override
  public int cuDeviceGetCount(int[] count) {
    return status(() -> JCudaDriver.cuDeviceGetCount(count));
  }

  @Override
  public int cuDeviceGet(int[] device, int ordinal) {
    CUdevice result = new CUdevice();
    int status = status(() -> JCudaDriver.cuDeviceGet(result, ordinal));
    device[0] = (int) unwrap(result);
    return status;
  }

  @Override
  public int cuDeviceGetName(byte[] name, int bytes, int device) {
    return status(() -> JCudaDriver.cuDeviceGetName(name, bytes, wrap(new CUdevice(), device)));
  }

  @Override
  public int cuDeviceGetAttribute(int[] value, int attribute, int device) {
    return status(
        () -> JCudaDriver.cuDeviceGetAttribute(value, attribute, wrap(new CUdevice(), device)));
  }

  @Override
  public int cuDeviceTotalMem(long[] bytes, int device) {
    return status(() -> JCudaDriver.cuDeviceTotalMem(bytes, wrap(new CUdevice(), device)));
  }

  @Override
  public int cuDevicePrimaryCtxRetain(long[] context, int device) {
    CUcontext result = new CUcontext();
    int status =
        status(() -> JCudaDriver.cuDevicePrimaryCtxRetain(result, wrap(new CUdevice(), device)));
    context[0] = unwrap(result);
    return status;
  }

  @Override
  public int cuCtxSetLimit(int limit, long value) {
    return status(() -> JCudaDriver.cuCtxSetLimit(limit, value));
  }

  @Override
  public int cuCtxGetLimit(long[] value, int limit) {
    return status(() -> JCudaDriver.cuCtxGetLimit(value, limit));
  }

  @Override
  public int cuCtxGetStreamPriorityRange(int[] least, int[] greatest) {
    return status(() -> JCudaDriver.cuCtxGetStreamPriorityRange(least, greatest));
  }

  @Override
  public int cuModuleLoadData(long[] module, byte[] image) {
    CUmodule result = new CUmodule();
    int status = status(() -> JCudaDriver.cuModuleLoadData(result, image));
    module[0] = unwrap(result);
    return status;
  }

  @Override
  public int cuModuleUnload(long module) {
    return status(() -> JCudaDriver.cuModuleUnload(wrap(new CUmodule(), module)));
  }

  @Override
  public int cuModuleGetFunction(long[] function, long module, String symbol) {
    CUfunction result = new CUfunction();
    int status =
        status(() -> JCudaDriver.cuModuleGetFunction(result, wrap(new CUmodule(), module), symbol));
    function[0] = unwrap(result);
    return status;
  }

  @Override
  public int cuFuncGetAttribute(int[] value, int attribute, long function) {
    return status(
        () -> JCudaDriver.cuFuncGetAttribute(value, attribute, wrap(new CUfunction(), function)));
  }

  @Override
  public int cuFuncSetAttribute(long function, int attribute, int value) {
    return status(
        () -> JCudaDriver.cuFuncSetAttribute(wrap(new CUfunction(), function), attribute, value));
  }

  @Override
  public int cuOccupancyMaxActiveBlocksPerMultiprocessor(
      int[] blocks, long function, int threads, long sharedBytes) {
    return status(
        () ->
            JCudaDriver.cuOccupancyMaxActiveBlocksPerMultiprocessor(
                blocks, wrap(new CUfunction(), function), threads, sharedBytes));
  }

  @Override
  public int cuMemGetInfo(long[] free, long[] total) {
    return status(() -> JCudaDriver.cuMemGetInfo(free, total));
  }

  @Override
  public int cuMemAlloc(long[] address, long bytes) {
    CUdeviceptr result = new CUdeviceptr();
    int status = status(() -> JCudaDriver.cuMemAlloc(result, bytes));
    address[0] = unwrap(result);
    return status;
  }

  @Override
  public int cuMemFree(long address) {
    return status(() -> JCudaDriver.cuMemFree(wrap(new CUdeviceptr(), address)));
  }

  @Override
  public int cuMemcpyAsync(long to, long from, long bytes, long stream) {
    return status(
        () ->
            JCudaDriver.cuMemcpyAsync(
                wrap(new CUdeviceptr(), to),
                wrap(new CUdeviceptr(), from),
                bytes,
                wrap(new CUstream(), stream)));
  }

  @Override
  public int cuMemsetD8Async(long address, byte value, long count, long stream) {
    return status(
        () ->
            JCudaDriver.cuMemsetD8Async(
                wrap(new CUdeviceptr(), address), value, count, wrap(new CUstream(), stream)));
  }

  @Override
  public int cuMemsetD16Async(long address, short value, long count, long stream) {
    return status(
        () ->
            JCudaDriver.cuMemsetD16Async(
                wrap(new CUdeviceptr(), address), value, count, wrap(new CUstream(), stream)));
  }

  @Override
  public int cuMemsetD32Async(long address, int value, long count, long stream) {
    return status(
        () ->
            JCudaDriver.cuMemsetD32Async(
                wrap(new CUdeviceptr(), address), value, count, wrap(new CUstream(), stream)));
  }

  @Override
  public int cuMemFreeAsync(long address, long stream) {
    return status(
        () ->
            JCudaDriver.cuMemFreeAsync(
                wrap(new CUdeviceptr(), address), wrap(new CUstream(), stream)));
  }

  @Override
  public int cuStreamCreateWithPriority(long[] stream, int flags, int priority) {
    CUstream result = new CUstream();
    int status = status(() -> JCudaDriver.cuStreamCreateWithPriority(result, flags, priority));
    stream[0] = unwrap(result);
    return status;
  }

  @Override
  public int cuStreamDestroy(long stream) {
    return status(() -> JCudaDriver.cuStreamDestroy(wrap(new CUstream(), stream)));
  }

  @Override
  public int cuStreamGetFlags(long stream, int[] flags) {
    return status(() -> JCudaDriver.cuStreamGetFlags(wrap(new CUstream(), stream), flags));
  }

  @Override
  public int cuStreamGetPriority(long stream, int[] priority) {
    return status(() -> JCudaDriver.cuStreamGetPriority(wrap(new CUstream(), stream), priority));
  }

  @Override
  public int cuStreamGetCtx(long stream, long[] context) {
    CUcontext result = new CUcontext();
    int status = status(() -> JCudaDriver.cuStreamGetCtx(wrap(new CUstream(), stream), result));
    context[0] = unwrap(result);
    return status;
  }

  @Override
  public int cuStreamCopyAttributes(long to, long from) {
    return status(
        () ->
            JCudaDriver.cuStreamCopyAttributes(
                wrap(new CUstream(), to), wrap(new CUstream(), from)));
  }

  @Override
  public int cuStreamQuery(long stream) {
    return status(() -> JCudaDriver.cuStreamQuery(wrap(new CUstream(), stream)));
  }

  @Override
  public int cuStreamSynchronize(long stream) {
    return status(() -> JCudaDriver.cuStreamSynchronize(wrap(new CUstream(), stream)));
  }

  @Override
  public int cuStreamWaitEvent(long stream, long event, int flags) {
    return status(
        () ->
            JCudaDriver.cuStreamWaitEvent(
                wrap(new CUstream(), stream), wrap(new CUevent(), event), flags));
  }

  @Override
  public int cuStreamWriteValue32(long stream, long address, int value, int flags) {
    return status(
        () ->
            JCudaDriver.cuStreamWriteValue32(
                wrap(new CUstream(), stream), wrap(new CUdeviceptr(), address), value, flags));
  }

  @Override
  public int cuStreamWriteValue64(long stream, long address, long value, int flags) {
    return status(
        () ->
            JCudaDriver.cuStreamWriteValue64(
                wrap(new CUstream(), stream), wrap(new CUdeviceptr(), address), value, flags));
  }

  @Override
  public int cuStreamWaitValue32(long stream, long address, int value, int flags) {
    return status(
        () ->
            JCudaDriver.cuStreamWaitValue32(
                wrap(new CUstream(), stream), wrap(new CUdeviceptr(), address), value, flags));
  }

  @Override
  public int cuStreamWaitValue64(long stream, long address, long value, int flags) {
    return status(
        () ->
            JCudaDriver.cuStreamWaitValue64(
                wrap(new CUstream(), stream), wrap(new CUdeviceptr(), address), value, flags));
  }

  @Override
  public int cuEventCreate(long[] event, int flags) {
    CUevent result = new CUevent();
    int status = status(() -> JCudaDriver.cuEventCreate(result, flags));
    event[0] = unwrap(result);
    return status;
  }

  @Override
  public int cuEventElapsedTime(float[] millis, long start, long end) {
    return status(
        () ->
            JCudaDriver.cuEventElapsedTime(
                millis, wrap(new CUevent(), start), wrap(new CUevent(), end)));
  }

  @Override
  public int cuStreamBeginCapture(long stream, int mode) {
    return status(() -> JCudaDriver.cuStreamBeginCapture(wrap(new CUstream(), stream), mode));
  }

  @Override
  public int cuStreamEndCapture(long stream, long[] graph) {
    CUgraph result = new CUgraph();
    int status = status(() -> JCudaDriver.cuStreamEndCapture(wrap(new CUstream(), stream), result));
    graph[0] = unwrap(result);
    return status;
  }

  @Override
  public int cuGraphInstantiateWithFlags(long[] executable, long graph, long flags) {
    CUgraphExec result = new CUgraphExec();
    int status =
        status(() -> JCudaDriver.cuGraphInstantiate(result, wrap(new CUgraph(), graph), flags));
    executable[0] = unwrap(result);
    return status;
  }

  @Override
  public int cuGraphLaunch(long executable, long stream) {
    return status(
        () ->
            JCudaDriver.cuGraphLaunch(
                wrap(new CUgraphExec(), executable), wrap(new CUstream(), stream)));
  }

  @Override
  public int cuGraphExecDestroy(long executable) {
    return status(() -> JCudaDriver.cuGraphExecDestroy(wrap(new CUgraphExec(), executable)));
  }

  @Override
  public int cuGraphDestroy(long graph) {
    return status(() -> JCudaDriver.cuGraphDestroy(wrap(new CUgraph(), graph)));
  }
}
