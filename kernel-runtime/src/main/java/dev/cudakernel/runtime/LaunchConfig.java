package dev.cudakernel.runtime;

import static java.util.Objects.requireNonNull;

import dev.cudakernel.runtime.internal.launch.AttributeRules;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The grid that a grid kernel runs on, and optionally its stream. An empty grid runs nothing. */
public final class LaunchConfig {
  private final Dim3 gridDim;
  private final Dim3 blockDim;
  private final int dynamicSharedBytes;
  private final @Nullable CudaStream stream;
  private final List<LaunchAttribute> attributes;

  private LaunchConfig(Builder builder) {
    this.gridDim = builder.gridDim;
    this.blockDim = builder.blockDim;
    this.dynamicSharedBytes = builder.dynamicSharedBytes;
    this.stream = builder.stream;
    this.attributes = builder.attributes;
  }

  /** A grid of {@code blocks} blocks of {@code threads} threads. */
  public static LaunchConfig of(long blocks, long threads) {
    return of(Dim3.of(blocks), Dim3.of(threads));
  }

  /** A grid of {@code gridDim} blocks of {@code blockDim} threads. */
  public static LaunchConfig of(Dim3 gridDim, Dim3 blockDim) {
    return builder().gridDim(gridDim).blockDim(blockDim).build();
  }

  /** The fewest blocks of {@code blockDim} threads that have at least {@code threads} threads. */
  public static LaunchConfig covering(long threads, long blockDim) {
    return of(blocks(threads, requireThreads(Dim3.of(blockDim)).x()), blockDim);
  }

  /** The fewest blocks of {@code blockDim} that have at least {@code threads} along each axis. */
  public static LaunchConfig covering(Dim3 threads, Dim3 blockDim) {
    requireThreads(blockDim);
    Dim3 grid =
        Dim3.of(
            blocks(threads.x(), blockDim.x()),
            blocks(threads.y(), blockDim.y()),
            blocks(threads.z(), blockDim.z()));
    return of(grid, blockDim);
  }

  private static long blocks(long threads, long perBlock) {
    if (threads < 0) {
      throw new IllegalArgumentException("A grid cannot cover " + threads + " threads.");
    }
    return threads / perBlock + (threads % perBlock == 0 ? 0 : 1);
  }

  private static Dim3 requireThreads(Dim3 blockDim) {
    if (blockDim.x() == 0 || blockDim.y() == 0 || blockDim.z() == 0) {
      throw new IllegalArgumentException(
          "A block of " + blockDim + " has no threads. Each side must be at least 1.");
    }
    return blockDim;
  }

  /** A builder that starts with one block of one thread. */
  public static Builder builder() {
    return new Builder();
  }

  /** The same launch, on a stream. */
  public LaunchConfig on(CudaStream stream) {
    return builder()
        .gridDim(gridDim)
        .blockDim(blockDim)
        .dynamicSharedBytes(dynamicSharedBytes)
        .attributes(attributes)
        .stream(stream)
        .build();
  }

  /** The size of the grid, in blocks. */
  public Dim3 gridDim() {
    return gridDim;
  }

  /** The size of a block, in threads. */
  public Dim3 blockDim() {
    return blockDim;
  }

  /** The shared memory that each block gets beyond the kernel's static arrays. */
  public long dynamicSharedBytes() {
    return dynamicSharedBytes;
  }

  /** The stream, or null if the launch's slices decide. */
  public @Nullable CudaStream stream() {
    return stream;
  }

  /** The attributes, in the order in which they were given. */
  public List<LaunchAttribute> attributes() {
    return attributes;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof LaunchConfig that
        && gridDim.equals(that.gridDim)
        && blockDim.equals(that.blockDim)
        && dynamicSharedBytes == that.dynamicSharedBytes
        && stream == that.stream
        && attributes.equals(that.attributes);
  }

  @Override
  public int hashCode() {
    return Objects.hash(gridDim, blockDim, dynamicSharedBytes, stream, attributes);
  }

  @Override
  public String toString() {
    return gridDim
        + " blocks of "
        + blockDim
        + " threads"
        + (dynamicSharedBytes == 0 ? "" : " with " + dynamicSharedBytes + " dynamic shared bytes")
        + (attributes.isEmpty() ? "" : " with " + attributes)
        + (stream == null ? "" : " on " + stream);
  }

  /** Builds a {@link LaunchConfig}. */
  public static final class Builder {
    private Dim3 gridDim = Dim3.of(1);
    private Dim3 blockDim = Dim3.of(1);
    private int dynamicSharedBytes;
    private @Nullable CudaStream stream;
    private List<LaunchAttribute> attributes = List.of();

    private Builder() {}

    /** Sets the size of the grid, in blocks. */
    public Builder gridDim(long x) {
      return gridDim(Dim3.of(x));
    }

    /** Sets the size of the grid, in blocks. */
    public Builder gridDim(long x, long y) {
      return gridDim(Dim3.of(x, y));
    }

    /** Sets the size of the grid, in blocks. */
    public Builder gridDim(long x, long y, long z) {
      return gridDim(Dim3.of(x, y, z));
    }

    /** Sets the size of the grid, in blocks. */
    public Builder gridDim(Dim3 size) {
      this.gridDim = requireNonNull(size, "size");
      return this;
    }

    /** Sets the size of a block, in threads. */
    public Builder blockDim(long x) {
      return blockDim(Dim3.of(x));
    }

    /** Sets the size of a block, in threads. */
    public Builder blockDim(long x, long y) {
      return blockDim(Dim3.of(x, y));
    }

    /** Sets the size of a block, in threads. */
    public Builder blockDim(long x, long y, long z) {
      return blockDim(Dim3.of(x, y, z));
    }

    /** Sets the size of a block, in threads. */
    public Builder blockDim(Dim3 size) {
      this.blockDim = requireThreads(size);
      return this;
    }

    /** Sets the shared memory that each block gets beyond the kernel's static arrays. */
    public Builder dynamicSharedBytes(long bytes) {
      if (bytes < 0 || bytes > Integer.MAX_VALUE) {
        throw new IllegalArgumentException(
            "dynamicSharedBytes is " + bytes + ", but must lie between 0 and the device's limit.");
      }
      this.dynamicSharedBytes = (int) bytes;
      return this;
    }

    /** Sets the stream. */
    public Builder stream(CudaStream stream) {
      this.stream = requireNonNull(stream, "stream");
      return this;
    }

    /** Sets the attributes. See {@link #attributes(List)}. */
    public Builder attributes(LaunchAttribute... attributes) {
      return attributes(List.of(attributes));
    }

    /**
     * Sets the attributes, in place of any earlier ones.
     *
     * @throws IllegalArgumentException if CUDA allows one only on streams, or one kind is given
     *     twice
     */
    public Builder attributes(List<? extends LaunchAttribute> attributes) {
      List<LaunchAttribute> copy = List.copyOf(attributes);
      AttributeRules.requireForLaunches(copy);
      this.attributes = copy;
      return this;
    }

    /** The configuration as it stands. */
    public LaunchConfig build() {
      return new LaunchConfig(this);
    }
  }
}
