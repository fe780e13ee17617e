package dev.cudakernel.algorithms;

import dev.cudakernel.CudaKernel;
import dev.cudakernel.Index;
import dev.cudakernel.runtime.CudaStream;
import dev.cudakernel.runtime.Range;
import dev.cudakernel.runtime.Slice;

/**
 * Gather and scatter, for primitives and for records that are not on the heap. A call enqueues its
 * work and returns. An index that is out of range is a fault that names its position.
 */
public final class Indexing {
  private Indexing() {}

  /**
   * Sets each {@code out[i]} to {@code in[indices[i]]}.
   *
   * @param <A> the array type of the elements
   */
  public static <A> void gather(
      Slice<A> in, Slice<int[]> indices, Slice<A> out, CudaStream stream) {
    Sizes.require("out", out, indices.length());
    Sizes.requireApart("out", out, in, indices);
    move(in, indices, out, true, stream);
  }

  /**
   * Sets each {@code out[indices[i]]} to {@code in[i]}. No index may occur twice.
   *
   * @param <A> the array type of the elements
   */
  public static <A> void scatter(
      Slice<A> in, Slice<int[]> indices, Slice<A> out, CudaStream stream) {
    Sizes.require("in", in, indices.length());
    Sizes.requireApart("out", out, in, indices);
    move(in, indices, out, false, stream);
  }

  private static void move(
      Slice<?> in, Slice<int[]> indices, Slice<?> out, boolean gathers, CudaStream stream) {
    if (!indices.isEmpty()) {
      move(in, indices, out, Sizes.ofElement(gathers ? out : in), gathers, stream);
    }
  }

  /** Takes the slices for elements of so many bytes, whatever their type. */
  static void move(
      Slice<?> in,
      Slice<int[]> indices,
      Slice<?> out,
      int bytes,
      boolean gathers,
      CudaStream stream) {
    Range range = Range.of(Sizes.of(indices)).on(stream);
    int alignment = Math.min(Long.BYTES, Integer.lowestOneBit(bytes));
    while (!in.isAligned(alignment) || !out.isAligned(alignment)) {
      alignment /= 2;
    }
    if (in.arrayType() == boolean[].class) {
      IndexingLauncher.moveBooleans(
          range,
          in.reinterpret(boolean[].class),
          indices,
          out.reinterpret(boolean[].class),
          gathers);
    } else if (bytes == Byte.BYTES) {
      IndexingLauncher.moveBytes(
          range,
          Sizes.as(byte[].class, "in", in),
          indices,
          Sizes.as(byte[].class, "out", out),
          gathers);
    } else if (bytes == Short.BYTES && alignment >= bytes) {
      IndexingLauncher.moveShorts(
          range,
          Sizes.as(short[].class, "in", in),
          indices,
          Sizes.as(short[].class, "out", out),
          gathers);
    } else if (bytes == Integer.BYTES && alignment >= bytes) {
      IndexingLauncher.moveInts(
          range, Sizes.words("in", in), indices, Sizes.words("out", out), gathers);
    } else if (bytes == Long.BYTES && alignment >= bytes) {
      IndexingLauncher.moveLongs(
          range,
          Sizes.as(long[].class, "in", in),
          indices,
          Sizes.as(long[].class, "out", out),
          gathers);
    } else if (alignment >= Integer.BYTES) {
      IndexingLauncher.moveWords(
          range,
          Sizes.words("in", in),
          indices,
          Sizes.words("out", out),
          bytes / Integer.BYTES,
          gathers);
    } else {
      IndexingLauncher.moveInBytes(
          range,
          Sizes.as(byte[].class, "in", in),
          indices,
          Sizes.as(byte[].class, "out", out),
          bytes,
          gathers);
    }
  }

  /** Calls the move with its source and its target. */
  private static void moveAt(
      int i, int[] indices, int sources, int targets, boolean gathers, SelectPass.Move move) {
    int index = indices[i];
    if (index < 0 || index >= (gathers ? sources : targets)) {
      throw new IndexOutOfBoundsException(
          "indices["
              + i
              + "] is "
              + index
              + ", which is no index of the slice that it points into.");
    }
    move.apply(gathers ? index : i, gathers ? i : index);
  }

  @CudaKernel
  static void moveBooleans(
      @Index int i, boolean[] in, int[] indices, boolean[] out, boolean gathers) {
    moveAt(i, indices, in.length, out.length, gathers, (from, to) -> out[to] = in[from]);
  }

  @CudaKernel
  static void moveBytes(@Index int i, byte[] in, int[] indices, byte[] out, boolean gathers) {
    moveAt(i, indices, in.length, out.length, gathers, (from, to) -> out[to] = in[from]);
  }

  @CudaKernel
  static void moveShorts(@Index int i, short[] in, int[] indices, short[] out, boolean gathers) {
    moveAt(i, indices, in.length, out.length, gathers, (from, to) -> out[to] = in[from]);
  }

  @CudaKernel
  static void moveInts(@Index int i, int[] in, int[] indices, int[] out, boolean gathers) {
    moveAt(i, indices, in.length, out.length, gathers, (from, to) -> out[to] = in[from]);
  }

  @CudaKernel
  static void moveLongs(@Index int i, long[] in, int[] indices, long[] out, boolean gathers) {
    moveAt(i, indices, in.length, out.length, gathers, (from, to) -> out[to] = in[from]);
  }

  @CudaKernel
  static void moveWords(
      @Index int i, int[] in, int[] indices, int[] out, int words, boolean gathers) {
    moveAt(
        i,
        indices,
        in.length / words,
        out.length / words,
        gathers,
        (from, to) -> Words.copy(in, from, out, to, words));
  }

  @CudaKernel
  static void moveInBytes(
      @Index int i, byte[] in, int[] indices, byte[] out, int bytes, boolean gathers) {
    moveAt(
        i,
        indices,
        in.length / bytes,
        out.length / bytes,
        gathers,
        (from, to) -> System.arraycopy(in, from * bytes, out, to * bytes, bytes));
  }
}
