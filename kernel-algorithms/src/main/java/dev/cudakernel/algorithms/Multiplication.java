package dev.cudakernel.algorithms;

import dev.cudakernel.runtime.LaunchConfig;
import dev.cudakernel.runtime.Slice;
import java.util.function.Consumer;
import java.util.stream.LongStream;

/**
 * One call of a {@link MatrixProduct}, in which all three are batches.
 *
 * @param c of the type of A and B, or of floats
 */
record Multiplication<A>(
    Slice<A[][]> a,
    Slice<A[][]> b,
    Slice<?> c,
    int m,
    int n,
    int k,
    boolean transposeA,
    boolean transposeB,
    boolean accumulates,
    Scratch scratch) {
  static <A> Multiplication<A> of(
      Slice<A[][]> a,
      Slice<A[][]> b,
      Slice<?> c,
      boolean transposeA,
      boolean transposeB,
      boolean accumulates,
      Scratch scratch) {
    int m = (int) (transposeA ? Batches.columns(a) : Batches.rows(a));
    int n = (int) (transposeB ? Batches.rows(b) : Batches.columns(b));
    int k = (int) (transposeA ? Batches.rows(a) : Batches.columns(a));
    return new Multiplication<>(a, b, c, m, n, k, transposeA, transposeB, accumulates, scratch);
  }

  int batches() {
    return (int) c.length();
  }

  void requireFit(boolean isBatched) {
    long depthOfB = transposeB ? Batches.columns(b) : Batches.rows(b);
    if (depthOfB != k) {
      throw new IllegalArgumentException(
          describe("A", transposeA, m, k)
              + ", cannot multiply "
              + describe("B", transposeB, depthOfB, n)
              + ". Transpose one, or pass views in which A has as many columns as B has rows.");
    }
    long matrices = a.length() == 1 ? b.length() : a.length();
    if (b.length() != matrices && b.length() != 1) {
      throw new IllegalArgumentException(
          "A has "
              + a.length()
              + " matrices, and B has "
              + b.length()
              + ". Give them as many, or give either just one.");
    }
    if (c.length() != matrices || Batches.rows(c) != m || Batches.columns(c) != n) {
      throw new IllegalArgumentException(
          "'c' is "
              + (isBatched ? c.length() + " of " : "")
              + (Batches.rows(c) + " × " + Batches.columns(c))
              + ", but the product is "
              + (isBatched ? matrices + " of " : "")
              + (m + " × " + n)
              + ". Pass a view of that shape.");
    }
    if (LongStream.of(m, n, k).anyMatch(side -> side > Matmul.MAX_SIDE)) {
      throw new IllegalArgumentException(
          "A matrix has a side of over " + Matmul.MAX_SIDE + ". Multiply views of it.");
    }
  }

  private static String describe(String name, boolean transposed, long rows, long columns) {
    return name + (transposed ? " transposed" : "") + ", of " + rows + " × " + columns;
  }

  Multiplication<A> batches(long from, long to) {
    return with(
        a.length() == 1 ? a : a.slice(from, to),
        b.length() == 1 ? b : b.slice(from, to),
        c.slice(from, to),
        accumulates);
  }

  Multiplication<A> withOperands(Slice<A[][]> otherA, Slice<A[][]> otherB) {
    return with(otherA, otherB, c, accumulates);
  }

  private Multiplication<A> with(
      Slice<A[][]> left, Slice<A[][]> right, Slice<?> result, boolean adds) {
    return new Multiplication<>(
        left, right, result, m, n, k, transposeA, transposeB, adds, scratch);
  }

  /**
   * Runs a launch that cuts the inner dimension into parts. Each part then goes to a matrix of its
   * own, and those are added in their order, which no atomic sum would keep.
   */
  void inParts(int parts, Consumer<Multiplication<A>> launch) {
    if (parts == 1) {
      launch.accept(this);
      return;
    }
    long[] shape = {(long) batches() * parts, m, n};
    Slice<?> partials =
        c.arrayType() == double[][][].class
            ? scratch.take(double[][][].class, shape)
            : scratch.take(float[][][].class, shape);
    launch.accept(with(a, b, partials, false));
    PartSums.add(partials, c, parts, accumulates, scratch.stream);
  }

  /** C, if it has this type. Otherwise an empty slice, for the parameter that a kernel ignores. */
  <B> Slice<B> result(Class<B> type) {
    if (c.arrayType() == type) {
      return Batches.of(type, c);
    }
    // A view costs no call of the driver, which would be much of a small product's time.
    return c.isOnDevice() && c.isAligned(Float.BYTES)
        ? c.slice(0, 0)
            .flatten(Batches.rowTypeOf(c.arrayType()))
            .reinterpret(Batches.rowTypeOf(type))
            .reshape(type, 0, 0, 0)
        : scratch.take(type, 0, 0, 0);
  }

  /** What a kernel needs besides the arrays, for parts of this depth. */
  ProductJob job(int parts, int depth) {
    return new ProductJob(m, n, k, parts, depth, transposeA, transposeB, accumulates);
  }

  int multiprocessors() {
    return scratch.stream.device().properties().multiprocessors();
  }

  /** A grid with so many blocks for each matrix of C. */
  LaunchConfig.Builder grid(long blocks, int threads, int sharedBytes) {
    return LaunchConfig.builder()
        .gridDim(blocks, 1, c.length())
        .blockDim(threads)
        .dynamicSharedBytes(sharedBytes)
        .stream(scratch.stream);
  }
}
