package dev.cudakernel.runtime;

import dev.cudakernel.runtime.internal.launch.Devices;
import dev.cudakernel.runtime.internal.memory.ElementType;
import dev.cudakernel.runtime.internal.order.DeviceContext;
import dev.cudakernel.runtime.internal.order.Transfers;
import dev.cudakernel.runtime.internal.order.View;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/**
 * A GPU, or the CPU standing in for one. A device lives as long as the process; a GPU uses its
 * primary context, which it shares with other CUDA libraries.
 */
public final class Device {
  private static final Map<DeviceContext, Device> DEVICES = new ConcurrentHashMap<>();

  private final DeviceContext context;
  private final CudaStream defaultStream;

  private Device(DeviceContext context) {
    this.context = context;
    this.defaultStream = new CudaStream(context.defaultQueue());
  }

  static Device of(DeviceContext context) {
    return DEVICES.computeIfAbsent(context, Device::new);
  }

  /**
   * The device that the system property {@code cudakernel.device} names: {@code cuda}, {@code
   * cuda:N} or {@code cpu}. Without the property it is the first GPU, or the CPU on a machine with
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
   * The GPU with this ordinal.
   *
   * @throws CudaException if there is no driver, or it fails
   * @throws IllegalArgumentException if the driver has no such GPU
   */
  public static Device cuda(int ordinal) {
    return of(Devices.cuda(ordinal));
  }

  /** The product name, such as {@code NVIDIA H100 80GB HBM3}. */
  public String name() {
    return context.backend().name();
  }

  /** Whether this is a GPU rather than the CPU device. */
  public boolean isGpu() {
    return context.backend().isGpu();
  }

  /** The stream of launches and events that name none. Closing it does nothing. */
  public CudaStream defaultStream() {
    return defaultStream;
  }

  /** A new stream, which waits for no other unless they use the same elements. */
  public CudaStream createStream() {
    return new CudaStream(context.createQueue());
  }

  /** A new event, not yet recorded. */
  public CudaEvent createEvent() {
    return new CudaEvent(context);
  }

  /** A slice of zeros, such as {@code allocate(float[].class, 1024)}. */
  public <A> DeviceSlice<A> allocate(Class<A> arrayType, long length) {
    return initialized(allocateUninitialized(arrayType, length), s -> Transfers.zero(s.view));
  }

  /** A slice whose contents are unspecified until they are written. */
  public <A> DeviceSlice<A> allocateUninitialized(Class<A> arrayType, long length) {
    return new DeviceSlice<>(context.allocate(ElementType.of(arrayType), length), true);
  }

  /** A slice of zeros in page-locked host memory, which this device can use asynchronously. */
  public <A> HostSlice<A> allocatePinned(Class<A> arrayType, long length) {
    HostSlice<A> slice =
        new HostSlice<>(context.allocatePinned(ElementType.of(arrayType), length), true);
    return initialized(slice, s -> Transfers.zero(s.view));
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

  private <A> DeviceSlice<A> upload(A array) {
    View<A> source = View.ofArray(array);
    DeviceSlice<A> slice =
        new DeviceSlice<>(context.allocate(source.type(), source.length()), true);
    return initialized(slice, s -> Transfers.copy(source, s.view));
  }

  private static <S extends Slice<?>> S initialized(S slice, Consumer<S> initializer) {
    try {
      initializer.accept(slice);
      return slice;
    } catch (RuntimeException e) {
      slice.close();
      throw e;
    }
  }

  DeviceContext context() {
    return context;
  }

  @Override
  public String toString() {
    return context.toString();
  }
}
