package dev.cudakernel.runtime;

import static java.util.Objects.requireNonNull;

import dev.cudakernel.runtime.internal.Lazy;
import dev.cudakernel.runtime.internal.PerThread;
import dev.cudakernel.runtime.internal.api.Devices;
import dev.cudakernel.runtime.internal.api.RawModule;
import dev.cudakernel.runtime.internal.memory.ElementType;
import dev.cudakernel.runtime.internal.order.DeviceContext;
import dev.cudakernel.runtime.internal.order.DevicePool;
import dev.cudakernel.runtime.internal.order.Event;
import dev.cudakernel.runtime.internal.order.Transfers;
import dev.cudakernel.runtime.internal.order.View;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * A GPU, or the CPU standing in for one. A device lives as long as the process; a GPU uses its
 * primary context, which it shares with other CUDA libraries.
 */
public final class Device {
  private static final Map<DeviceContext, Device> DEVICES = new ConcurrentHashMap<>();

  static {
    PublicBridge.install();
  }

  private final DeviceContext context;
  private final Lazy<CudaStream> defaultStream;
  private final Lazy<CudaStream> legacyStream;

  private final PerThread<CudaStream> perThreadStream;

  private final Lazy<MemoryPool> memoryPool;

  private Device(DeviceContext context) {
    this.context = context;
    this.defaultStream = new Lazy<>(() -> CudaStream.permanent(context.defaultQueue()));
    this.legacyStream = new Lazy<>(() -> CudaStream.permanent(context.createLegacyQueue()));
    this.perThreadStream =
        new PerThread<>(() -> CudaStream.collectable(context.createThreadQueue(), false));
    this.memoryPool = new Lazy<>(() -> new MemoryPool(context.defaultPool()));
  }

  static Device of(DeviceContext context) {
    return DEVICES.computeIfAbsent(context, Device::new);
  }

  /**
   * The device that the system property {@code cudakernel.device} names: {@code cuda}, {@code
   * cuda:N}, {@code cpu} or {@code cpu-check}. The last two take {@linkplain #withLimitsOf limits},
   * as in {@code cpu:sm_86}. Without the property it is the first GPU, or the CPU on a machine with
   * no NVIDIA driver or card. A GPU that fails is an error, never a reason to use the CPU.
   */
  public static Device getDefault() {
    return of(Devices.byDefault());
  }

  /** The device that runs a kernel's own Java method on the JVM. */
  public static Device cpu() {
    return of(Devices.cpu());
  }

  /**
   * A CPU device that also finds races, reads of unwritten shared memory, and barriers that threads
   * do not reach together. Each is a {@link KernelFaultException}.
   *
   * @throws IllegalStateException if kernel-testing is not on the class path
   */
  public static Device checkingCpu() {
    return of(Devices.checkingCpu());
  }

  /**
   * The GPU with this ordinal.
   *
   * @throws CudaException if there is no driver, or it fails
   * @throws IllegalArgumentException if the driver has no such GPU
   */
  public static Device cuda(int ordinal) {
    return of(Devices.cuda(ordinal));
  }

  /**
   * The GPU that a scheduler such as Spark's has assigned. With {@code cudakernel.device=cpu} it is
   * the CPU device, so that a job can be tested unchanged.
   *
   * @param address a UUID such as {@code GPU-8932f937-…} or {@code MIG-…}, or a GPU's number in
   *     nvidia-smi, which may differ from its ordinal. Where {@code CUDA_VISIBLE_DEVICES} is set, a
   *     number must be one of its entries.
   * @throws CudaException if there is no driver, or it fails
   * @throws IllegalArgumentException if this process sees no such GPU
   */
  public static Device assigned(String address) {
    return of(Devices.assigned(address));
  }

  /**
   * Every GPU, in the order of their ordinals, and then the CPU device. Listing them and reading
   * their properties takes none of their memory.
   *
   * @throws CudaException if there is a driver, and it fails
   */
  public static List<Device> all() {
    return Devices.all().stream().map(Device::of).toList();
  }

  /**
   * A CPU device like this one, that refuses what a GPU of an architecture would: too much shared
   * memory, clusters, and kernels that need another architecture. It is a device of its own, and
   * its properties give that architecture.
   *
   * @param architecture 86 for compute capability 8.6
   * @throws IllegalArgumentException if the architecture is unknown
   * @throws UnsupportedOperationException on a GPU
   */
  public Device withLimitsOf(int architecture) {
    return of(Devices.withLimitsOf(context, architecture));
  }

  /** The product name, such as {@code NVIDIA H100 80GB HBM3}. */
  public String name() {
    return properties().name();
  }

  /** Whether this is a GPU rather than the CPU device. */
  public boolean isGpu() {
    return context.backend().isGpu();
  }

  /** What it has and allows. */
  public DeviceProperties properties() {
    return context.backend().properties();
  }

  /**
   * Any {@code CUdevice_attribute}, by its number in cuda.h.
   *
   * @throws UnsupportedOperationException on the CPU device
   */
  public int attribute(int attribute) {
    return context.attribute(attribute);
  }

