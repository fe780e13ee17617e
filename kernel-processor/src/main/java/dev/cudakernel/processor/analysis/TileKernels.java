package dev.cudakernel.processor.analysis;

import dev.cudakernel.processor.ir.Builtin;
import dev.cudakernel.processor.ir.Function;
import dev.cudakernel.processor.ir.MethodId;
import dev.cudakernel.processor.ir.Program;
import dev.cudakernel.processor.ir.Stmt;
import java.util.List;
import java.util.Set;

/** What follows from the way in which the library of tiles makes threads wait. */
public final class TileKernels {
  private TileKernels() {}

  /** Whether a program uses tiles. */
  public static boolean includes(Program program) {
    return Builtin.TILE_PADDING.isInvokedIn(program);
  }

  /**
   * Whether a copy of a kernel with tiles can fault only in all threads of a block at one place,
   * and no thread needs to look for that. A wait for a tile needs only what the other threads do
   * before they come to the same wait, which they have done if they fault at a later place.
   *
   * @param faulting the helpers that may fault
   */
  static boolean failsByBlocks(Function kernel, Program program, Set<MethodId> faulting) {
    if (!includes(program)) {
      return false;
    }
    Cooperation cooperation = new Cooperation(program);
    Uniformity uniformity = new Uniformity(kernel, program);
    for (Stmt statement : kernel.statements()) {
      boolean divides =
          FaultingFunctions.mayFault(statement, faulting)
              && (statement instanceof Stmt.Call || !uniformity.isCommonToBlock(statement));
      if (divides) {
        return false;
      }
    }
    return !cooperation.crossesBlocks()
        && program.functions().stream()
            .flatMap(function -> function.statements().stream())
            .noneMatch(
                s -> s instanceof Stmt.Loop loop && cooperation.maySpin(loop) && polls(loop));
  }

  /** Whether a loop may wait for something other than a tile, or a barrier of its block. */
  private static boolean polls(Stmt.Loop loop) {
    return Stmt.flatten(List.of(loop)).stream()
        .anyMatch(
            s ->
                s instanceof Stmt.Invoke invoke
                    && Builtin.of(invoke.code()) != Builtin.TILE_BARRIER
                    && Builtin.of(invoke.code()) != Builtin.TILE_BOX
                    && invoke.code().communicates()
                    && !invoke.code().waits());
  }
}
