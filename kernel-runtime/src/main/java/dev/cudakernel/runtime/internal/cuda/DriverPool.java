package dev.cudakernel.runtime.internal.cuda;

import dev.cudakernel.runtime.MemoryPool;
import dev.cudakernel.runtime.internal.Holders;
import dev.cudakernel.runtime.internal.backend.BackendPool;
import dev.cudakernel.runtime.internal.memory.ElementType;
import dev.cudakernel.runtime.internal.memory.Memory;
import jcuda.driver.CUmemAllocationType;
import jcuda.driver.CUmemLocationType;
import jcuda.driver.JCudaDriver;

/** A {@code CUmemoryPool}. Unlike {@code cuMemFree}, freeing its memory waits for no stream. */
final class DriverPool implements BackendPool {
  private static final int PROPERTIES_BYTES = 88;

  // CUmemPool_attribute
  private static final int REUSE_ALLOW_INTERNAL_DEPENDENCIES = 3;
  private static final int RELEASE_THRESHOLD = 4;
  private static final int RESERVED_NOW = 5;
  private static final int RESERVED_PEAK = 6;
  private static final int USED_NOW = 7;
  private static final int USED_PEAK = 8;

  private final Context context;
  private final Allocator allocator;
  private final long pool;

  /**
   * The owner and each block. Driver 580 can crash after a pool is destroyed ahead of its blocks.
   */
  private final Holders holders = new Holders(this::destroy);

  DriverPool(Context context, Allocator allocator) {
    this.context = context;
    this.allocator = allocator;
    // A CUmemPoolProps, whose other fields are zero.
    int[] properties = new int[PROPERTIES_BYTES / Integer.BYTES];
    properties[0] = CUmemAllocationType.CU_MEM_ALLOCATION_TYPE_PINNED;
    properties[2] = CUmemLocationType.CU_MEM_LOCATION_TYPE_DEVICE;
    properties[3] = context.ordinal;
    long[] handle = new long[1];
    context.call("cuMemPoolCreate", () -> DriverExtras.cuMemPoolCreate(handle, properties));
    this.pool = handle[0];
    // Otherwise an allocation may make its stream wait for an unrelated one, which may be blocked.
    set(REUSE_ALLOW_INTERNAL_DEPENDENCIES, 0);
  }

  @Override
  public Memory allocate(ElementType<?> type, long length) {
    Block block = allocateOn(allocator.stream, type.bytes(length));
    context.synchronize(allocator.stream);
    return block;
  }

  Block allocateOn(Handles.Stream stream, long bytes) {
    long[] address = new long[1];
    allocator.check(
        "cuMemAllocFromPoolAsync",
        bytes,
        () ->
            DriverExtras.cuMemAllocFromPoolAsync(
                address, Math.max(1, bytes), pool, stream.value()));
    var unused = holders.tryAdd();
    return new Block(address[0]);
  }

  @Override
  public long releaseThreshold() {
    return get(RELEASE_THRESHOLD);
  }

  @Override
  public void setReleaseThreshold(long bytes) {
    set(RELEASE_THRESHOLD, bytes);
  }

  @Override
  public void trimTo(long bytes) {
    context.call("cuMemPoolTrimTo", () -> DriverExtras.cuMemPoolTrimTo(pool, bytes));
  }

  @Override
  public MemoryPool.Usage usage() {
    return new MemoryPool.Usage(
        get(USED_NOW), get(RESERVED_NOW), get(USED_PEAK), get(RESERVED_PEAK));
  }

  @Override
  public void close() {
    context.release(
        "cuMemPoolSetAttribute",
        () -> DriverExtras.cuMemPoolSetAttribute(pool, RELEASE_THRESHOLD, new long[1]));
    context.release("cuMemPoolTrimTo", () -> DriverExtras.cuMemPoolTrimTo(pool, 0));
    holders.remove();
  }

  private void destroy() {
    context.release("cuMemPoolDestroy", () -> DriverExtras.cuMemPoolDestroy(pool));
  }

  private long get(int attribute) {
    long[] value = new long[1];
    context.call(
        "cuMemPoolGetAttribute", () -> DriverExtras.cuMemPoolGetAttribute(pool, attribute, value));
    return value[0];
  }

  private void set(int attribute, long value) {
    context.call(
        "cuMemPoolSetAttribute",
        () -> DriverExtras.cuMemPoolSetAttribute(pool, attribute, new long[] {value}));
  }

  final class Block implements Memory {
    private final long address;
    private volatile boolean freed;

    private Block(long address) {
      this.address = address;
    }

    @Override
    public long address() {
      return address;
    }

    @Override
    public boolean canBeFreedByStream() {
      return true;
    }

    void freeOn(Handles.Stream stream) {
      context.release(
          "cuMemFreeAsync", () -> JCudaDriver.cuMemFreeAsync(Handles.pointer(address), stream));
      freed = true;
    }

    @Override
    public void free() {
      if (!freed) {
        freeOn(allocator.stream);
        // A pool gives memory back to the system only at a wait.
        context.release(
            "cuStreamSynchronize", () -> JCudaDriver.cuStreamSynchronize(allocator.stream));
      }
      holders.remove();
    }
  }
}
