package dev.cudakernel.runtime.internal.cuda;

import static jcuda.driver.CUdevice_attribute.CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED;

import dev.cudakernel.runtime.internal.Background;
import jcuda.driver.CUmemAllocationType;
import jcuda.driver.CUmemLocationType;
import jcuda.driver.CUresult;
import jcuda.driver.JCudaDriver;

/**
 * Device and pinned memory. Device memory comes from a pool of our own where the GPU has pools,
 * since {@code cuMemFree} waits for every stream.
 */
final class Allocator {
  private static final int CU_MEMPOOL_ATTR_RELEASE_THRESHOLD = 4;
  private static final int POOL_PROPERTIES_BYTES = 88;

  /** What the pool keeps when it is idle, so that plain-array calls seldom map new memory. */
  private static final long RETAINED_BYTES = 64 << 20;

  /** Holds no work that can block, so waiting for it is brief. */
  final Handles.Stream stream;

  private final Context context;

  /** Zero if the GPU has no pools. */
  private final long pool;

  Allocator(Context context) {
    this.context = context;
    this.stream = context.createStream();
    this.pool =
        context.attribute(CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED) == 0
            ? 0
            : createPool(context);
  }

  private static long createPool(Context context) {
    // A CUmemPoolProps, whose other fields are zero.
    int[] properties = new int[POOL_PROPERTIES_BYTES / Integer.BYTES];
    properties[0] = CUmemAllocationType.CU_MEM_ALLOCATION_TYPE_PINNED;
    properties[2] = CUmemLocationType.CU_MEM_LOCATION_TYPE_DEVICE;
    properties[3] = context.ordinal;
    long[] pool = new long[1];
    context.call("cuMemPoolCreate", () -> DriverExtras.cuMemPoolCreate(pool, properties));
    context.call(
        "cuMemPoolSetAttribute",
        () ->
            DriverExtras.cuMemPoolSetAttribute(
                pool[0], CU_MEMPOOL_ATTR_RELEASE_THRESHOLD, new long[] {RETAINED_BYTES}));
    return pool[0];
  }

  Addressable allocate(long bytes) {
    Handles.Address pointer = new Handles.Address();
    long[] pooled = new long[1];
    long size = Math.max(1, bytes);
    String call = pool == 0 ? "cuMemAlloc" : "cuMemAllocFromPoolAsync";
    int code =
        context.status(
            () ->
                pool == 0
                    ? JCudaDriver.cuMemAlloc(pointer, size)
                    : DriverExtras.cuMemAllocFromPoolAsync(pooled, size, pool, stream.value()));
    if (code == CUresult.CUDA_ERROR_OUT_OF_MEMORY) {
      context.synchronize(stream);
      long[] free = new long[1];
      long[] total = new long[1];
      context.call("cuMemGetInfo", () -> JCudaDriver.cuMemGetInfo(free, total));
      throw Status.failure(
          call,
          code,
          bytes
              + " bytes were asked for, and "
              + free[0]
              + " of "
              + total[0]
              + " are free. Close slices that are no longer needed, or work in smaller parts.");
    }
    Status.check(call, code);
    context.synchronize(stream);
    return new DeviceBlock(pool == 0 ? pointer.value() : pooled[0]);
  }

  PinnedBlock allocatePinned(long bytes) {
    long[] address = new long[1];
    int flags = JCudaDriver.CU_MEMHOSTALLOC_PORTABLE | JCudaDriver.CU_MEMHOSTALLOC_DEVICEMAP;
    int code =
        context.status(() -> DriverExtras.cuMemHostAlloc(address, Math.max(1, bytes), flags));
    if (code == CUresult.CUDA_ERROR_OUT_OF_MEMORY) {
      throw Status.failure(
          "cuMemHostAlloc",
          code,
          bytes + " bytes of host memory could not be pinned. Close pinned slices, or pin less.");
    }
    Status.check("cuMemHostAlloc", code);
    return new PinnedBlock(context, address[0]);
  }

  private final class DeviceBlock implements Addressable {
    private final long address;

    DeviceBlock(long address) {
      this.address = address;
    }

    @Override
    public long address() {
      return address;
    }

    @Override
    public void free() {
      if (pool == 0) {
        Background.THREADS.execute(
            () ->
                context.release(
                    "cuMemFree", () -> JCudaDriver.cuMemFree(Handles.pointer(address))));
        return;
      }
      context.release(
          "cuMemFreeAsync", () -> JCudaDriver.cuMemFreeAsync(Handles.pointer(address), stream));
      // A pool gives memory back to the system only at a wait.
      context.release("cuStreamSynchronize", () -> JCudaDriver.cuStreamSynchronize(stream));
    }
  }
}
