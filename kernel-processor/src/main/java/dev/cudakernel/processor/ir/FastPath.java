package dev.cudakernel.processor.ir;

import dev.cudakernel.internal.KernelDescriptor;
import dev.cudakernel.internal.Precondition;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Copies of a kernel for launches that meet a precondition.
 *
 * @param suffix ends the name of its entry
 * @param unaliased whether it also demands that no written array is passed twice
 * @param function the kernel without the checks that the precondition makes needless
 * @param alignments the bytes that the precondition says some arrays are aligned to
 * @param vectorized null unless each thread takes several first indices, as the elements of a
 *     vector
 * @param coarse null unless each block takes the work of several
 */
public record FastPath(
    String suffix,
    MethodId function,
    Precondition precondition,
    boolean unaliased,
    Map<Variable, Integer> alignments,
    @Nullable Vectorized vectorized,
    KernelDescriptor.@Nullable Coarse coarse) {
  private static final int MANY_ELEMENTS = 56;

  /** Whether only a launch that meets the precondition reaches a function. */
  public boolean includes(MethodId id) {
    return id.equals(function) || (vectorized != null && id.equals(vectorized.function));
  }

  /**
   * How a thread takes consecutive indices, with one wide access for each run of elements.
   *
   * @param function the kernel for one index. After the kernel's own parameters it takes, for each
   *     run, an array of just its element and the neighbours that it reads, and for a written run
   *     an array of just a flag that it sets
   * @param count the indices of one thread
   */
  public record Vectorized(MethodId function, int count, List<Run> runs) {
    /** Whether the elements take so many registers that few threads fit on a multiprocessor. */
    public boolean needsManyRegisters() {
      return runs.stream().mapToInt(run -> run.before + count + run.after).sum() > MANY_ELEMENTS;
    }
  }

  /**
   * Elements of an array parameter that follow each other as the first index grows.
   *
   * @param array the parameter, or one of its rows in terms of the parameters
   * @param index where the run is, given the kernel's parameters. If it is the constant 0, it does
   *     not move, and all calls share it
   * @param before how many elements before its own a call also reads
   * @param after the same for those that follow
   */
  public record Run(Expr array, Expr index, boolean read, boolean written, int before, int after) {}
}
