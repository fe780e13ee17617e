package dev.cudakernel.algorithms;

import dev.cudakernel.CudaRecord;
import dev.cudakernel.DeviceFunction;
import java.util.function.IntPredicate;

/**
 * What a kernel needs to select or partition, which {@link Compaction#select(long, Slice,
 * CudaStream, java.util.function.BiConsumer)} passes to it. Only the library gives the components a
 * meaning.
 *
 * @param length how many indices are tested
 * @param states zeros, through which blocks pass their counts
 * @param count one element, which gets how many indices were kept
 */
@CudaRecord
@DeviceFunction
@SuppressWarnings("ArrayRecordComponent")
public record SelectPass(int length, int[] states, int[] count) {
  /** Puts an element where it belongs. */
  @FunctionalInterface
  public interface Move {
    /**
     * Called once for an index.
     *
     * @param from the index
     * @param to how many lower indices went the same way
     */
    void apply(int from, int to);
  }

  /**
   * The kernel's whole work: it tests each index once, and moves those that pass. The moves must
   * not write what the tests or other moves read.
   *
   * @param scratch {@code Shared.dynamicChars()}
   * @param test whether to keep an index
   * @param kept what to do with one that is kept
   */
  public void select(char[] scratch, IntPredicate test, Move kept) {
    var unused = new SelectTile(this, scratch).run(test, kept, false, (from, to) -> {});
  }

  /** Like {@link #select}, and it also moves the indices that fail the test. */
  public void partition(char[] scratch, IntPredicate test, Move kept, Move rejected) {
    var unused = new SelectTile(this, scratch).run(test, kept, true, rejected);
  }
}
