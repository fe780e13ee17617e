package dev.cudakernel.runtime;

import dev.cudakernel.runtime.internal.memory.ArrayMemory;
import dev.cudakernel.runtime.internal.memory.ElementType;
import dev.cudakernel.runtime.internal.memory.PinnedMemory;
import dev.cudakernel.runtime.internal.memory.Region;
import dev.cudakernel.runtime.internal.memory.RowsMemory;
import dev.cudakernel.runtime.internal.order.View;
import java.nio.ByteBuffer;

/**
 * A slice in host memory: an array on the heap, pinned memory, or a buffer, a file or native
 * memory. What is said of slices on the heap holds for all but the pinned ones.
 *
 * @param <A> the array type, such as {@code float[]}
 */
public final class HostSlice<A> extends Slice<A> {
  HostSlice(View<A> view, boolean owner) {
    super(view, owner);
  }

  /** Whether it came from {@link Device#allocatePinned}. */
  public boolean isPinned() {
    return !view.isOnHeap();
  }

  /**
   * The array behind a heap slice. A view's elements start at {@link #arrayOffset}.
   *
   * @throws IllegalStateException if the slice is no Java array, is reinterpreted or reshaped, or
   *     is only a part of an array of arrays
   */
  public A array() {
    view.requireOpen();
    view.requireSound();
    if (view.region().memory() instanceof RowsMemory<?> rows
        && view.region().wholeArray() != null) {
      return view.type().arrayType().cast(rows.array());
    }
    if (view.region().memory() instanceof ArrayMemory<?> memory
        && view.isOnHeap()
        && memory.type() == view.type()) {
      return view.type().arrayType().cast(memory.array());
    }
    throw new IllegalStateException(
        this + " has no array of its own. Use toArray(), or buffer() if it is pinned.");
  }

  /** The index in {@link #array} of this slice's first element. */
  public int arrayOffset() {
    return Math.toIntExact(view.region().offset() / view.type().size());
  }

  /**
   * The bytes of a pinned slice, in native order, once all work that uses them is done. The buffer
   * keeps the memory alive, even past {@link #close}. Later work is not ordered with accesses
   * through it: call this method again after enqueuing any. In a host function or a callback it
   * waits for nothing, and cannot tell whether the work before a host function has faulted.
   *
   * @throws IllegalStateException if the slice is on the heap, or is over 2 GiB
   */
  public ByteBuffer buffer() {
    view.requireOpen();
    Region region = view.flat().region();
    if (!(region.memory() instanceof PinnedMemory memory)) {
      throw new IllegalStateException(this + " has no buffer. Use array().");
    }
    if (region.bytes() > Integer.MAX_VALUE) {
      throw new IllegalStateException(
          this + " is too large for one buffer. Take the buffers of its views.");
    }
    view.hold();
    try {
      view.awaitHostAccess();
      return memory.buffer(region.offset(), (int) region.bytes());
    } finally {
      view.allocation().releaseHold();
    }
  }

  @Override
  public HostSlice<A> slice(long from, long to) {
    return new HostSlice<>(view.slice(from, to), false);
  }

  @Override
  public <B> HostSlice<B> reinterpret(Class<B> arrayType) {
    return new HostSlice<>(view.reinterpret(ElementType.of(arrayType)), false);
  }

  @Override
  public HostSlice<A> slice(int axis, long from, long to) {
    return (HostSlice<A>) super.slice(axis, from, to);
  }

  @Override
  public <B> HostSlice<B> reshape(Class<B> arrayType, long... shape) {
    return (HostSlice<B>) super.reshape(arrayType, shape);
  }

  @Override
  public <B> HostSlice<B> flatten(Class<B> arrayType) {
    return (HostSlice<B>) super.flatten(arrayType);
  }

  @Override
  <B> HostSlice<B> with(View<B> part) {
    return new HostSlice<>(part, false);
  }
}
