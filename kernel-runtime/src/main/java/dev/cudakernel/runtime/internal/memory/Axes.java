package dev.cudakernel.runtime.internal.memory;

import java.util.Arrays;
import java.util.stream.Collectors;
import java.util.stream.LongStream;

/**
 * Where the elements of an array of arrays lie, in bytes from the first. They lie in the order of
 * their indices, in equally long <i>runs</i> that have no gaps. A <i>packed</i> offset counts the
 * elements' bytes as if there were no gaps between the runs either.
 */
public final class Axes {
  private final long[] lengths;

  /** In bytes. That of the last axis is the size of an element. */
  private final long[] strides;

  private final long count;

  /** The outermost axis that lies within a run. */
  private final int runAxis;

  private Axes(long[] lengths, long[] strides) {
    this.lengths = lengths;
    this.strides = strides;
    this.count = LongStream.of(lengths).reduce(1, (a, b) -> a * b);
    int axis = lengths.length - 1;
    while (axis > 0 && (count == 0 || strides[axis - 1] == lengths[axis] * strides[axis])) {
      axis--;
    }
    this.runAxis = axis;
  }

  /** Axes with no gaps, for an array type of that many dimensions. */
  public static Axes packed(ElementType<?> type, long... lengths) {
    if (lengths.length != type.rank()) {
      throw new IllegalArgumentException(
          "A "
              + type
              + " cannot have the shape "
              + describe(lengths)
              + ". Give one length for each of its "
              + type.rank()
              + " axes.");
    }
    long[] strides = new long[lengths.length];
    long bytes = type.size();
    for (int axis = lengths.length - 1; axis >= 0; axis--) {
      long length = lengths[axis];
      if (length < 0 || length > Math.min(Integer.MAX_VALUE, Long.MAX_VALUE / Math.max(1, bytes))) {
        throw new IllegalArgumentException(
            "A "
                + type
                + " cannot have the shape "
                + describe(lengths)
                + ". Each length must lie between 0 and "
                + Integer.MAX_VALUE
                + ", and the bytes must number under 2^63.");
      }
      strides[axis] = bytes;
      bytes *= length;
    }
    return new Axes(lengths.clone(), strides);
  }

  /** The axes of a matrix with no gaps, whose elements have so many bytes. */
  public static Axes ofMatrix(int elementBytes, long rows, long columns) {
    return new Axes(new long[] {rows, columns}, new long[] {columns * elementBytes, elementBytes});
  }

  /** As Java writes the lengths of a new array. */
  public static String describe(long... lengths) {
    return LongStream.of(lengths).mapToObj(n -> "[" + n + "]").collect(Collectors.joining());
  }

  public int rank() {
    return lengths.length;
  }

  public long length(int axis) {
    return lengths[axis];
  }

  public long[] lengths() {
    return lengths.clone();
  }

  public long stride(int axis) {
    return strides[axis];
  }

  /** The number of elements. */
  public long count() {
    return count;
  }

  /** The bytes from the start of the first element to the end of the last. */
  long span() {
    long span = strides[rank() - 1];
    for (int axis = 0; axis < rank(); axis++) {
      span += (lengths[axis] - 1) * strides[axis];
    }
    return count == 0 ? 0 : span;
  }

  boolean hasGaps() {
    return span() > count * strides[rank() - 1];
  }

  Axes withLength(int axis, long length) {
    long[] changed = lengths.clone();
    changed[axis] = length;
    return new Axes(changed, strides);
  }

  /** These axes, after as many of length 1 as make a rank. */
  public Axes withRank(int rank) {
    int added = rank - rank();
    long[] moreLengths = new long[rank];
    long[] moreStrides = new long[rank];
    Arrays.fill(moreLengths, 1);
    Arrays.fill(moreStrides, lengths[0] * strides[0]);
    System.arraycopy(lengths, 0, moreLengths, added, rank());
    System.arraycopy(strides, 0, moreStrides, added, rank());
    return new Axes(moreLengths, moreStrides);
  }

  /** Whether Java would call the shapes equal. It knows no lengths within an empty axis. */
  public boolean hasShapeOf(Axes other) {
    int axis = Arrays.mismatch(lengths, other.lengths);
    return axis < 0 || Arrays.stream(lengths, 0, axis).anyMatch(length -> length == 0);
  }

  long runBytes() {
    return lengths[runAxis] * strides[runAxis];
  }

  /** The bytes from one run to the next, in axes that have gaps. */
  long pitch() {
    return strides[runAxis - 1];
  }

  /** How many runs follow each other at that pitch, from the one at a packed offset on. */
  long runsAtPitch(long packed) {
    return lengths[runAxis - 1] - packed / runBytes() % lengths[runAxis - 1];
  }

  long offsetOf(long packed) {
    long offset = packed % runBytes();
    long run = packed / runBytes();
    for (int axis = runAxis - 1; axis >= 0; axis--) {
      offset += run % lengths[axis] * strides[axis];
      run /= lengths[axis];
    }
    return offset;
  }

  /** The first offset from this one on that an element has, or {@link Long#MAX_VALUE}. */
  long firstFrom(long offset) {
    return firstFrom(Math.max(0, offset), 0);
  }

  private long firstFrom(long offset, int axis) {
    if (axis == runAxis) {
      return offset < runBytes() ? offset : Long.MAX_VALUE;
    }
    long index = offset / strides[axis];
    long within =
        index < lengths[axis] ? firstFrom(offset % strides[axis], axis + 1) : Long.MAX_VALUE;
    if (within != Long.MAX_VALUE) {
      return index * strides[axis] + within;
    }
    return index + 1 < lengths[axis] ? (index + 1) * strides[axis] : Long.MAX_VALUE;
  }

  /** The bytes from an offset that an element has to the end of its run. */
  long restOfRun(long offset) {
    long inRun = offset;
    for (int axis = 0; axis < runAxis; axis++) {
      inRun %= strides[axis];
    }
    return runBytes() - inRun;
  }

  /** Whether these share a byte with axes that start so many bytes later. Neither is empty. */
  boolean overlap(Axes other, long distance) {
    if (Arrays.equals(strides, other.strides)) {
      return overlapAlike(other, distance, 0);
    }
    for (long own = firstFrom(distance); own != Long.MAX_VALUE; ) {
      long theirs = other.firstFrom(own - distance);
      if (theirs == Long.MAX_VALUE || theirs + distance == own) {
        return theirs != Long.MAX_VALUE;
      }
      own = firstFrom(theirs + distance);
    }
    return false;
  }

  /**
   * For two blocks of one array, in a time that does not grow with their rows. A row is no longer
   * than its stride, so it can meet only the two rows of the other block that start nearest to it.
   */
  private boolean overlapAlike(Axes other, long distance, int axis) {
    long stride = strides[axis];
    if (axis == rank() - 1) {
      return distance < lengths[axis] * stride && -distance < other.lengths[axis] * stride;
    }
    long nearest = Math.floorDiv(distance, stride);
    for (long shift = nearest; shift <= nearest + 1; shift++) {
      if (shift < lengths[axis]
          && -shift < other.lengths[axis]
          && overlapAlike(other, distance - shift * stride, axis + 1)) {
        return true;
      }
    }
    return false;
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Axes axes
        && Arrays.equals(lengths, axes.lengths)
        && Arrays.equals(strides, axes.strides);
  }

  @Override
  public int hashCode() {
    return 31 * Arrays.hashCode(lengths) + Arrays.hashCode(strides);
  }

  @Override
  public String toString() {
    return describe(lengths);
  }
}
