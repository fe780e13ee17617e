package dev.cudakernel.algorithms;

import dev.cudakernel.runtime.CudaStream;
import dev.cudakernel.runtime.KernelFunction;
import dev.cudakernel.runtime.Range;
import dev.cudakernel.runtime.Slice;
import org.jspecify.annotations.Nullable;

/**
 * Reduce and scan over a slice or its segments, for one type and one operator. A call enqueues its
 * work and returns. The order of the operations depends on the length and the offsets alone, so
 * floats give the same bits on every run and every device.
 *
 * @param <A> the array type of the slices
 */
public final class Fold<A> {
  /** The sum of ints. */
  public static final Fold<int[]> INT_SUM =
      builtIn(
          Arithmetic.IntSum[].class,
          new Arithmetic.IntSum(0),
          ArithmeticLauncher.ScanFunction.INT_SUM,
          ReductionsLauncher::intSumInto);

  /** The least of ints. */
  public static final Fold<int[]> INT_MIN =
      builtIn(
          Arithmetic.IntMin[].class,
          new Arithmetic.IntMin(Integer.MAX_VALUE),
          ArithmeticLauncher.ScanFunction.INT_MIN,
          ReductionsLauncher::intMinInto);

  /** The greatest of ints. */
  public static final Fold<int[]> INT_MAX =
      builtIn(
          Arithmetic.IntMax[].class,
          new Arithmetic.IntMax(Integer.MIN_VALUE),
          ArithmeticLauncher.ScanFunction.INT_MAX,
          ReductionsLauncher::intMaxInto);

  /** The sum of longs. */
  public static final Fold<long[]> LONG_SUM =
      builtIn(
          Arithmetic.LongSum[].class,
          new Arithmetic.LongSum(0L),
          ArithmeticLauncher.ScanFunction.LONG_SUM,
          ReductionsLauncher::longSumInto);

  /** The least of longs. */
  public static final Fold<long[]> LONG_MIN =
      builtIn(
          Arithmetic.LongMin[].class,
          new Arithmetic.LongMin(Long.MAX_VALUE),
          ArithmeticLauncher.ScanFunction.LONG_MIN,
          ReductionsLauncher::longMinInto);

  /** The greatest of longs. */
  public static final Fold<long[]> LONG_MAX =
      builtIn(
          Arithmetic.LongMax[].class,
          new Arithmetic.LongMax(Long.MIN_VALUE),
          ArithmeticLauncher.ScanFunction.LONG_MAX,
          ReductionsLauncher::longMaxInto);

  /** The sum of floats. */
  public static final Fold<float[]> FLOAT_SUM =
      builtIn(
          Arithmetic.FloatSum[].class,
          new Arithmetic.FloatSum(0f),
          ArithmeticLauncher.ScanFunction.FLOAT_SUM,
          ReductionsLauncher::floatSumInto);

  /** The least of floats. */
  public static final Fold<float[]> FLOAT_MIN =
      builtIn(
          Arithmetic.FloatMin[].class,
          new Arithmetic.FloatMin(Float.POSITIVE_INFINITY),
          ArithmeticLauncher.ScanFunction.FLOAT_MIN,
          ReductionsLauncher::floatMinInto);

  /** The greatest of floats. */
  public static final Fold<float[]> FLOAT_MAX =
      builtIn(
          Arithmetic.FloatMax[].class,
          new Arithmetic.FloatMax(Float.NEGATIVE_INFINITY),
          ArithmeticLauncher.ScanFunction.FLOAT_MAX,
          ReductionsLauncher::floatMaxInto);

  /** The sum of doubles. */
  public static final Fold<double[]> DOUBLE_SUM =
      builtIn(
          Arithmetic.DoubleSum[].class,
          new Arithmetic.DoubleSum(0d),
          ArithmeticLauncher.ScanFunction.DOUBLE_SUM,
          ReductionsLauncher::doubleSumInto);

  /** The least of doubles. */
  public static final Fold<double[]> DOUBLE_MIN =
      builtIn(
          Arithmetic.DoubleMin[].class,
          new Arithmetic.DoubleMin(Double.POSITIVE_INFINITY),
          ArithmeticLauncher.ScanFunction.DOUBLE_MIN,
          ReductionsLauncher::doubleMinInto);

  /** The greatest of doubles. */
  public static final Fold<double[]> DOUBLE_MAX =
      builtIn(
          Arithmetic.DoubleMax[].class,
          new Arithmetic.DoubleMax(Double.NEGATIVE_INFINITY),
          ArithmeticLauncher.ScanFunction.DOUBLE_MAX,
          ReductionsLauncher::doubleMaxInto);

  /** The launcher of a kernel that returns each element. */
  private interface Reduction<A> {
    void launch(Range range, Slice<A> in, Slice<A> result);
  }

  private final FoldEngine engine;

  /** A user's fold has none, and reduces with its one kernel. */
  private final @Nullable Reduction<A> reduction;

  private Fold(FoldEngine engine, @Nullable Reduction<A> reduction) {
    this.engine = engine;
    this.reduction = reduction;
  }

