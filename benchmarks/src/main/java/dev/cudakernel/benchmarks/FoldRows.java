package dev.cudakernel.benchmarks;

import dev.cudakernel.Combinable;
import dev.cudakernel.CudaKernel;
import dev.cudakernel.Index;
import dev.cudakernel.Reduce;
import dev.cudakernel.Shared;
import dev.cudakernel.algorithms.Fold;
import dev.cudakernel.algorithms.ScanKernel;
import dev.cudakernel.algorithms.ScanPass;
import dev.cudakernel.runtime.Range;
import dev.cudakernel.runtime.Slice;
import java.util.List;

/** Reductions and scans of every built-in type and operator, and of a user's. */
record FoldRows(Contest contest) {
  private static final int LENGTH = 1 << 28;

  record Best(float value, int index) implements Combinable<Best> {
    @Override
    public Best combine(Best later) {
      return later.value > value ? later : this;
    }
  }

  record Affine(int scale, int shift) {
    Affine then(Affine next) {
      return new Affine(scale * next.scale, shift * next.scale + next.shift);
    }
  }

  @CudaKernel(reduce = Reduce.SUM)
  static float dot(@Index int i, float[] a, float[] b) {
    return a[i] * b[i];
  }

  @CudaKernel(reduce = Reduce.COMBINE)
  static Best argmax(@Index int i, float[] values) {
    return new Best(values[i], i);
  }

  @CudaKernel(signature = ScanKernel.class)
  static void chain(Affine[] in, Affine[] totals, Affine[] out, Affine identity, ScanPass pass) {
    Affine[] tile = Shared.dynamicLike(in);
    pass.run(in, totals, out, identity, tile, Affine::then);
  }

  /** Odd numbers from -15 to 15, whose sums are exact in any order. */
  @CudaKernel
  static void toSmallFloats(@Index int i, int[] bits, float[] out) {
    out[i] = bits[i] >> 27 | 1;
  }

  @CudaKernel
  static void toDoubles(@Index int i, int[] bits, double[] out) {
    out[i] = bits[i];
  }

  private Slice<float[]> smallFloats() {
    Slice<float[]> floats = contest.zeros(float[].class, LENGTH);
    FoldRowsLauncher.toSmallFloats(Range.of(LENGTH), contest.random(int[].class, LENGTH), floats);
    return floats;
  }

  void kernels() {
    Range range = Range.of(LENGTH);
    Slice<float[]> a = smallFloats();
    Slice<float[]> b = smallFloats();
    Slice<float[]> sum = contest.zeros(float[].class, 1);
    Slice<Best[]> best = contest.zeros(Best[].class, 1);
    contest
        .row("dot product, as a kernel", LENGTH, "dot")
        .reads(a, b)
        .writes(contest.zeros(float[].class, 1), sum)
        .time(() -> FoldRowsLauncher.dotInto(range, a, b, sum));
    contest
        .row("argmax, as a kernel", LENGTH, "argmax")
        .reads(a)
        .writes(contest.zeros(Best[].class, 1), best)
        .time(() -> FoldRowsLauncher.argmaxInto(range, a, best));
  }

  void folds() {
    Slice<int[]> ints = contest.random(int[].class, LENGTH);
    Slice<double[]> doubles = contest.zeros(double[].class, LENGTH / 2);
    FoldRowsLauncher.toDoubles(Range.of(LENGTH / 2), ints, doubles);
    ofType(ints, List.of(Fold.INT_SUM, Fold.INT_MIN, Fold.INT_MAX));
    ofType(ints.reinterpret(long[].class), List.of(Fold.LONG_SUM, Fold.LONG_MIN, Fold.LONG_MAX));
    ofType(smallFloats(), List.of(Fold.FLOAT_SUM, Fold.FLOAT_MIN, Fold.FLOAT_MAX));
    ofType(doubles, List.of(Fold.DOUBLE_SUM, Fold.DOUBLE_MIN, Fold.DOUBLE_MAX));

    Fold<Affine[]> chain =
        Fold.of(Affine[].class, new Affine(1, 0), new FoldRowsLauncher.ChainFunction());
    Slice<Affine[]> in = ints.reinterpret(Affine[].class);
    Slice<Affine[]> ours = contest.zeros(Affine[].class, in.length());
    contest
        .row("scan by a user's operator, 8 bytes", in.length(), "scan_affine")
        .reads(in)
        .writes(contest.zeros(Affine[].class, in.length()), ours)
        .time(() -> chain.inclusiveScan(in, ours, contest.stream));
  }

  private <A> void ofType(Slice<A> in, List<Fold<A>> folds) {
    String type = in.arrayType().getComponentType().getName();
    Slice<A> theirs = contest.zeros(in.arrayType(), in.length());
    Slice<A> ours = contest.zeros(in.arrayType(), in.length());
    Slice<A> result = ours.slice(0, 1);
    for (int i = 0; i < folds.size(); i++) {
      Fold<A> fold = folds.get(i);
      String operator = List.of("sum", "min", "max").get(i);
      contest
          .row("reduce, " + type + " " + operator, in.length(), "reduce_" + type + "_" + operator)
          .reads(in)
          .writes(theirs, result)
          .time(() -> fold.reduce(in, result, contest.stream));
      contest
          .row("scan, " + type + " " + operator, in.length(), "scan_" + type + "_" + operator)
          .reads(in)
          .writes(theirs, ours)
          .time(() -> fold.inclusiveScan(in, ours, contest.stream));
    }
  }
}
