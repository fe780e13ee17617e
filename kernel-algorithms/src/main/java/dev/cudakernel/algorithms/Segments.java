package dev.cudakernel.algorithms;

import dev.cudakernel.Atomic;
import dev.cudakernel.CudaKernel;
import dev.cudakernel.Index;
import dev.cudakernel.runtime.Range;
import dev.cudakernel.runtime.Slice;

/**
 * Offsets that are known to be in order and in bounds, and their division among blocks.
 *
 * @param offsets where each segment starts, and where the last one ends
 * @param count one element, which says how many of the segments to work on. It is 0 after a fault,
 *     so that the kernels which rely on the offsets do nothing
 * @param elements the most elements that they may cover
 */
record Segments(Slice<int[]> offsets, Slice<int[]> count, int elements) {

  /** The caller's offsets into a slice. The check is enqueued, as they lie on the device. */
  static Segments of(Slice<int[]> offsets, Slice<?> elements, Scratch scratch) {
    if (offsets.isEmpty()) {
      throw new IllegalArgumentException(
          "'offsets' is empty, but needs one element more than there are segments. Pass {0} for"
              + " none.");
    }
    int length = Sizes.of(elements);
    Slice<int[]> count = scratch.filled(Sizes.of(offsets) - 1);
    SegmentsLauncher.checkOffsets(
        Range.of(offsets.length()).on(scratch.stream), offsets, length, count);
    return new Segments(offsets, count, length);
  }

  /** All elements as one segment. */
  static Segments whole(Slice<?> elements, Scratch scratch) {
    int length = Sizes.of(elements);
    Slice<int[]> offsets = scratch.zeros(int[].class, 2);
    offsets.slice(1, 2).fillAsync(length, scratch.stream);
    return new Segments(offsets, scratch.filled(1), length);
  }

  /** Splits that give each block the same number of elements. */
  Slice<int[]> splitElements(int tile, Scratch scratch) {
    return split(tile, 0, scratch);
  }

  /**
   * Splits that give each block the same number of elements and segments together, as in Merrill
   * and Garland's sparse product. So neither a huge segment nor many empty ones delay one block.
   */
  Slice<int[]> splitElementsAndSegments(int tile, Scratch scratch) {
    return split(tile, 1, scratch);
  }

  static int blocksOf(Slice<int[]> splits) {
    return Sizes.of(splits) / Span.SPLIT - 1;
  }

  private Slice<int[]> split(int tile, int weight, Scratch scratch) {
    int blocks = Sizes.parts(elements + weight * (offsets.length() - 1), tile);
    // A launch may be left out after a fault. Zeros then give each block nothing to do.
    Slice<int[]> splits = scratch.zeros(int[].class, Span.SPLIT * (blocks + 1L));
    SegmentsLauncher.findSplits(
        Range.of(blocks + 1L).on(scratch.stream), offsets, count, tile, weight, splits);
    return splits;
  }

  @CudaKernel
  static void checkOffsets(@Index int i, int[] offsets, int elements, int[] count) {
    int offset = offsets[i];
    if (offset < 0 || offset > elements) {
      Atomic.setOpaque(count, 0, 0);
      throw new IndexOutOfBoundsException(
          "offsets[" + i + "] is " + offset + ", but must be from 0 to the number of elements.");
    }
    if (i > 0 && offset < offsets[i - 1]) {
      Atomic.setOpaque(count, 0, 0);
      throw new IllegalArgumentException(
          "offsets[" + i + "] is " + offset + ", but must not be less than the one before it.");
    }
  }

  /**
   * Finds where a block starts, if an element is one step of work and the end of a segment is
   * {@code weight} steps.
   */
  @CudaKernel
  static void findSplits(
      @Index int block, int[] offsets, int[] count, int tile, int weight, int[] splits) {
    int origin = offsets[0];
    int high = count[0];
    long steps = Math.min((long) block * tile, offsets[high] - origin + (long) weight * high);
    int ended = 0;
    while (ended < high) {
      int middle = (ended + high) >>> 1;
      if (offsets[middle + 1] - origin + weight * (middle + 1L) > steps) {
        high = middle;
      } else {
        ended = middle + 1;
      }
    }
    long ofEnds = (long) weight * ended;
    splits[block * Span.SPLIT + Span.ELEMENT] = (int) (origin + steps - ofEnds);
    splits[block * Span.SPLIT + Span.SEGMENT] = ended;
    splits[block * Span.SPLIT + Span.FIRST_BLOCK] =
        (int) ((offsets[ended] - origin + ofEnds) / tile);
  }
}
