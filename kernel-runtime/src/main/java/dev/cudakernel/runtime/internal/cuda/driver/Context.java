package dev.cudakernel.runtime.internal.cuda.driver;

import static dev.cudakernel.runtime.internal.cuda.driver.Cuda.CUDA_ERROR_INVALID_VALUE;
import static dev.cudakernel.runtime.internal.cuda.driver.Cuda.CUDA_ERROR_NOT_READY;
import static dev.cudakernel.runtime.internal.cuda.driver.Cuda.CUDA_SUCCESS;
import static dev.cudakernel.runtime.internal.cuda.driver.Cuda.CU_STREAM_DEFAULT;
import static dev.cudakernel.runtime.internal.cuda.driver.Cuda.CU_STREAM_NON_BLOCKING;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.cudakernel.runtime.CudaException;
import dev.cudakernel.runtime.StreamFlag;
import dev.cudakernel.runtime.internal.Background;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A GPU's primary context. A driver call is made on {@link #current}, from whatever thread, and its
 * status goes to {@link #check}.
 */
public final class Context {
  private static final int MAX_SUSPECTS = 5;

  /** What a {@code CUDA_MEMCPY3D} has for its source, and then for its target. */
  private static final int COPY_SIDE_BYTES = 88;

  /** What can tell which kernels may have lost the context. */
  public interface KernelsInFlight {
    /** Any thread may ask, and gets a rough answer. */
    Stream<String> kernelsInFlight();
  }

  public final int ordinal;

  /** For the few calls that do not need the context to be current. */
  public final Driver driver = DriverLoader.driver();

  public final Set<KernelsInFlight> streams = ConcurrentHashMap.newKeySet();

  private final int device;
  private final long handle;
  private final AtomicReference<@Nullable CudaException> loss = new AtomicReference<>();
  private final Executor releases = Background.newSerialExecutor();

  public Context(int ordinal, int device) {
    this.ordinal = ordinal;
    this.device = device;
    long[] context = new long[1];
    Status.check("cuDevicePrimaryCtxRetain", driver.cuDevicePrimaryCtxRetain(context, device));
    this.handle = context[0];
  }

  /**
   * Makes this context current, and gives the driver for one call. That is done each time, because
   * another library, or another virtual thread, may have changed the thread's context.
   */
  public Driver current() {
    int code = driver.cuCtxSetCurrent(handle);
    if (Status.isSticky(code)) {
      // The call that follows fails too, and its check decides whether that matters.
      var unused = recordLoss("cuCtxSetCurrent", code);
    } else {
      Status.check("cuCtxSetCurrent", code);
    }
    return driver;
  }

  /** For another library's calls on this thread. */
  public void makeCurrent() {
    check("cuCtxSetCurrent", driver.cuCtxSetCurrent(handle));
  }

  /** For the status of a query: whether the work is done. */
  public boolean isReady(String name, int code) {
    if (code == CUDA_ERROR_NOT_READY) {
      return false;
    }
    check(name, code);
    return true;
  }

  public void check(String name, int code) {
    if (code == CUDA_SUCCESS) {
      return;
    }
    if (Status.isSticky(code) && recordLoss(name, code)) {
      throw requireNonNull(loss.get());
    }
    requireAlive();
    Status.check(name, code);
  }

  /** False if an earlier error has lost the context already. */
  private boolean recordLoss(String name, int code) {
    return loss.get() == null
        && loss.compareAndSet(null, Status.failure(name, code, suspects() + Status.remedy(code)));
  }

  private String suspects() {
    List<String> kernels =
        streams.stream().flatMap(KernelsInFlight::kernelsInFlight).distinct().toList();
    return kernels.isEmpty()
        ? ""
        : "In flight: "
            + kernels.stream().limit(MAX_SUSPECTS).collect(joining(", "))
            + (kernels.size() > MAX_SUSPECTS ? " and others. " : ". ");
  }

  public void requireAlive() {
    CudaException first = loss.get();
    if (first != null) {
      throw new CudaException(
          first.call(),
          first.code(),
          "cuda:" + ordinal + " is lost since an earlier error: " + first.getMessage(),
          first);
    }
  }

  /** For releasing a resource, which is pointless but harmless once the context is lost. */
  public void release(String name, int code) {
    if (!Status.isSticky(code) && loss.get() == null) {
      Status.check(name, code);
    }
  }

  /** For a release in which the driver waits for every stream. One thread does all of those. */
  public void releaseInBackground(String name, ToIntFunction<Driver> call) {
    releases.execute(() -> release(name, call.applyAsInt(current())));
  }

  public int attribute(int attribute) {
    return Gpus.attribute(device, attribute);
  }

  /** A {@code CUpointer_attribute}, or zero if the driver does not know the address. */
  public long pointerAttribute(long address, int attribute) {
    long[] value = new long[1];
    int code = current().cuPointerGetAttribute(value, attribute, address);
    if (code != CUDA_ERROR_INVALID_VALUE) {
      check("cuPointerGetAttribute", code);
    }
    return value[0];
  }

  public long createStream(StreamFlag flag, int priority) {
    long[] stream = new long[1];
    int flags = flag == StreamFlag.DEFAULT ? CU_STREAM_DEFAULT : CU_STREAM_NON_BLOCKING;
    check(
        "cuStreamCreateWithPriority",
        current().cuStreamCreateWithPriority(stream, flags, priority));
    return stream[0];
  }

  public void synchronize(long stream) {
    check("cuStreamSynchronize", current().cuStreamSynchronize(stream));
  }

  /** With unified addressing, the driver knows from the addresses where each side is. */
  public void copy(long from, long to, long bytes, long stream) {
    check("cuMemcpyAsync", current().cuMemcpyAsync(to, from, bytes, stream));
  }

  /**
   * Copies rows that lie evenly apart, as one plane of a {@code CUDA_MEMCPY3D}. The driver's call
   * for two dimensions may refuse a pitch that it did not choose itself.
   */
  public void copyRows(
      long from, long fromPitch, long to, long toPitch, long width, long rows, long stream) {
    ByteBuffer copy =
        ByteBuffer.allocate(2 * COPY_SIDE_BYTES + 3 * Long.BYTES).order(ByteOrder.nativeOrder());
    putSide(copy, 0, from, fromPitch, rows);
    putSide(copy, COPY_SIDE_BYTES, to, toPitch, rows);
    copy.position(2 * COPY_SIDE_BYTES).putLong(width).putLong(rows).putLong(1);
    check("cuMemcpy3DAsync", current().cuMemcpy3DAsync(copy.array(), stream));
  }

  private static void putSide(ByteBuffer copy, int at, long address, long pitch, long rows) {
    copy.putInt(at + 32, Cuda.CU_MEMORYTYPE_UNIFIED)
        .putLong(at + 48, address)
        .putLong(at + 72, pitch)
        .putLong(at + 80, rows);
  }

  public long freeMemory() {
    long[] free = new long[1];
    check("cuMemGetInfo", current().cuMemGetInfo(free, new long[1]));
    return free[0];
  }
}
