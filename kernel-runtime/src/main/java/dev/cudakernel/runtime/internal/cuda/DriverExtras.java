package dev.cudakernel.runtime.internal.cuda;

import com.sun.jna.Callback;
import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;

/** The calls of cuda.h that JCuda lacks or gets wrong. Handles and addresses are longs. */
final class DriverExtras {
  private DriverExtras() {}

  static void register(NativeLibrary driver) {
    Native.register(DriverExtras.class, driver);
  }

  /** A {@code CUhostFn}. Public, because JNA calls it by reflection. */
  public interface HostFunction extends Callback {
    void invoke(long userData);
  }

  /** Bound here too, so that a launch needs no lambda to catch JCuda's exceptions. */
  static native int cuCtxSetCurrent(long context);

  static native int cuLaunchKernelEx(long config, long function, long parameters, long extra);

  /** JCuda has only the first version, which gives a MIG instance the UUID of its whole card. */
  @SuppressWarnings("checkstyle:MethodName")
  static native int cuDeviceGetUuid_v2(byte[] uuid, int device);

  static native int cuTensorMapEncodeTiled(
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

  /** JCuda's frees the callback after one call. */
  static native int cuLaunchHostFunc(long stream, HostFunction function, long userData);

  /** JCuda's wraps the block in a buffer, which cannot pass 2 GiB. */
  static native int cuMemHostAlloc(long[] address, long bytes, int flags);

  static native int cuMemFreeHost(long address);

  /** JCuda's writes past the end of its handle object, and so corrupts the Java heap. */
  static native int cuMemPoolCreate(long[] pool, int[] properties);

  static native int cuMemAllocFromPoolAsync(long[] address, long bytes, long pool, long stream);

  static native int cuMemPoolSetAttribute(long pool, int attribute, long[] value);

  // These take a pool, which JCuda cannot make.

  static native int cuMemPoolGetAttribute(long pool, int attribute, long[] value);

  static native int cuMemPoolTrimTo(long pool, long bytes);

  static native int cuMemPoolDestroy(long pool);

  // JCuda's know two of the five attributes.

  static native int cuStreamSetAttribute(long stream, int id, byte[] value);

  static native int cuStreamGetAttribute(long stream, int id, byte[] value);

  /** JCuda's gives some attributes as pointers, whose value it keeps hidden. */
  static native int cuPointerGetAttribute(long[] value, int attribute, long address);

  /** JCuda's takes the options' values as pointer objects, which cannot stand for a size. */
  static native int cuModuleLoadDataEx(
      long[] module, byte[] image, int count, int[] options, long[] values);
}
