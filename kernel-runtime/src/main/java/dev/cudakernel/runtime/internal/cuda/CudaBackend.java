package dev.cudakernel.runtime.internal.cuda;

import static java.nio.charset.StandardCharsets.UTF_8;
import static jcuda.driver.CUdevice_attribute.CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR;
import static jcuda.driver.CUdevice_attribute.CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR;
import static jcuda.driver.CUdevice_attribute.CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN;

import dev.cudakernel.runtime.internal.backend.Backend;
import dev.cudakernel.runtime.internal.backend.BackendStream;
import dev.cudakernel.runtime.internal.backend.KernelCode;
import dev.cudakernel.runtime.internal.backend.LoadedKernel;
import dev.cudakernel.runtime.internal.memory.ElementType;
import dev.cudakernel.runtime.internal.memory.Memory;
import dev.cudakernel.runtime.internal.memory.PinnedMemory;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import jcuda.driver.CUresult;
import jcuda.driver.JCudaDriver;

/** One GPU. */
public final class CudaBackend implements Backend {
  /** Before Volta, a thread that exits can leave a barrier waiting for it. */
  private static final int OLDEST_ARCHITECTURE = 70;

  final Context context;
  final Allocator allocator;
  final Events events;
  final Staging staging;

  /** Freeing pinned memory waits for the whole device, so closed streams leave their slots here. */
  final Queue<FaultSlots> spareFaultSlots = new ConcurrentLinkedQueue<>();

  private final String name;
  private final int architecture;
  private final int maxSharedBytes;

  private CudaBackend(Context context) {
    this.context = context;
    byte[] text = new byte[256];
    Status.call(
        "cuDeviceGetName", () -> JCudaDriver.cuDeviceGetName(text, text.length, context.device));
    name = new String(text, UTF_8).split("\0", 2)[0];
    architecture =
        10 * context.attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)
            + context.attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
    if (architecture < OLDEST_ARCHITECTURE) {
      throw Status.failure(
          "cuDeviceGet",
          CUresult.CUDA_ERROR_NOT_SUPPORTED,
          name
              + " is sm_"
              + architecture
              + ". Use a GPU of sm_"
              + OLDEST_ARCHITECTURE
              + " or newer, or set -Dcudakernel.device=cpu.");
    }
    maxSharedBytes = context.attribute(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN);
    allocator = new Allocator(context);
    events = new Events(context);
    staging = new Staging(context, allocator, events);
  }

  public static Backend open(int ordinal) {
    DriverLoader.load();
    int[] count = new int[1];
    Status.call("cuDeviceGetCount", () -> JCudaDriver.cuDeviceGetCount(count));
    if (ordinal < 0 || ordinal >= count[0]) {
      throw new IllegalArgumentException(
          "There is no cuda:"
              + ordinal
              + ". The driver has cuda:0 to cuda:"
              + (count[0] - 1)
              + "; CUDA_VISIBLE_DEVICES may hide others.");
    }
    return new CudaBackend(new Context(ordinal));
  }

  @Override
  public String id() {
    return "cuda:" + context.ordinal;
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public boolean isGpu() {
    return true;
  }

  @Override
  public int maxSharedBytes() {
    return maxSharedBytes;
  }

  @Override
  public Memory allocate(ElementType<?> type, long length) {
    return allocator.allocate(length * type.size());
  }

  @Override
  public PinnedMemory allocatePinned(long bytes) {
    return allocator.allocatePinned(bytes);
  }

  @Override
  public boolean runsOnHeap() {
    return false;
  }

  @Override
  public BackendStream createStream() {
    return new DriverStream(this);
  }

  @Override
  public LoadedKernel load(KernelCode code) {
    return KernelModule.load(context, code, architecture, maxSharedBytes);
  }
}
