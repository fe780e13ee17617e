package dev.cudakernel.runtime.internal.cuda.driver;

import com.sun.jna.FunctionMapper;
import com.sun.jna.NativeLibrary;
import java.lang.reflect.Method;
import java.util.Set;

/**
 * The driver through JNA's direct mapping. That works on every platform that has a driver, and in
 * any number of class loaders. {@link DriverLibrary} links these methods.
 */
class JnaBinding implements Driver {
  /** Gives the symbol that cuda.h puts in place of a call's name. */
  static final class Symbols implements FunctionMapper {
    /** The first versions of these have sizes of 32 bits, or other rules. */
    private static final Set<String> SECOND_VERSIONS =
        Set.of(
            "cuDeviceGetUuid",
            "cuDeviceTotalMem",
            "cuMemAlloc",
            "cuMemFree",
            "cuMemGetInfo",
            "cuMemcpy3DAsync",
            "cuStreamBeginCapture",
            "cuStreamDestroy",
            "cuStreamWaitValue32",
            "cuStreamWaitValue64",
            "cuStreamWriteValue32",
            "cuStreamWriteValue64");

    @Override
    public String getFunctionName(NativeLibrary library, Method method) {
      return SECOND_VERSIONS.contains(method.getName())
          ? method.getName() + "_v2"
          : method.getName();
    }
  }

  @Override
  public String toString() {
    return "JNA";
  }

  @Override
  public native int cuInit(int flags);

  @Override
  public native int cuDriverGetVersion(int[] version);

  @Override
  public native int cuDeviceGetCount(int[] count);

  @Override
  public native int cuDeviceGet(int[] device, int ordinal);

  @Override
  public native int cuDeviceGetName(byte[] name, int bytes, int device);

  @Override
  public native int cuDeviceGetUuid(byte[] uuid, int device);

  @Override
  public native int cuDeviceGetAttribute(int[] value, int attribute, int device);

  @Override
  public native int cuDeviceTotalMem(long[] bytes, int device);

  @Override
  public native int cuDevicePrimaryCtxRetain(long[] context, int device);

  @Override
  public native int cuCtxSetCurrent(long context);

  @Override
  public native int cuCtxSetLimit(int limit, long value);

  @Override
  public native int cuCtxGetLimit(long[] value, int limit);

  @Override
  public native int cuCtxGetStreamPriorityRange(int[] least, int[] greatest);

  @Override
  public native int cuModuleLoadData(long[] module, byte[] image);

  @Override
  public native int cuModuleLoadDataEx(
      long[] module, byte[] image, int count, int[] options, long[] values);

  @Override
  public native int cuModuleUnload(long module);

  @Override
  public native int cuModuleGetFunction(long[] function, long module, String symbol);

  @Override
  public native int cuFuncGetAttribute(int[] value, int attribute, long function);

  @Override
  public native int cuFuncSetAttribute(long function, int attribute, int value);

  @Override
  public native int cuOccupancyMaxActiveBlocksPerMultiprocessor(
      int[] blocks, long function, int threads, long sharedBytes);

  @Override
  public native int cuLaunchKernel(
      long function,
      int gridX,
      int gridY,
      int gridZ,
      int blockX,
      int blockY,
      int blockZ,
      int sharedBytes,
      long stream,
      long parameters,
      long extra);

  @Override
  public native int cuLaunchKernelEx(long config, long function, long parameters, long extra);

  @Override
  public native int cuLaunchHostFunc(long stream, HostFunction function, long userData);

  @Override
  public native int cuTensorMapEncodeTiled(
      long map,
      int type,
      int rank,
      long address,
      long[] sizes,
      long[] strides,
      int[] box,
      int[] steps,
      int interleave,
      int swizzle,
      int promotion,
      int fill);

  @Override
  public native int cuMemGetInfo(long[] free, long[] total);

  @Override
  public native int cuMemAlloc(long[] address, long bytes);

  @Override
  public native int cuMemFree(long address);

  @Override
  public native int cuMemHostAlloc(long[] address, long bytes, int flags);

  @Override
  public native int cuMemFreeHost(long address);

  @Override
  public native int cuPointerGetAttribute(long[] value, int attribute, long address);

  @Override
  public native int cuMemcpyAsync(long to, long from, long bytes, long stream);

  @Override
  public native int cuMemcpy3DAsync(byte[] copy, long stream);

  @Override
  public native int cuMemsetD8Async(long address, byte value, long count, long stream);

  @Override
  public native int cuMemsetD16Async(long address, short value, long count, long stream);

  @Override
  public native int cuMemsetD32Async(long address, int value, long count, long stream);

  @Override
  public native int cuMemPoolCreate(long[] pool, int[] properties);

  @Override
  public native int cuMemPoolDestroy(long pool);

  @Override
  public native int cuMemPoolSetAttribute(long pool, int attribute, long[] value);

  @Override
  public native int cuMemPoolGetAttribute(long pool, int attribute, long[] value);

  @Override
  public native int cuMemPoolTrimTo(long pool, long bytes);

  @Override
  public native int cuMemAllocFromPoolAsync(long[] address, long bytes, long pool, long stream);

  @Override
  public native int cuMemFreeAsync(long address, long stream);

  @Override
  public native int cuStreamCreateWithPriority(long[] stream, int flags, int priority);

  @Override
  public native int cuStreamDestroy(long stream);

  @Override
  public native int cuStreamGetFlags(long stream, int[] flags);

  @Override
  public native int cuStreamGetPriority(long stream, int[] priority);

  @Override
  public native int cuStreamGetCtx(long stream, long[] context);

  @Override
  public native int cuStreamSetAttribute(long stream, int id, byte[] value);

  @Override
  public native int cuStreamGetAttribute(long stream, int id, byte[] value);

  @Override
  public native int cuStreamCopyAttributes(long to, long from);

  @Override
  public native int cuStreamQuery(long stream);

  @Override
  public native int cuStreamSynchronize(long stream);

  @Override
  public native int cuStreamWaitEvent(long stream, long event, int flags);

  @Override
  public native int cuStreamWriteValue32(long stream, long address, int value, int flags);

  @Override
  public native int cuStreamWriteValue64(long stream, long address, long value, int flags);

  @Override
  public native int cuStreamWaitValue32(long stream, long address, int value, int flags);

  @Override
  public native int cuStreamWaitValue64(long stream, long address, long value, int flags);

  @Override
  public native int cuEventCreate(long[] event, int flags);

  @Override
  public native int cuEventRecord(long event, long stream);

  @Override
  public native int cuEventQuery(long event);

  @Override
  public native int cuEventSynchronize(long event);

  @Override
  public native int cuEventElapsedTime(float[] millis, long start, long end);

  @Override
  public native int cuStreamBeginCapture(long stream, int mode);

  @Override
  public native int cuStreamEndCapture(long stream, long[] graph);

  @Override
  public native int cuGraphInstantiateWithFlags(long[] executable, long graph, long flags);

  @Override
  public native int cuGraphLaunch(long executable, long stream);

  @Override
  public native int cuGraphExecDestroy(long executable);

  @Override
  public native int cuGraphDestroy(long graph);
}
