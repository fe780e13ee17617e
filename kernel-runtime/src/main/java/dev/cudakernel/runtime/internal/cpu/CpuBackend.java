package dev.cudakernel.runtime.internal.cpu;

import dev.cudakernel.internal.KernelDescriptor;
import dev.cudakernel.runtime.CudaException;
import dev.cudakernel.runtime.internal.backend.Backend;
import dev.cudakernel.runtime.internal.backend.BackendStream;
import dev.cudakernel.runtime.internal.backend.KernelCode;
import dev.cudakernel.runtime.internal.backend.LoadedKernel;
import dev.cudakernel.runtime.internal.memory.ArrayMemory;
import dev.cudakernel.runtime.internal.memory.ElementType;
import dev.cudakernel.runtime.internal.memory.Memory;
import dev.cudakernel.runtime.internal.memory.PinnedMemory;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** The CPU device. Its memory is Java arrays, so that a whole slice passes without a copy. */
public final class CpuBackend implements Backend {
  static final int PROCESSORS = Runtime.getRuntime().availableProcessors();

  /** What the largest GPUs allow. */
  private static final int MAX_SHARED_BYTES = 227 * 1024;

  @Override
  public String id() {
    return "cpu";
  }

  @Override
  public String name() {
    return "JVM on " + PROCESSORS + (PROCESSORS == 1 ? " core" : " cores");
  }

  @Override
  public boolean isGpu() {
    return false;
  }

  @Override
  public int maxSharedBytes() {
    return MAX_SHARED_BYTES;
  }

  @Override
  public Memory allocate(ElementType<?> type, long length) {
    try {
      // Records are kept as bytes, so that they and their reinterpreted views behave as on a GPU.
      return type.holdsObjects()
          ? ArrayMemory.allocate(
              ElementType.of(long[].class), (length * type.size() + Long.BYTES - 1) / Long.BYTES)
          : ArrayMemory.allocate(type, length);
    } catch (OutOfMemoryError e) {
      throw outOfMemory(length * type.size(), "-Xmx", e);
    }
  }

  @Override
  public PinnedMemory allocatePinned(long bytes) {
    if (bytes > ElementType.MAX_ARRAY_LENGTH) {
      throw new IllegalArgumentException(
          "The CPU device cannot pin " + bytes + " bytes in one slice. Use slices of under 2 GiB.");
    }
    try {
      return new DirectMemory(ByteBuffer.allocateDirect((int) bytes));
    } catch (OutOfMemoryError e) {
      throw outOfMemory(bytes, "-XX:MaxDirectMemorySize", e);
    }
  }

  private static CudaException outOfMemory(long bytes, String option, Throwable cause) {
    return new CudaException(
        "allocate",
        OUT_OF_MEMORY,
        "The CPU device is out of memory: "
            + bytes
            + " bytes were asked for. Raise "
            + option
            + ", or work in smaller parts.",
        cause);
  }

  @Override
  public boolean runsOnHeap() {
    return true;
  }

  @Override
  public BackendStream createStream() {
    return new CpuStream();
  }

  @Override
  public LoadedKernel load(KernelCode code) {
    if (code.descriptor().traits().contains(KernelDescriptor.Trait.FOREIGN)) {
      throw new UnsupportedOperationException(
          "Kernel "
              + code.descriptor().name()
              + " is written in CUDA C, which the CPU device cannot run. Launch it on a GPU.");
    }
    return new JavaMethod();
  }

  private static final class DirectMemory implements PinnedMemory {
    private ByteBuffer whole;

    DirectMemory(ByteBuffer whole) {
      this.whole = whole;
    }

    @Override
    public ByteBuffer buffer(long offset, int bytes) {
      return whole.slice((int) offset, bytes).order(ByteOrder.nativeOrder());
    }

    @Override
    public void free() {
      whole = ByteBuffer.allocate(0);
    }
  }

  private static final class JavaMethod implements LoadedKernel {
    @Override
    public int maxBlockThreads() {
      return Integer.MAX_VALUE;
    }

    @Override
    public int maxResidentBlocks(int blockThreads, int dynamicSharedBytes) {
      return Grid.MAX_WAITING_THREADS / blockThreads;
    }

    @Override
    public long handle() {
      throw gpuOnly("handle");
    }

    @Override
    public int registers() {
      throw gpuOnly("register count");
    }

    @Override
    public int occupancy(int blockThreads, int dynamicSharedBytes) {
      throw gpuOnly("occupancy");
    }

    private static UnsupportedOperationException gpuOnly(String what) {
      return new UnsupportedOperationException(
          "A kernel has no " + what + " on the CPU device. Ask a device whose isGpu() is true.");
    }
  }
}