  /**
   * A fold by a kernel of your own, which has the signature {@link ScanKernel}.
   *
   * @param <T> the record that it combines, of at most 119 bytes
   * @param type that record's array type
   * @param identity what leaves any value unchanged
   * @param kernel the kernel's function
   */
  public static <T extends Record> Fold<T[]> of(
      Class<T[]> type, T identity, KernelFunction<ScanKernelSignature<T>> kernel) {
    return new Fold<>(new OnePassEngine<>(type, identity, ScanPass.ITEMS, 0, kernel), null);
  }

  /**
   * A fold by a kernel that has the signature {@link FoldKernel}. It takes larger records, but its
   * scans read their input twice, and it has no segments.
   *
   * @param <T> the record that it combines
   * @param type that record's array type
   * @param kernel the kernel's function
   */
  public static <T extends Record> Fold<T[]> of(
      Class<T[]> type, KernelFunction<FoldKernelSignature<T>> kernel) {
    return new Fold<>(new TwoPassEngine<>(type, kernel), null);
  }

  private static <A, T extends Arithmetic.Operand<T>> Fold<A> builtIn(
      Class<T[]> type,
      T identity,
      KernelFunction<ScanKernelSignature<T>> kernel,
      Reduction<A> reduction) {
    return new Fold<>(
        new OnePassEngine<>(
            type, identity, Arithmetic.items(identity.words()), identity.words(), kernel),
        reduction);
  }

  /**
   * Combines all elements into the one element of {@code result}, which is none of them. Without
   * any, that is the identity.
   */
  public void reduce(Slice<A> in, Slice<A> result, CudaStream stream) {
    Sizes.require("result", result, 1);
    Sizes.requireApart("result", result, in);
    if (reduction != null) {
      reduction.launch(Range.of(Sizes.of(in)).on(stream), in, result);
      return;
    }
    try (Scratch scratch = new Scratch(stream)) {
      engine.reduce(in, result, scratch);
    }
  }

  /**
   * Sets each element of {@code out} to those of {@code in} up to it, combined. The two may be the
   * same.
   */
  public void inclusiveScan(Slice<A> in, Slice<A> out, CudaStream stream) {
    scan(in, out, FoldPass.Kind.INCLUSIVE, stream);
  }

  /**
   * Sets each element of {@code out} to those of {@code in} before it, combined. The first gets the
   * identity.
   */
  public void exclusiveScan(Slice<A> in, Slice<A> out, CudaStream stream) {
    scan(in, out, FoldPass.Kind.EXCLUSIVE, stream);
  }

  /**
   * Combines the elements of each segment into an element of {@code out}. An empty segment gives
   * the identity.
   *
   * @param in the elements
   * @param offsets where each segment starts, and where the last one ends. Elements before the
   *     first or after the last take no part. An offset that falls, or lies outside of {@code in},
   *     is a fault that names its position
   * @param out an element for each segment, and so one less than there are offsets
   * @param stream where it runs
   */
  public void reduceSegments(Slice<A> in, Slice<int[]> offsets, Slice<A> out, CudaStream stream) {
    if (!offsets.isEmpty()) {
      Sizes.require("out", out, offsets.length() - 1);
    }
    Sizes.requireApart("out", out, in);
    inSegments(in, offsets, out, FoldPass.Kind.REDUCE, stream);
  }

  /**
   * Like {@link #inclusiveScan}, but it starts again at each segment.
   *
   * @param offsets the segments, as in {@link #reduceSegments}
   */
  public void inclusiveScanSegments(
      Slice<A> in, Slice<int[]> offsets, Slice<A> out, CudaStream stream) {
    Sizes.require("out", out, in.length());
    inSegments(in, offsets, out, FoldPass.Kind.INCLUSIVE, stream);
  }

  /**
   * Like {@link #exclusiveScan}, but it starts again at each segment.
   *
   * @param offsets the segments, as in {@link #reduceSegments}
   */
  public void exclusiveScanSegments(
      Slice<A> in, Slice<int[]> offsets, Slice<A> out, CudaStream stream) {
    Sizes.require("out", out, in.length());
    inSegments(in, offsets, out, FoldPass.Kind.EXCLUSIVE, stream);
  }

  private void scan(Slice<A> in, Slice<A> out, FoldPass.Kind kind, CudaStream stream) {
    Sizes.require("out", out, in.length());
    try (Scratch scratch = new Scratch(stream)) {
      engine.scan(in, out, kind, scratch);
    }
  }

  private void inSegments(
      Slice<A> in, Slice<int[]> offsets, Slice<A> out, FoldPass.Kind kind, CudaStream stream) {
    Sizes.requireApart("out", out, offsets);
    OnePassEngine<?> onePass = forSegments();
    try (Scratch scratch = new Scratch(stream)) {
      onePass.inSegments(in, Segments.of(offsets, in, scratch), out, kind, scratch);
    }
  }

  OnePassEngine<?> forSegments() {
    if (engine instanceof OnePassEngine<?> onePass) {
      return onePass;
    }
    throw new UnsupportedOperationException(
        "A fold of a FoldKernel has no segments. Give its kernel the signature ScanKernel, and pass"
            + " the identity to Fold.of.");
  }
}
