package dev.cudakernel.runtime;

import dev.cudakernel.runtime.internal.api.LentViews;
import dev.cudakernel.runtime.internal.api.SliceWatch;
import dev.cudakernel.runtime.internal.memory.Axes;
import dev.cudakernel.runtime.internal.memory.ElementType;
import dev.cudakernel.runtime.internal.order.Capture;
import dev.cudakernel.runtime.internal.order.ChannelTransfers;
import dev.cudakernel.runtime.internal.order.Transfers;
import dev.cudakernel.runtime.internal.order.View;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ReadableByteChannel;
import java.nio.channels.WritableByteChannel;
import java.nio.file.Path;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A run of elements that a kernel sees as an array.
 *
 * <p>Conflicting uses of the same elements (a write, and any other use) happen in the order of the
 * calls, on whatever streams. Reading elements that a faulted launch may have written throws {@link
 * KernelFaultException}, until they are overwritten.
 *
 * @param <A> the array type, such as {@code float[]}
 */
public abstract sealed class Slice<A> implements AutoCloseable permits HostSlice, DeviceSlice {
  static {
    PublicBridge.install();
  }

  final View<A> view;
  final boolean owner;

  Slice(View<A> view, boolean owner) {
    this.view = view;
    this.owner = owner;
    if (owner) {
      if (!view.isOnHeap()) {
        view.type().requireConstructible();
      }
      SliceWatch.made(view);
    }
  }

  /** A slice that is the array itself, not a copy. */
  public static HostSlice<boolean[]> onHost(boolean[] array) {
    return new HostSlice<>(View.ofArray(array), true);
  }

  /** A slice that is the array itself, not a copy. */
  public static HostSlice<byte[]> onHost(byte[] array) {
    return new HostSlice<>(View.ofArray(array), true);
  }

  /** A slice that is the array itself, not a copy. */
  public static HostSlice<short[]> onHost(short[] array) {
    return new HostSlice<>(View.ofArray(array), true);
  }

  /** A slice that is the array itself, not a copy. */
  public static HostSlice<char[]> onHost(char[] array) {
    return new HostSlice<>(View.ofArray(array), true);
  }

  /** A slice that is the array itself, not a copy. */
  public static HostSlice<int[]> onHost(int[] array) {
    return new HostSlice<>(View.ofArray(array), true);
  }

  /** A slice that is the array itself, not a copy. */
  public static HostSlice<long[]> onHost(long[] array) {
    return new HostSlice<>(View.ofArray(array), true);
  }

  /** A slice that is the array itself, not a copy. */
  public static HostSlice<float[]> onHost(float[] array) {
    return new HostSlice<>(View.ofArray(array), true);
  }

  /** A slice that is the array itself, not a copy. */
  public static HostSlice<double[]> onHost(double[] array) {
    return new HostSlice<>(View.ofArray(array), true);
  }

  /** A slice that is the array itself, not a copy. */
  public static <R extends Record> HostSlice<R[]> onHost(R[] array) {
    return new HostSlice<>(View.ofArray(array), true);
  }

  /** A slice that is the array itself, not a copy. */
  public static <E extends Enum<E>> HostSlice<E[]> onHost(E[] array) {
    return new HostSlice<>(View.ofArray(array), true);
  }

  /**
   * A slice that is the objects themselves. A kernel and a copy read and set their fields.
   *
   * @throws IllegalArgumentException unless their fields are primitives, enums and records
   */
  public static <T> HostSlice<T[]> onHostObjects(T[] objects) {
    return new HostSlice<>(View.ofArray(objects), true);
  }

  /** A slice that is the rows themselves. See {@link #onHost(Object[][])}. */
  public static HostSlice<boolean[][]> onHost(boolean[][] rows) {
    return new HostSlice<>(View.ofArray(rows), true);
  }

  /** A slice that is the rows themselves. See {@link #onHost(Object[][])}. */
  public static HostSlice<byte[][]> onHost(byte[][] rows) {
    return new HostSlice<>(View.ofArray(rows), true);
  }

  /** A slice that is the rows themselves. See {@link #onHost(Object[][])}. */
  public static HostSlice<short[][]> onHost(short[][] rows) {
    return new HostSlice<>(View.ofArray(rows), true);
  }

  /** A slice that is the rows themselves. See {@link #onHost(Object[][])}. */
  public static HostSlice<char[][]> onHost(char[][] rows) {
    return new HostSlice<>(View.ofArray(rows), true);
  }

  /** A slice that is the rows themselves. See {@link #onHost(Object[][])}. */
  public static HostSlice<int[][]> onHost(int[][] rows) {
    return new HostSlice<>(View.ofArray(rows), true);
  }

