package dev.cudakernel.algorithms;

import static dev.cudakernel.Gpu.blockIdx;
import static dev.cudakernel.Gpu.syncThreads;
import static dev.cudakernel.Gpu.threadIdx;

import dev.cudakernel.DeviceFunction;
import dev.cudakernel.Local;
import dev.cudakernel.Shared;
import dev.cudakernel.Unroll;
import dev.cudakernel.Warp;
import java.util.function.BinaryOperator;

/**
 * What one launch of a reduce or scan does, which {@link Fold} passes to its kernel. Each block
 * takes one stretch of the input, so the order of the operations depends on the length alone.
 *
 * <pre>{@code
 * @CudaKernel(signature = FoldKernel.class, blockDim = FoldPass.THREADS)
 * static void join(Span[] in, Span[] partial, Span[] out, FoldPass pass) {
 *   Span[] scratch = Shared.like(in, FoldPass.SCRATCH);
 *   pass.run(in, partial, out, scratch, Span.NONE, Span::join);
 * }
 * }</pre>
 *
 * @param kind what the launch does
 * @param stretch the elements for each block
 * @param carries whether {@code partial} has, for each block, the sum of the blocks before it
 */
@DeviceFunction
public record FoldPass(Kind kind, int stretch, boolean carries) {
  /** The block size that the kernel must declare. */
  public static final int THREADS = 256;

  /** The length of the shared array that the kernel must declare. */
  public static final int SCRATCH = THREADS / Warp.SIZE;

  private static final int ROWS = 8;

  /** How many elements a block handles at a time. */
  static final int TILE = THREADS * ROWS;

  /** What a launch does. */
  public enum Kind {
    /** The launch writes one sum for each block. */
    REDUCE,
    /** The launch writes the sum through each element. */
    INCLUSIVE,
    /** The launch writes the sum before each element. */
    EXCLUSIVE
  }

  /**
   * The kernel's whole work.
   *
   * @param <T> the record that is combined
   * @param in the kernel's argument of that name: the elements
   * @param partial the kernel's argument of that name: a sum for each block
   * @param out the kernel's argument of that name: the results
   * @param scratch a shared array of {@link #SCRATCH} elements
   * @param identity what leaves any value unchanged
   * @param operator an associative one, which gets its operands in the order of the input
   */
  public <T> void run(
      T[] in, T[] partial, T[] out, T[] scratch, T identity, BinaryOperator<T> operator) {
    Shared.require(scratch);
    int start = blockIdx.x() * stretch;
    int count = Math.min(stretch, in.length - start);
    int warp = threadIdx.x() / Warp.SIZE;
    T[] row = Local.like(in, ROWS);
    T carry = carries ? partial[blockIdx.x()] : identity;
    for (int done = 0; done < count; done += TILE) {
      // A warp takes rows of 32 neighbours, so that records of any size move in whole lines.
      int first = done + warp * ROWS * Warp.SIZE + Warp.laneId();
      for (@Unroll int i = 0; i < ROWS; i++) {
        int at = first + i * Warp.SIZE;
        row[i] = at < count ? in[start + at] : identity;
      }
      T ofWarp = identity;
      for (@Unroll int i = 0; i < ROWS; i++) {
        T through = operator.apply(ofWarp, WarpFold.inclusiveScan(row[i], operator));
        row[i] = through;
        if (kind == Kind.EXCLUSIVE) {
          T before = Warp.shuffleUp(through, 1);
          row[i] = Warp.laneId() == 0 ? ofWarp : before;
        }
        ofWarp = Warp.shuffle(through, Warp.SIZE - 1);
      }
      if (Warp.laneId() == 0) {
        scratch[warp] = ofWarp;
      }
      syncThreads();
      T beforeWarp = carry;
      for (@Unroll int other = 0; other < SCRATCH; other++) {
        if (other == warp) {
          beforeWarp = carry;
        }
        carry = operator.apply(carry, scratch[other]);
      }
      syncThreads();
      for (@Unroll int i = 0; i < ROWS; i++) {
        int at = first + i * Warp.SIZE;
        if (kind != Kind.REDUCE && at < count) {
          out[start + at] = operator.apply(beforeWarp, row[i]);
        }
      }
    }
    if (kind == Kind.REDUCE && threadIdx.x() == 0) {
      out[blockIdx.x()] = carry;
    }
  }

  /** Like {@link #run}, and faster, for an operator whose operands may also be swapped. */
  public <T> void runCommutative(
      T[] in, T[] partial, T[] out, T[] scratch, T identity, BinaryOperator<T> operator) {
    if (kind != Kind.REDUCE) {
      run(in, partial, out, scratch, identity, operator);
      return;
    }
    int start = blockIdx.x() * stretch;
    int count = Math.min(stretch, in.length - start);
    T sum = identity;
    T[] batch = Local.like(in, 2 * ROWS);
    for (int first = threadIdx.x(); first < count; first += 2 * TILE) {
      for (@Unroll int i = 0; i < batch.length; i++) {
        int at = first + i * THREADS;
        batch[i] = at < count ? in[start + at] : identity;
      }
      for (@Unroll int i = 0; i < batch.length; i++) {
        sum = operator.apply(sum, batch[i]);
      }
    }
    sum = BlockFold.reduce(sum, scratch, operator);
    if (threadIdx.x() == 0) {
      out[blockIdx.x()] = sum;
    }
  }
}