  /**
   * The bytes that no process has taken. What pools keep counts as taken. On the CPU device, the
   * heap's free bytes.
   */
  public long freeMemory() {
    context.freeFinished();
    return context.backend().freeMemory();
  }

  /** The priorities that its streams and launches can have. On the CPU device, only 0. */
  public PriorityRange priorityRange() {
    return context.usable().priorities();
  }

  /**
   * Sets part of the L2 cache aside for the persisting lines of {@link
   * LaunchAttribute.AccessPolicyWindow}s.
   *
   * @return the bytes that were granted, which the device rounds and limits
   */
  public long reservePersistingCache(long bytes) {
    if (bytes < 0) {
      throw new IllegalArgumentException(
          bytes + " bytes of cache cannot be reserved. Pass 0 or more.");
    }
    return context.usable().reservePersistingCache(bytes);
  }

  /**
   * The stream of launches and events that name none. It is non-blocking, and closing it does
   * nothing.
   */
  public CudaStream defaultStream() {
    return defaultStream.get();
  }

  /**
   * CUDA's legacy default stream, which other libraries use unless they are given one. Closing it
   * does nothing.
   */
  public CudaStream legacyStream() {
    return legacyStream.get();
  }

  /**
   * The calling Java thread's own stream, with {@link StreamFlag#DEFAULT}. It takes up a driver's
   * stream only while it is in use, so a thread for each request is cheap. Closing it does nothing.
   */
  public CudaStream perThreadStream() {
    return perThreadStream.get();
  }

  /** A new non-blocking stream, which waits for no other unless they use the same elements. */
  public CudaStream createStream() {
    return createStream(StreamFlag.NON_BLOCKING);
  }

  /** A new stream with the default priority. */
  public CudaStream createStream(StreamFlag flag) {
    return createStream(flag, 0);
  }

  /**
   * A new stream.
   *
   * @param priority lower is more urgent; it is clamped to the {@link #priorityRange}
   */
  public CudaStream createStream(StreamFlag flag, int priority) {
    return CudaStream.collectable(
        context.createQueue(requireNonNull(flag, "flag"), priority), true);
  }

  /** A new event that takes timestamps, not yet recorded. */
  public CudaEvent createEvent() {
    return createEvent(new EventFlag[0]);
  }

  /** A new event, not yet recorded. */
  public CudaEvent createEvent(EventFlag... flags) {
    return new CudaEvent(new Event(context, Set.copyOf(List.of(flags))));
  }

  /**
   * The pool that this device's own methods allocate from. Its release threshold starts at 64 MiB.
   */
  public MemoryPool memoryPool() {
    return memoryPool.get();
  }

  /** A new pool, whose release threshold starts at 0. */
  public MemoryPool createMemoryPool() {
    return new MemoryPool(new DevicePool(context));
  }

  /** A slice of zeros, such as {@code allocate(float[].class, 1024)}. */
  public <A> DeviceSlice<A> allocate(Class<A> arrayType, long length) {
    return memoryPool().allocate(arrayType, length);
  }

  /** An array of arrays of zeros, such as {@code allocate(float[][].class, rows, columns)}. */
  public <A> DeviceSlice<A> allocate(Class<A> arrayType, long... shape) {
    return memoryPool().allocate(arrayType, shape);
  }

  /** A slice whose contents are unspecified until they are written. */
  public <A> DeviceSlice<A> allocateUninitialized(Class<A> arrayType, long length) {
    return memoryPool().allocateUninitialized(arrayType, length);
  }

  /** A slice of zeros, allocated in stream order. See {@link MemoryPool#allocateAsync}. */
  public <A> DeviceSlice<A> allocateAsync(Class<A> arrayType, long length, CudaStream stream) {
    return memoryPool().allocateAsync(arrayType, length, stream);
  }

  /** A slice of zeros in page-locked host memory, which this device can use asynchronously. */
  public <A> HostSlice<A> allocatePinned(Class<A> arrayType, long length) {
    HostSlice<A> slice =
        new HostSlice<>(context.allocatePinned(ElementType.of(arrayType), length), true);
    return Slice.initialized(slice, s -> Transfers.zero(s.view));
  }

  /** A slice that holds a copy of the array. */
  public DeviceSlice<boolean[]> copyOf(boolean[] array) {
    return upload(array);
  }

  /** A slice that holds a copy of the array. */
  public DeviceSlice<byte[]> copyOf(byte[] array) {
    return upload(array);
  }

  /** A slice that holds a copy of the array. */
  public DeviceSlice<short[]> copyOf(short[] array) {
    return upload(array);
  }

  /** A slice that holds a copy of the array. */
  public DeviceSlice<char[]> copyOf(char[] array) {
    return upload(array);
  }

  /** A slice that holds a copy of the array. */
  public DeviceSlice<int[]> copyOf(int[] array) {
    return upload(array);
  }

  /** A slice that holds a copy of the array. */
  public DeviceSlice<long[]> copyOf(long[] array) {
    return upload(array);
  }

