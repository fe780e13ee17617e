package dev.cudakernel.runtime;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.util.Objects;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** The indices that an index kernel is called for, and optionally the stream to run it on. */
public final class Range {
  private final int dimensions;
  private final Dim3 size;
  private final @Nullable CudaStream stream;

  private Range(int dimensions, Dim3 size, @Nullable CudaStream stream) {
    this.dimensions = dimensions;
    this.size = size;
    this.stream = stream;
  }

  /** The indices from 0 up to {@code length}, which may be from 0 to {@link Integer#MAX_VALUE}. */
  public static Range of(long length) {
    return new Range(1, Dim3.of(length), null);
  }

  /** Two indices, of which the first varies fastest. */
  public static Range of(long width, long height) {
    return new Range(2, Dim3.of(width, height), null);
  }

  /** Three indices, of which the first varies fastest. */
  public static Range of(long width, long height, long depth) {
    return new Range(3, Dim3.of(width, height, depth), null);
  }

  /** The same indices, on a stream. */
  public Range on(CudaStream stream) {
    return new Range(dimensions, size, requireNonNull(stream, "stream"));
  }

  /** How many indices there are: one, two or three. */
  public int dimensions() {
    return dimensions;
  }

  /** The size, which is 1 along the unused axes. */
  public Dim3 size() {
    return size;
  }

  /** The stream, or null if the launch's slices decide. */
  public @Nullable CudaStream stream() {
    return stream;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Range that
        && dimensions == that.dimensions
        && size.equals(that.size)
        && stream == that.stream;
  }

  @Override
  public int hashCode() {
    return Objects.hash(dimensions, size, stream);
  }

  @Override
  public String toString() {
    String sides =
        LongStream.of(size.x(), size.y(), size.z())
            .limit(dimensions)
            .mapToObj(Long::toString)
            .collect(joining(", "));
    return "Range.of(" + sides + ")" + (stream == null ? "" : " on " + stream);
  }
}
