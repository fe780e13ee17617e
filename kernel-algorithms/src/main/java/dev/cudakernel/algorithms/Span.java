package dev.cudakernel.algorithms;

import dev.cudakernel.DeviceFunction;
import dev.cudakernel.Unroll;
import dev.cudakernel.Warp;

/**
 * The elements that one block takes, and the segments that they belong to. It holds the ends of the
 * segments from {@code firstSegment} up to {@code lastSegment}, which goes on in the next block.
 * Positions in its methods count from {@code start}.
 */
@DeviceFunction
@SuppressWarnings("ArrayRecordComponent")
record Span(int[] offsets, int start, int count, int firstSegment, int lastSegment) {
  /** A split, where one block's span ends and the next one's starts, is so many ints. */
  static final int SPLIT = 3;

  static final int ELEMENT = 0;
  static final int SEGMENT = 1;

  /** The block in which the split's segment starts. */
  static final int FIRST_BLOCK = 2;

  private static final int FEW = 16;

  /**
   * The segments of a thread's neighbouring elements.
   *
   * @param start where the first element's segment starts
   * @param end where it ends, or the largest int if that is in a later block
   * @param heads a bit for each later element that starts a segment, and for the one after them
   */
  record Bounds(int start, int end, int heads) {}

  static Span of(int[] offsets, int[] splits, int block) {
    int at = block * SPLIT;
    int start = splits[at + ELEMENT];
    return new Span(
        offsets,
        start,
        splits[at + SPLIT + ELEMENT] - start,
        splits[at + SEGMENT],
        splits[at + SPLIT + SEGMENT]);
  }

  int startOf(int segment) {
    return offsets[segment] - start;
  }

  /**
   * The bounds of the elements from {@code first} on, of which there are at most 31. A whole warp
   * calls it.
   */
  Bounds around(int first, int items) {
    int segment = segmentAt(first);
    int own = startOf(segment);
    int end = endOf(segment);
    int heads = 0;
    for (int head = end; head <= first + items; head = endOf(segment)) {
      heads |= 1 << (head - first);
      // A few empty segments are passed one by one, and many by a search.
      boolean skips = lastSegment - segment > FEW && startOf(segment + FEW + 1) == head;
      segment = skips ? search(head, segment + FEW, lastSegment) : segment + 1;
    }
    return new Bounds(own, end, heads);
  }

  private int endOf(int segment) {
    return segment < lastSegment ? startOf(segment + 1) : Integer.MAX_VALUE;
  }

  /** The lanes first load a sample of the offsets, so that few loads wait for each other. */
  private int segmentAt(int position) {
    if (firstSegment == lastSegment) {
      return firstSegment;
    }
    int stride = (lastSegment - firstSegment) / Warp.SIZE + 1;
    int skipped = Warp.laneId() * stride;
    int sample =
        skipped <= lastSegment - firstSegment ? startOf(firstSegment + skipped) : Integer.MAX_VALUE;
    int lane = 0;
    for (@Unroll int step = Warp.SIZE / 2; step > 0; step /= 2) {
      lane += Warp.shuffle(sample, lane + step) <= position ? step : 0;
    }
    int low = firstSegment + lane * stride;
    return search(position, low, low + Math.min(stride - 1, lastSegment - low));
  }

  private int search(int position, int earliest, int latest) {
    int low = earliest;
    int high = latest;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (startOf(middle + 1) > position) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return low;
  }
}
