package dev.cudakernel;

import dev.cudakernel.Intrinsic.Effect;

/**
 * Moves registers between the warp groups of a block: CUDA's {@code setmaxnreg}. A group is 128
 * threads, from a multiple of 128 on. One that only starts copies gives up registers, and those
 * that hold sums take them.
 *
 * <pre>{@code
 * // With blockDim = 384 and minBlocks = 1, each thread starts with 168.
 * if (threadIdx.x() < 128) {
 *   Registers.decreaseTo(40);
 *   produce(tiles, barriers);
 * } else {
 *   Registers.increaseTo(232);
 *   consume(tiles, barriers);
 * }
 * }</pre>
 *
 * <p>An increase waits for its registers, and would wait for ever if nobody gave them up. So javac
 * refuses a kernel unless it can see all of this:
 *
 * <ul>
 *   <li>It declares a {@code blockDim} of whole groups, and {@code minBlocks}. A thread then starts
 *       with 65,536 ÷ (threads × {@code minBlocks}) registers, rounded down to a multiple of 8.
 *   <li>All threads come to one {@code if}, outside any loop, whose conditions depend only on
 *       {@code threadIdx} and constants. Each then makes one call, before it does anything else,
 *       and the same one as the rest of its group.
 *   <li>Each count is a constant, and together they are no more than the block started with.
 * </ul>
 *
 * <p>If a thread has faulted by then, its whole block ends before that {@code if}. On the CPU
 * device the calls do nothing.
 */
public final class Registers {
  private Registers() {}

  /**
   * Gives up all but so many of each thread's registers.
   *
   * @param count a multiple of 8, from 24 up to the number that the thread started with
   */
  @Intrinsic(
      value = "java::decrease_registers<$0>()",
      effect = Effect.COLLECTIVE,
      architecture = "sm_90a")
  public static void decreaseTo(int count) {}

  /**
   * Waits until each thread can have so many registers.
   *
   * @param count a multiple of 8, above the number that the thread started with and at most 256
   */
  @Intrinsic(
      value = "java::increase_registers<$0>()",
      effect = Effect.COLLECTIVE,
      architecture = "sm_90a")
  public static void increaseTo(int count) {}
}
