package dev.cudakernel.algorithms;

import dev.cudakernel.CudaRecord;
import dev.cudakernel.DeviceFunction;
import java.util.Comparator;
import java.util.function.BiPredicate;

/**
 * What one launch of a sort by a comparator does, which {@link MergeSort} passes to its kernel.
 * Only the library gives the components a meaning.
 *
 * @param step what the launch does
 * @param roundsLeft the rounds of merges from this one on
 * @param offsets the segments
 * @param splits where each tile starts
 * @param jobs the merges of this round
 * @param mostRounds one element, with the rounds that the longest segment needs
 */
@CudaRecord
@DeviceFunction
@SuppressWarnings("ArrayRecordComponent")
public record MergePass(
    Step step, int roundsLeft, int[] offsets, int[] splits, int[] jobs, int[] mostRounds) {

  /** What a launch does. */
  public enum Step {
    /** Each block sorts a tile. */
    SORT,
    /** The launch divides the merges of a round among blocks. */
    CUT,
    /** The launch does those merges. */
    MERGE
  }

  /**
   * The kernel's whole work.
   *
   * @param <T> the record that is sorted
   * @param in the first array that the kernel was given
   * @param out the second
   * @param tile {@code Shared.dynamicLike(in)}, or for primitives {@code Shared.dynamicInts()} and
   *     its like
   * @param comparator the order
   */
  public <T> void sort(T[] in, T[] out, T[] tile, Comparator<? super T> comparator) {
    run(
        new Boxes.OfValues<>(in),
        new Boxes.OfValues<>(out),
        new Boxes.OfValues<>(tile),
        (a, b) -> comparator.compare(a, b) < 0);
  }

  /** Like {@link #sort(Object[], Object[], Object[], Comparator)}, for ints. */
  public void sort(int[] in, int[] out, int[] tile, Comparator<Integer> comparator) {
    run(
        new Boxes.OfInts(in),
        new Boxes.OfInts(out),
        new Boxes.OfInts(tile),
        (a, b) -> comparator.compare(a.value(), b.value()) < 0);
  }

  /** Like {@link #sort(Object[], Object[], Object[], Comparator)}, for longs. */
  public void sort(long[] in, long[] out, long[] tile, Comparator<Long> comparator) {
    run(
        new Boxes.OfLongs(in),
        new Boxes.OfLongs(out),
        new Boxes.OfLongs(tile),
        (a, b) -> comparator.compare(a.value(), b.value()) < 0);
  }

  /** Like {@link #sort(Object[], Object[], Object[], Comparator)}, for floats. */
  public void sort(float[] in, float[] out, float[] tile, Comparator<Float> comparator) {
    run(
        new Boxes.OfFloats(in),
        new Boxes.OfFloats(out),
        new Boxes.OfFloats(tile),
        (a, b) -> comparator.compare(a.value(), b.value()) < 0);
  }

  /** Like {@link #sort(Object[], Object[], Object[], Comparator)}, for doubles. */
  public void sort(double[] in, double[] out, double[] tile, Comparator<Double> comparator) {
    run(
        new Boxes.OfDoubles(in),
        new Boxes.OfDoubles(out),
        new Boxes.OfDoubles(tile),
        (a, b) -> comparator.compare(a.value(), b.value()) < 0);
  }

  private <T> void run(
      Boxes.Cells<T> in, Boxes.Cells<T> out, Boxes.Cells<T> tile, BiPredicate<T, T> precedes) {
    tile.requireShared();
    MergeSteps<T> steps = new MergeSteps<>(this, new MergeTile<>(tile, precedes, false));
    switch (step) {
      case SORT -> steps.sortTiles(in, out);
      case CUT -> steps.cutRuns(in);
      case MERGE -> steps.merge(in, in, out);
    }
  }
}
