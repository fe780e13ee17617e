package dev.cudakernel.algorithms;

import dev.cudakernel.runtime.CudaStream;
import dev.cudakernel.runtime.DeviceSlice;
import dev.cudakernel.runtime.Slice;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;

/**
 * The temporary slices of one call, which come from the device's pool and go back in stream order.
 */
final class Scratch implements AutoCloseable {
  final CudaStream stream;
  private final List<DeviceSlice<?>> taken = new ArrayList<>();

  Scratch(CudaStream stream) {
    this.stream = stream;
  }

  <A> Slice<A> take(Class<A> type, long length) {
    return keep(stream.device().memoryPool().allocateUninitializedAsync(type, length, stream));
  }

  /** An array of arrays. */
  <A> Slice<A> take(Class<A> type, long... shape) {
    return take(Batches.rowTypeOf(type), LongStream.of(shape).reduce(1, Math::multiplyExact))
        .reshape(type, shape);
  }

  <A> Slice<A> zeros(Class<A> type, long length) {
    return keep(stream.device().allocateAsync(type, length, stream));
  }

  /** For a parameter that a launch does not use. */
  <A> Slice<A> empty(Class<A> type) {
    return take(type, 0);
  }

  /** One int. */
  Slice<int[]> filled(int value) {
    Slice<int[]> slice = take(int[].class, 1);
    slice.fillAsync(value, stream);
    return slice;
  }

  Slice<int[]> copyOf(Slice<int[]> original) {
    Slice<int[]> copy = take(int[].class, original.length());
    copy.copyFromAsync(original, stream);
    return copy;
  }

  private <A> Slice<A> keep(DeviceSlice<A> slice) {
    taken.add(slice);
    return slice;
  }

  @Override
  public void close() {
    taken.forEach(slice -> slice.closeAsync(stream));
  }
}