  /** A slice that holds a copy of the array. */
  public DeviceSlice<float[]> copyOf(float[] array) {
    return upload(array);
  }

  /** A slice that holds a copy of the array. */
  public DeviceSlice<double[]> copyOf(double[] array) {
    return upload(array);
  }

  /** A slice that holds a copy of the array, which has no nulls. */
  public <R extends Record> DeviceSlice<R[]> copyOf(R[] array) {
    return upload(array);
  }

  /** A slice that holds a copy of the array, which has no nulls. */
  public <E extends Enum<E>> DeviceSlice<E[]> copyOf(E[] array) {
    return upload(array);
  }

  /**
   * A slice that holds the fields of some objects. Their class needs a constructor without
   * parameters.
   */
  public <T> DeviceSlice<T[]> copyOfObjects(T[] objects) {
    return upload(objects);
  }

  /** A slice that holds a copy of the rows. See {@link #copyOf(Object[][])}. */
  public DeviceSlice<boolean[][]> copyOf(boolean[][] rows) {
    return upload(rows);
  }

  /** A slice that holds a copy of the rows. See {@link #copyOf(Object[][])}. */
  public DeviceSlice<byte[][]> copyOf(byte[][] rows) {
    return upload(rows);
  }

  /** A slice that holds a copy of the rows. See {@link #copyOf(Object[][])}. */
  public DeviceSlice<short[][]> copyOf(short[][] rows) {
    return upload(rows);
  }

  /** A slice that holds a copy of the rows. See {@link #copyOf(Object[][])}. */
  public DeviceSlice<char[][]> copyOf(char[][] rows) {
    return upload(rows);
  }

  /** A slice that holds a copy of the rows. See {@link #copyOf(Object[][])}. */
  public DeviceSlice<int[][]> copyOf(int[][] rows) {
    return upload(rows);
  }

  /** A slice that holds a copy of the rows. See {@link #copyOf(Object[][])}. */
  public DeviceSlice<long[][]> copyOf(long[][] rows) {
    return upload(rows);
  }

  /** A slice that holds a copy of the rows. See {@link #copyOf(Object[][])}. */
  public DeviceSlice<float[][]> copyOf(float[][] rows) {
    return upload(rows);
  }

  /** A slice that holds a copy of the rows. See {@link #copyOf(Object[][])}. */
  public DeviceSlice<double[][]> copyOf(double[][] rows) {
    return upload(rows);
  }

  /**
   * A slice that holds a copy of an array with two to four dimensions.
   *
   * @throws IllegalArgumentException if a row is null, or has another length than the first
   */
  public <T> DeviceSlice<T[][]> copyOf(T[][] rows) {
    return upload(rows);
  }

  private <A> DeviceSlice<A> upload(A array) {
    View<A> source = View.ofArray(array);
    return Slice.initialized(
        memoryPool().allocateShaped(source.type(), source.shape()),
        s -> Transfers.copy(source, s.view));
  }

  /**
   * A slice over memory of this GPU that another library owns, and must not free while the slice is
   * open. Closing the slice waits for the work that uses it, and graphs that use it can no longer
   * be launched.
   *
   * @throws IllegalArgumentException unless the elements are aligned, and lie within one allocation
   *     on this GPU
   * @throws UnsupportedOperationException on the CPU device
   */
  public <A> DeviceSlice<A> wrap(Class<A> arrayType, long address, long length) {
    return new DeviceSlice<>(context.wrap(ElementType.of(arrayType), address, length, null), true);
  }

  /**
   * Like {@link #wrap(Class, long, long)}, but the slice takes the memory over, and is closed as
   * any other is.
   *
   * @param release runs once, on a background thread, when the slice is closed or unreachable and
   *     no work or graph needs it; not if this call throws
   */
  public <A> DeviceSlice<A> wrap(Class<A> arrayType, long address, long length, Runnable release) {
    return new DeviceSlice<>(
        context.wrap(
            ElementType.of(arrayType), address, length, requireNonNull(release, "release")),
        true);
  }

  /**
   * Loads PTX.
   *
   * @throws IllegalArgumentException with the driver's log, if it rejects the text
   * @throws UnsupportedOperationException on the CPU device
   */
  public CudaModule loadPtx(String ptx) {
    return new CudaModule(
        new RawModule(context, context.usable().loadPtx(requireNonNull(ptx, "ptx"))));
  }

  /**
   * Compiles CUDA C for this GPU with this machine's NVRTC, and loads it.
   *
   * @param options NVRTC's, such as {@code -DTILE=16}
   * @throws IllegalArgumentException with NVRTC's log, if it rejects the source or an option
   * @throws IllegalStateException if there is no NVRTC
   * @throws UnsupportedOperationException on the CPU device
   */
  public CudaModule loadCuda(String source, String... options) {
    return new CudaModule(
        new RawModule(
            context, context.usable().compile(requireNonNull(source, "source"), List.of(options))));
  }

  DeviceContext context() {
    return context;
  }

  @Override
  public String toString() {
    return context.toString();
  }
}