  /** A slice that is the rows themselves. See {@link #onHost(Object[][])}. */
  public static HostSlice<long[][]> onHost(long[][] rows) {
    return new HostSlice<>(View.ofArray(rows), true);
  }

  /** A slice that is the rows themselves. See {@link #onHost(Object[][])}. */
  public static HostSlice<float[][]> onHost(float[][] rows) {
    return new HostSlice<>(View.ofArray(rows), true);
  }

  /** A slice that is the rows themselves. See {@link #onHost(Object[][])}. */
  public static HostSlice<double[][]> onHost(double[][] rows) {
    return new HostSlice<>(View.ofArray(rows), true);
  }

  /**
   * A slice that is the rows themselves, of an array with two to four dimensions. A row that is put
   * into the array later is no part of it.
   *
   * @throws IllegalArgumentException if a row is null, or has another length than the first
   */
  public static <T> HostSlice<T[][]> onHost(T[][] rows) {
    return new HostSlice<>(View.ofArray(rows), true);
  }

  /**
   * A slice that is the bytes between a buffer's position and its limit, not a copy. It moves
   * neither, and is read-only if the buffer is.
   *
   * @throws IllegalArgumentException unless they are a whole number of elements, in native order
   */
  public static <A> HostSlice<A> onHost(ByteBuffer buffer, Class<A> arrayType) {
    return new HostSlice<>(LentViews.ofBuffer(buffer, arrayType), true);
  }

  /**
   * A read-only slice of a file's bytes, of any size, as {@link #writeTo} writes them. The file
   * must not shrink while it is mapped, which ends when the slice and its views are collected.
   *
   * @param offset in bytes
   * @param length in elements
   * @throws IllegalArgumentException if the file is too short
   */
  public static <A> HostSlice<A> map(Path path, long offset, Class<A> arrayType, long length)
      throws IOException {
    return new HostSlice<>(LentViews.ofFile(path, offset, arrayType, length), true);
  }

  /**
   * A slice that is native memory, such as that of a {@code MemorySegment} or an Arrow buffer.
   * Nothing can check that the memory exists, and it must not be freed before the slice is closed.
   * Each call that uses the slice has finished with it when it returns.
   *
   * @param length in elements
   * @param owner is kept reachable for as long as the slice is
   */
  public static <A> HostSlice<A> wrapHost(
      Class<A> arrayType, long address, long length, @Nullable Object owner) {
    return new HostSlice<>(LentViews.ofAddress(arrayType, address, length, owner), true);
  }

  /** Closes a new slice if it cannot be given its contents. */
  static <S extends Slice<?>> S initialized(S slice, Consumer<S> initializer) {
    try {
      initializer.accept(slice);
      return slice;
    } catch (RuntimeException e) {
      slice.close();
      throw e;
    }
  }

  /** The number of elements, which may be zero. Those of an array of arrays are its rows. */
  public final long length() {
    return view.length();
  }

  /** The length along each axis, from the outermost on. */
  public final long[] shape() {
    return view.shape();
  }

  /**
   * How many elements lie from one index of an axis to the next, where 0 is the outermost. For the
   * rows of a matrix, BLAS calls this the leading dimension.
   *
   * @throws IndexOutOfBoundsException if it has no such axis
   */
  public final long stride(int axis) {
    Axes axes = view.region().axes();
    Objects.checkIndex(axis, axes == null ? 1 : axes.rank());
    return axes == null ? 1 : axes.stride(axis) / view.region().type().size();
  }

  /** The type of array that it stands for, such as {@code float[].class}. */
  public final Class<A> arrayType() {
    return view.type().arrayType();
  }

  /** The bytes that the elements take up on a device. */
  public final long sizeInBytes() {
    return view.region().bytes();
  }

  /** Whether there are no elements. */
  public final boolean isEmpty() {
    return length() == 0;
  }

  /**
   * Whether it starts at a multiple of so many bytes, up to 16, as a kernel's wide accesses demand.
   * A whole slice does, unless it wraps other memory.
   */
  public final boolean isAligned(int bytes) {
    if (Integer.bitCount(bytes) != 1 || bytes > 16 || bytes < 0) {
      throw new IllegalArgumentException(
          "An alignment cannot be " + bytes + ". Pass 1, 2, 4, 8 or 16.");
    }
    return view.region().start() % bytes == 0;
  }

  /** Whether the two have a byte in common. */
  public final boolean overlaps(Slice<?> other) {
    return view.region().overlaps(other.view.region());
  }

  /** Whether this is a {@link DeviceSlice}. */
  public final boolean isOnDevice() {
    return this instanceof DeviceSlice;
  }

  /** A view of the elements from {@code from} up to, but not including, {@code to}. */
  public abstract Slice<A> slice(long from, long to);

