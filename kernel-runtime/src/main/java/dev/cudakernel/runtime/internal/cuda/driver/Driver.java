package dev.cudakernel.runtime.internal.cuda.driver;

import com.sun.jna.Callback;

/**
 * The calls of cuda.h that the runtime makes, under their names there. Each returns its {@code
 * CUresult}, and throws nothing. Handles and addresses are longs, and a result comes back in an
 * array of one element.
 */
public interface Driver {
  /** A {@code CUhostFn}. */
  interface HostFunction extends Callback {
    void invoke(long userData);
  }

  // Initialization and devices

  int cuInit(int flags);

  int cuDriverGetVersion(int[] version);

  int cuDeviceGetCount(int[] count);

  int cuDeviceGet(int[] device, int ordinal);

  int cuDeviceGetName(byte[] name, int bytes, int device);

  int cuDeviceGetUuid(byte[] uuid, int device);

  int cuDeviceGetAttribute(int[] value, int attribute, int device);

  int cuDeviceTotalMem(long[] bytes, int device);

  // Contexts

  int cuDevicePrimaryCtxRetain(long[] context, int device);

  int cuCtxSetCurrent(long context);

  int cuCtxSetLimit(int limit, long value);

  int cuCtxGetLimit(long[] value, int limit);

  int cuCtxGetStreamPriorityRange(int[] least, int[] greatest);

  // Modules and functions

  int cuModuleLoadData(long[] module, byte[] image);

  int cuModuleLoadDataEx(long[] module, byte[] image, int count, int[] options, long[] values);

  int cuModuleUnload(long module);

  int cuModuleGetFunction(long[] function, long module, String symbol);

  int cuFuncGetAttribute(int[] value, int attribute, long function);

  int cuFuncSetAttribute(long function, int attribute, int value);

  int cuOccupancyMaxActiveBlocksPerMultiprocessor(
      int[] blocks, long function, int threads, long sharedBytes);

  // Launches

  int cuLaunchKernel(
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

  int cuLaunchKernelEx(long config, long function, long parameters, long extra);

  int cuLaunchHostFunc(long stream, HostFunction function, long userData);

  int cuTensorMapEncodeTiled(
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

  // Memory

  int cuMemGetInfo(long[] free, long[] total);

  int cuMemAlloc(long[] address, long bytes);

  int cuMemFree(long address);

  int cuMemHostAlloc(long[] address, long bytes, int flags);

  int cuMemFreeHost(long address);

  int cuPointerGetAttribute(long[] value, int attribute, long address);

  int cuMemcpyAsync(long to, long from, long bytes, long stream);

  int cuMemcpy3DAsync(byte[] copy, long stream);

  int cuMemsetD8Async(long address, byte value, long count, long stream);

  int cuMemsetD16Async(long address, short value, long count, long stream);

  int cuMemsetD32Async(long address, int value, long count, long stream);

  // Pools

  int cuMemPoolCreate(long[] pool, int[] properties);

  int cuMemPoolDestroy(long pool);

  int cuMemPoolSetAttribute(long pool, int attribute, long[] value);

  int cuMemPoolGetAttribute(long pool, int attribute, long[] value);

  int cuMemPoolTrimTo(long pool, long bytes);

  int cuMemAllocFromPoolAsync(long[] address, long bytes, long pool, long stream);

  int cuMemFreeAsync(long address, long stream);

  // Streams

  int cuStreamCreateWithPriority(long[] stream, int flags, int priority);

  int cuStreamDestroy(long stream);

  int cuStreamGetFlags(long stream, int[] flags);

  int cuStreamGetPriority(long stream, int[] priority);

  int cuStreamGetCtx(long stream, long[] context);

  int cuStreamSetAttribute(long stream, int id, byte[] value);

  int cuStreamGetAttribute(long stream, int id, byte[] value);

  int cuStreamCopyAttributes(long to, long from);

  int cuStreamQuery(long stream);

  int cuStreamSynchronize(long stream);

  int cuStreamWaitEvent(long stream, long event, int flags);

  int cuStreamWriteValue32(long stream, long address, int value, int flags);

  int cuStreamWriteValue64(long stream, long address, long value, int flags);

  int cuStreamWaitValue32(long stream, long address, int value, int flags);

  int cuStreamWaitValue64(long stream, long address, long value, int flags);

  // Events

  int cuEventCreate(long[] event, int flags);

  int cuEventRecord(long event, long stream);

  int cuEventQuery(long event);

  int cuEventSynchronize(long event);

  int cuEventElapsedTime(float[] millis, long start, long end);

  // Graphs

  int cuStreamBeginCapture(long stream, int mode);

  int cuStreamEndCapture(long stream, long[] graph);

  int cuGraphInstantiateWithFlags(long[] executable, long graph, long flags);

  int cuGraphLaunch(long executable, long stream);

  int cuGraphExecDestroy(long executable);

  int cuGraphDestroy(long graph);
}
