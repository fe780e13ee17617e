package dev.cudakernel.runtime.internal.cpu;

import dev.cudakernel.internal.KernelDescriptor;
import dev.cudakernel.runtime.DeviceProperties;
import dev.cudakernel.runtime.PriorityRange;
import dev.cudakernel.runtime.StreamFlag;
import dev.cudakernel.runtime.internal.SerialExecutor;
import dev.cudakernel.runtime.internal.backend.Backend;
import dev.cudakernel.runtime.internal.backend.BackendModule;
import dev.cudakernel.runtime.internal.backend.BackendPool;
import dev.cudakernel.runtime.internal.backend.BackendStream;
import dev.cudakernel.runtime.internal.backend.KernelCode;
import dev.cudakernel.runtime.internal.backend.LoadedKernel;
import dev.cudakernel.runtime.internal.backend.Signal;
import dev.cudakernel.runtime.internal.fault.FaultLog;
import dev.cudakernel.runtime.internal.memory.ChunkedMemory;
import dev.cudakernel.runtime.internal.memory.Memory;
import dev.cudakernel.runtime.internal.memory.PinnedMemory;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The CPU device. */
public final class CpuBackend implements Backend {
  static final int PROCESSORS = Runtime.getRuntime().availableProcessors();

  /** Refuses an absurd size at once, rather than after filling the machine chunk by chunk. */
  private static final long MAX_PINNED_BYTES = 1L << 40;

  private final LegacyOrder legacyOrder = new LegacyOrder();
  private final CpuFaultLog faultLog = new CpuFaultLog();
  private final DeviceProperties properties;

  private final @Nullable Inspector inspector;

  /**
   * Describes a CPU device.
   *
   * @param inspector makes it a checking device
   * @param architecture the GPU whose limits it has, or 0 to allow all that any GPU does
   */
  public CpuBackend(@Nullable Inspector inspector, int architecture) {
    this.inspector = inspector;
    this.properties =
        new DeviceProperties(
            "JVM on " + PROCESSORS + (PROCESSORS == 1 ? " core" : " cores"),
            architecture,
            PROCESSORS,
            Runtime.getRuntime().maxMemory(),
            GpuLimits.maxSharedBytes(architecture),
            GpuLimits.maxClusterBlocks(architecture),
            0,
            0,
            1);
  }

  public boolean isChecking() {
    return inspector != null;
  }

  static UnsupportedOperationException gpuOnly(String what) {
    return new UnsupportedOperationException(
        what + " has no meaning on the CPU device. Use a device whose isGpu() is true.");
  }

  @Override
  public String id() {
    int architecture = properties.architecture();
    return (isChecking() ? "cpu-check" : "cpu") + (architecture == 0 ? "" : ":sm_" + architecture);
  }

  @Override
  public boolean isGpu() {
    return false;
  }

  @Override
  public DeviceProperties properties() {
    return properties;
  }

  @Override
  public int attribute(int attribute) {
    throw gpuOnly("A CUdevice_attribute");
  }

  @Override
  public void requireUsable() {}

  @Override
  public FaultLog faultLog() {
    return faultLog;
  }

  @Override
  public long freeMemory() {
    return CpuPool.freeHeap();
  }

  @Override
  public PriorityRange priorities() {
    return new PriorityRange(0, 0);
  }

  @Override
  public long reservePersistingCache(long bytes) {
    return 0;
  }

  @Override
  public BackendPool createPool() {
    return new CpuPool();
  }

  @Override
  public PinnedMemory allocatePinned(long bytes) {

    if (bytes > MAX_PINNED_BYTES) {
      throw CpuPool.outOfMemory(
          bytes + " bytes were asked for, and at most " + MAX_PINNED_BYTES + " can be pinned",
          null);
    }
    try {
      return new ChunkedMemory.Direct(bytes);
    } catch (OutOfMemoryError e) {
      // The JVM's message says how much is taken, and its limit.
      throw CpuPool.outOfMemory(
          bytes + " bytes were asked for (" + e.getMessage() + "). Raise -XX:MaxDirectMemorySize",
          e);
    }
  }

  @Override
  public Memory wrap(long address, long bytes, @Nullable Runnable release) {
    throw gpuOnly("Wrapping an address");
  }

  @Override
  public boolean runsOnHeap() {
    return true;
  }

  @Override
  public BackendStream createStream(StreamFlag flag, int priority) {
    return flag == StreamFlag.DEFAULT
        ? new CpuStream(legacyOrder.join(), legacyOrder, faultLog)
        : new CpuStream(new SerialExecutor(), null, faultLog);
  }

  @Override
  public BackendStream legacyStream() {
    return new CpuStream(legacyOrder.legacy, legacyOrder, faultLog);
  }

  @Override
  public Signal createTrigger(boolean blocking) {
    return new CpuSignal();
  }

  @Override
  public LoadedKernel load(KernelCode code) {
    if (code.descriptor().traits().contains(KernelDescriptor.Trait.FOREIGN)) {
      throw new UnsupportedOperationException(
          "Kernel "
              + code.descriptor().name()
              + " is written in CUDA C, which the CPU device cannot run. Launch it on a GPU.");
    }
    if (properties.architecture() != 0) {
      code.requireRunnableOn(properties.architecture());
    }
    return new JavaMethod(inspector, new FormChoice(code));
  }

  @Override
  public BackendModule loadPtx(String ptx) {
    throw gpuOnly("Loading PTX");
  }

  @Override
  public BackendModule compile(String source, List<String> options) {
    throw gpuOnly("Loading CUDA C");
  }

  record JavaMethod(@Nullable Inspector inspector, FormChoice formChoice) implements LoadedKernel {
    @Override
    public int maxBlockThreads() {
      return Integer.MAX_VALUE;
    }

    @Override
    public int maxResidentBlocks(int blockThreads, int dynamicSharedBytes) {
      return Grid.MAX_WAITING_THREADS / blockThreads;
    }

    @Override
    public int staticSharedBytes() {
      return 0;
    }

    @Override
    public long handle() {
      throw gpuOnly("A kernel's handle");
    }

    @Override
    public int registers() {
      throw gpuOnly("A kernel's register count");
    }

    @Override
    public int occupancy(int blockThreads, int dynamicSharedBytes) {
      throw gpuOnly("A kernel's occupancy");
    }
  }
}
