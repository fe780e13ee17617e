package dev.cudakernel.algorithms;

import static java.util.Objects.requireNonNull;

import dev.cudakernel.runtime.CudaStream;
import dev.cudakernel.runtime.Slice;

/**
 * A product that is still to be computed, from {@link Matmul#of} or {@link Matmul#ofBatches}. It
 * never changes, so it may be used again.
 *
 * <p>The order of the additions follows from the shapes and the device. So a result has the same
 * bits on every run, but its last bits may differ between devices.
 *
 * @param <M> the array type of A and B, and of a result like them
 * @param <F> that of a result in floats
 */
public final class MatrixProduct<M, F> {
  private final ProductEngine<?> engine;
  private final Slice<M> a;
  private final Slice<M> b;
  private final boolean transposeA;
  private final boolean transposeB;
  private final boolean accumulates;

  MatrixProduct(ProductEngine<?> engine, Slice<M> a, Slice<M> b) {
    this(engine, a, b, false, false, false);
  }

  private MatrixProduct(
      ProductEngine<?> engine,
      Slice<M> a,
      Slice<M> b,
      boolean transposeA,
      boolean transposeB,
      boolean accumulates) {
    this.engine = engine;
    this.a = requireNonNull(a, "'a' is null. Pass a slice.");
    this.b = requireNonNull(b, "'b' is null. Pass a slice.");
    this.transposeA = transposeA;
    this.transposeB = transposeB;
    this.accumulates = accumulates;
  }

  /** The same with the rows and columns of A exchanged. Nothing is copied for that. */
  public MatrixProduct<M, F> transposeA() {
    return new MatrixProduct<>(engine, a, b, !transposeA, transposeB, accumulates);
  }

  /** The same with those of B exchanged, as for weights that have a row for each output. */
  public MatrixProduct<M, F> transposeB() {
    return new MatrixProduct<>(engine, a, b, transposeA, !transposeB, accumulates);
  }

  /** The same, but added to what C holds. The sum is rounded to C's type only once. */
  public MatrixProduct<M, F> accumulate() {
    return new MatrixProduct<>(engine, a, b, transposeA, transposeB, true);
  }

  /**
   * Enqueues the product into C, which must be apart from A and B.
   *
   * @throws IllegalArgumentException if the shapes do not fit
   */
  public void into(Slice<M> c, CudaStream stream) {
    run(engine, c, stream);
  }

  /** Like {@link #into}, but keeps the sums as floats. A product of doubles refuses that. */
  public void intoFloats(Slice<F> c, CudaStream stream) {
    if (engine.type().equals(double[][][].class)) {
      throw new IllegalStateException("A product of doubles gives no floats. Call into instead.");
    }
    run(engine, c, stream);
  }

  private <A> void run(ProductEngine<A> typed, Slice<?> c, CudaStream stream) {
    requireNonNull(stream, "The stream is null. Pass one, such as device.defaultStream().");
    Sizes.requireApart("c", requireNonNull(c, "'c' is null. Pass a slice."), a, b);
    Slice<?> result =
        c.arrayType() == a.arrayType()
            ? Batches.of(typed.type(), c)
            : Batches.of(float[][][].class, c);
    try (Scratch scratch = new Scratch(stream)) {
      Multiplication<A> whole =
          Multiplication.of(
              Batches.of(typed.type(), a),
              Batches.of(typed.type(), b),
              result,
              transposeA,
              transposeB,
              accumulates,
              scratch);
      whole.requireFit(c.shape().length == 3);
      if (result.sizeInBytes() > 0) {
        Batches.inRuns(result.length(), 1, (from, to) -> typed.run(whole.batches(from, to)));
      }
    }
  }
}
