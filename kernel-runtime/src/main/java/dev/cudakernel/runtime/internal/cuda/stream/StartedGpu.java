package dev.cudakernel.runtime.internal.cuda.stream;

import static dev.cudakernel.runtime.internal.cuda.driver.Cuda.CUDA_ERROR_NOT_SUPPORTED;

import dev.cudakernel.runtime.DeviceProperties;
import dev.cudakernel.runtime.PriorityRange;
import dev.cudakernel.runtime.internal.Lazy;
import dev.cudakernel.runtime.internal.backend.BackendPool;
import dev.cudakernel.runtime.internal.cuda.driver.Context;
import dev.cudakernel.runtime.internal.cuda.driver.Events;
import dev.cudakernel.runtime.internal.cuda.driver.Status;
import dev.cudakernel.runtime.internal.cuda.memory.Allocator;
import dev.cudakernel.runtime.internal.cuda.memory.Staging;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** A GPU's context, with what its streams share. */
public final class StartedGpu {
  /** Before Volta, a thread that exits can leave a barrier waiting for it. */
  private static final int OLDEST_ARCHITECTURE = 70;

  public final Context context;
  final DeviceProperties properties;
  public final PriorityRange priorities;
  public final Allocator allocator;
  public final Events events;
  final Staging staging;
  public final GpuFaultLog faultLog;

  /** Loading may wait for every stream, so whatever can block a stream loads these first. */
  final Lazy<ServiceKernels> services;

  /**
   * For graphs' fault slots and for {@link Partials}, apart from the user's pools, whose figures
   * they would blur.
   */
  final Lazy<BackendPool> graphPool;

  /** Freeing pinned memory waits for the whole device, so closed streams leave their slots here. */
  final Queue<FaultSlots> spareFaultSlots = new ConcurrentLinkedQueue<>();

  /** The pinned reports of closed graphs, which are kept for the same reason. */
  final Queue<FaultReports> spareReports = new ConcurrentLinkedQueue<>();

  public StartedGpu(int ordinal, int device, DeviceProperties properties) {
    if (properties.architecture() < OLDEST_ARCHITECTURE) {
      throw Status.failure(
          "cuDeviceGet",
          CUDA_ERROR_NOT_SUPPORTED,
          properties.name()
              + " is sm_"
              + properties.architecture()
              + ". Use a GPU of sm_"
              + OLDEST_ARCHITECTURE
              + " or newer, or set -Dcudakernel.device=cpu.");
    }
    this.properties = properties;
    context = new Context(ordinal, device);
    int[] least = new int[1];
    int[] greatest = new int[1];
    context.check(
        "cuCtxGetStreamPriorityRange",
        context.current().cuCtxGetStreamPriorityRange(least, greatest));
    priorities = new PriorityRange(least[0], greatest[0]);
    allocator = new Allocator(context, properties.totalMemory());
    faultLog = new GpuFaultLog(context, allocator);
    events = new Events(context);
    staging = new Staging(context, allocator, events);
    services = new Lazy<>(() -> new ServiceKernels(context));
    graphPool =
        new Lazy<>(
            () -> {
              BackendPool pool = allocator.createPool();
              pool.setReleaseThreshold(Long.MAX_VALUE);
              return pool;
            });
  }
}
