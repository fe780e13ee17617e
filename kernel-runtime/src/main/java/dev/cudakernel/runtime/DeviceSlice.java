package dev.cudakernel.runtime;

import static java.util.Objects.requireNonNull;

import dev.cudakernel.runtime.internal.memory.ElementType;
import dev.cudakernel.runtime.internal.order.DevicePool;
import dev.cudakernel.runtime.internal.order.View;

/**
 * A slice in a device's own memory.
 *
 * @param <A> the array type, such as {@code float[]}
 */
public final class DeviceSlice<A> extends Slice<A> {
  DeviceSlice(View<A> view, boolean owner) {
    super(view, owner);
  }

  /** The device that holds it. */
  public Device device() {
    return Device.of(requireNonNull(view.device()));
  }

  /**
   * Like {@link #close}, but frees the memory in stream order, after all work that uses it. A later
   * {@link Device#allocateAsync} on that stream can reuse it at once.
   */
  public void closeAsync(CudaStream stream) {
    if (owner) {
      stream.use(queue -> DevicePool.freeOn(queue, view));
    }
  }

  @Override
  public DeviceSlice<A> slice(long from, long to) {
    return new DeviceSlice<>(view.slice(from, to), false);
  }

  @Override
  public <B> DeviceSlice<B> reinterpret(Class<B> arrayType) {
    return new DeviceSlice<>(view.reinterpret(ElementType.of(arrayType)), false);
  }

  @Override
  public DeviceSlice<A> slice(int axis, long from, long to) {
    return (DeviceSlice<A>) super.slice(axis, from, to);
  }

  @Override
  public <B> DeviceSlice<B> reshape(Class<B> arrayType, long... shape) {
    return (DeviceSlice<B>) super.reshape(arrayType, shape);
  }

  @Override
  public <B> DeviceSlice<B> flatten(Class<B> arrayType) {
    return (DeviceSlice<B>) super.flatten(arrayType);
  }

  @Override
  <B> DeviceSlice<B> with(View<B> part) {
    return new DeviceSlice<>(part, false);
  }
}