  /**
   * A view of the indices from {@code from} up to {@code to} along one axis, where 0 is the
   * outermost. Along any other, such as a matrix's columns, it has gaps between its rows.
   */
  public Slice<A> slice(int axis, long from, long to) {
    return with(view.slice(axis, from, to));
  }

  /**
   * A view of the same elements in another shape, such as {@code reshape(float[][].class, rows,
   * columns)}.
   *
   * @throws IllegalArgumentException if that has another number of elements, or if this slice has
   *     gaps and the shape does more than put axes of length 1 before its own
   */
  public <B> Slice<B> reshape(Class<B> arrayType, long... shape) {
    return with(view.reshape(ElementType.of(arrayType), shape));
  }

  /**
   * A view of the same elements in one dimension, such as {@code flatten(float[].class)}.
   *
   * @throws IllegalArgumentException if this slice has gaps
   */
  public <B> Slice<B> flatten(Class<B> arrayType) {
    return reshape(arrayType, view.region().length());
  }

  /** A slice of this class for a view of this one's memory. */
  abstract <B> Slice<B> with(View<B> part);

  /**
   * A view of the same bytes as another type.
   *
   * @throws IllegalArgumentException unless they are a whole number of aligned elements of it
   */
  public abstract <B> Slice<B> reinterpret(Class<B> arrayType);

  /** Copies an array of the same length into this slice, and returns when that is done. */
  public final void copyFrom(A source) {
    copy(View.ofArray(source), view);
  }

  /** Copies a slice of the same length into this one, and returns when that is done. */
  public final void copyFrom(Slice<A> source) {
    copy(source.view, view);
  }

  /** Copies this slice into an array of the same length, and returns when that is done. */
  public final void copyTo(A target) {
    copy(view, View.ofArray(target));
  }

  /** Copies this slice into one of the same length, and returns when that is done. */
  public final void copyTo(Slice<A> target) {
    copy(view, target.view);
  }

  private static <A> void copy(View<A> from, View<A> to) {
    Capture.refuse("A blocking copy");
    Transfers.copy(from, to);
  }

  /** Enqueues a copy into this slice. If either slice is on the heap, it waits for the copy. */
  public final void copyFromAsync(Slice<A> source, CudaStream stream) {
    stream.use(queue -> Transfers.copyOn(queue, source.view, view));
  }

  /** Enqueues a copy out of this slice. If either slice is on the heap, it waits for the copy. */
  public final void copyToAsync(Slice<A> target, CudaStream stream) {
    stream.use(queue -> Transfers.copyOn(queue, view, target.view));
  }

  /** A new array of the elements, once all that writes them is done. */
  public final A toArray() {
    view.requireOpen();
    A array = view.newArray();
    copyTo(array);
    return array;
  }

  /**
   * Sets every element, and returns when that is done.
   *
   * @param value an element, or any number that the element type holds exactly
   */
  public final void fill(Object value) {
    Capture.refuse("A blocking fill");
    Transfers.fill(view, value);
  }

  /** Enqueues a {@link #fill}. If this slice is on the heap, it waits for it. */
  public final void fillAsync(Object value, CudaStream stream) {
    stream.use(queue -> Transfers.fillOn(queue, view, value));
  }

  /**
   * Fills this slice with exactly {@link #sizeInBytes} bytes from a blocking channel, as {@link
   * #writeTo} writes them.
   *
   * @throws EOFException if the channel ends first; the message says how much was overwritten
   * @throws IllegalArgumentException for booleans and enums, since not all bytes are valid ones
   */
  public final void readFrom(ReadableByteChannel channel) throws IOException {
    Capture.refuse("A read from a channel");
    ChannelTransfers.read(channel, view);
  }

  /**
   * Writes the elements to a blocking channel as a device holds them: little-endian, with records
   * laid out as C structs.
   */
  public final void writeTo(WritableByteChannel channel) throws IOException {
    Capture.refuse("A write to a channel");
    ChannelTransfers.write(view, channel);
  }

  /**
   * The address of the first element, for another CUDA library. It is valid while the slice is open
   * and reachable. This call waits for nothing: order the library's work with {@link
   * CudaStream#launchNative}.
   *
   * @throws UnsupportedOperationException on the heap or the CPU device
   */
  public final long address() {
    view.requireOpen();
    if (view.region().memory().address() == 0) {
      throw new UnsupportedOperationException(
          this + " has no address. Only a GPU's device slices and pinned slices have one.");
    }
    return view.region().start();
  }

  /**
   * Ends this slice and its views. Its memory is freed once the work that uses it is done; this
   * call does not wait for that. Closing a view, or closing twice, does nothing.
   */
  @Override
  public final void close() {
    if (owner) {
      view.allocation().close();
    }
  }

  @Override
  public final String toString() {
    return view.toString();
  }
}
