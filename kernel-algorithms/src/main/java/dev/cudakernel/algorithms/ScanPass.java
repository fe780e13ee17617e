package dev.cudakernel.algorithms;

import static dev.cudakernel.Gpu.blockDim;

import dev.cudakernel.CudaRecord;
import dev.cudakernel.DeviceFunction;
import dev.cudakernel.Shared;
import dev.cudakernel.Warp;
import java.util.function.BinaryOperator;

/**
 * What one launch of a reduce or scan does, which {@link Fold} passes to its kernel. Only the
 * library gives the components a meaning.
 *
 * @param kind what the launch writes. A reduce writes one result for each segment
 * @param offsets the segments
 * @param splits where each block starts, or nothing for a scan without segments
 * @param states zeros, through which blocks pass their totals
 */
@CudaRecord
@DeviceFunction
@SuppressWarnings("ArrayRecordComponent")
public record ScanPass(FoldPass.Kind kind, int[] offsets, int[] splits, long[] states) {
  /** The elements for each thread of a user's kernel. Their compiled kernels rely on it. */
  static final int ITEMS = 15;

  /**
   * The kernel's whole work. The first four arguments are the kernel's own.
   *
   * @param <T> the record that is combined
   * @param in the elements
   * @param totals room for the blocks' totals
   * @param out the results
   * @param identity what leaves any value unchanged
   * @param tile {@code Shared.dynamicLike(in)}
   * @param operator an associative one, which gets its operands in the order of the input
   */
  public <T> void run(
      T[] in, T[] totals, T[] out, T identity, T[] tile, BinaryOperator<T> operator) {
    Shared.require(tile);
    int threads = blockDim.x();
    Tiling.require(
        threads >= Warp.SIZE
            && threads <= Tiling.MAX_THREADS
            && Rows.place(ITEMS - 1, ITEMS) < tile.length
            && threads * ITEMS + LookBack.SCRATCH <= tile.length);
    new ScanTile<>(this, tile, ITEMS, identity, operator)
        .run(in, new LookBack.Flagged<>(totals, states), out);
  }
}
