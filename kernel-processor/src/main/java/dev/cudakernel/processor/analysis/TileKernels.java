package dev.cudakernel.processor.analysis;

import dev.cudakernel.processor.ir.Builtin;
import dev.cudakernel.processor.ir.Function;
import dev.cudakernel.processor.ir.MethodId;
import dev.cudakernel.processor.ir.Program;
import dev.cudakernel.processor.ir.Stmt;
import dev.cudakernel.processor.ir.Variable;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Predicate;

/** What follows from the way in which the library of tiles makes threads wait. */
public final class TileKernels {
  private TileKernels() {}

  /** Whether a program uses tiles. */
  public static boolean includes(Program program) {
    return Builtin.TILE_PADDING.isInvokedIn(program);
  }

  /**
   * Whether no thread of a copy of a kernel with tiles needs to look for the faults of others. That
   * holds if each fault is one of a whole block at one place, or comes after all that it could
   * endanger. A wait for a tile needs only what the other threads do before they come to the same
   * wait, which they have done if they fault at a later place.
   *
   * @param faulting the helpers that may fault
   */
  static boolean faultsHarmlessly(Function kernel, Program program, Set<MethodId> faulting) {
    if (!includes(program)) {
      return false;
    }
    Cooperation cooperation = new Cooperation(program);
    Uniformity uniformity = new Uniformity(kernel, program);
    Predicate<Stmt> divides =
        s ->
            FaultingFunctions.mayFault(s, faulting)
                && (s instanceof Stmt.Call || !uniformity.isCommonToBlock(s));
    List<Stmt> afterDividing =
        kernel.body().stream()
            .dropWhile(s -> Stmt.flatten(List.of(s)).stream().noneMatch(divides))
            .toList();
    return program.statementsFrom(kernel.id()).stream().noneMatch(TileKernels::hearsOtherBlocks)
        && kernel.statements().stream().noneMatch(s -> spins(s, cooperation) && polls(s))
        && isPastAllDanger(Stmt.flatten(afterDividing), kernel, program, cooperation)
        && !helpersLookForFaults(kernel, program, cooperation);
  }

  /** An atomic operation whose result is not used tells a block nothing. */
  private static boolean hearsOtherBlocks(Stmt statement) {
    return Cooperation.mayCrossBlocks(statement)
        && (Builtin.invokedBy(statement) != Builtin.ATOMIC || statement.target() != null);
  }

  /** Whether some statements of the kernel may run though some threads of the block have ended. */
  private static boolean isPastAllDanger(
      List<Stmt> statements, Function kernel, Program program, Cooperation cooperation) {
    if (statements.isEmpty()) {
      return true;
    }
    BiPredicate<MethodId, Stmt> isHazard = Hazards.afterFaultOfAnotherThread(program);
    BiPredicate<MethodId, Stmt> needsAll =
        (function, s) -> isHazard.test(function, s) || spins(s, cooperation) || countsThreads(s);
    return statements.stream().noneMatch(s -> needsAll.test(kernel.id(), s))
        && !anyInHelpers(statements, program, needsAll);
  }

  /** Whether it is an instruction of a whole warp or group, or a barrier with a count. */
  private static boolean countsThreads(Stmt statement) {
    return statement instanceof Stmt.Invoke invoke
        && invoke.code().waits()
        && switch (Builtin.of(invoke.code())) {
          case BARRIER, WARP_CALL, WARP_VOTE, WARP_BROADCAST -> false;
          default -> true;
        };
  }

  /** Tests the statements of all the helpers that some statements reach. */
  private static boolean anyInHelpers(
      List<Stmt> statements, Program program, BiPredicate<MethodId, Stmt> test) {
    Set<MethodId> reached = new HashSet<>();
    Deque<Stmt> left = new ArrayDeque<>(statements);
    while (!left.isEmpty()) {
      if (left.pop() instanceof Stmt.Call call && reached.add(call.callee())) {
        List<Stmt> inside = program.function(call.callee()).statements();
        if (inside.stream().anyMatch(s -> test.test(call.callee(), s))) {
          return true;
        }
        left.addAll(inside);
      }
    }
    return false;
  }

  /**
   * A helper serves every copy of a kernel, and so keeps its tests for others' faults. A fault in
   * another block could then end some threads of this one, and leave the rest waiting.
   */
  private static boolean helpersLookForFaults(
      Function kernel, Program program, Cooperation cooperation) {
    List<Stmt> all = kernel.statements();
    if (anyInHelpers(all, program, (helper, s) -> spins(s, cooperation))) {
      return true;
    }
    return anyInHelpers(
            all, program, (helper, s) -> s instanceof Stmt.Invoke call && call.code().waits())
        && anyInHelpers(all, program, Hazards.afterFaultOfAnotherThread(program));
  }

  private static boolean spins(Stmt statement, Cooperation cooperation) {
    return statement instanceof Stmt.Loop loop && cooperation.maySpin(loop);
  }

  /**
   * The arguments that hold the same values for all threads of a kernel with tiles. No array that
   * is written, here or by a kernel that is still running, can be one of them.
   */
  static Set<Variable> constantArguments(Program program) {
    if (!includes(program) || new Cooperation(program).startsEarly()) {
      return Set.of();
    }
    ArrayFlow flow = ArrayFlow.ofKernel(program);
    Set<Variable> constant = new HashSet<>(program.arguments());
    constant.removeAll(Stmt.assignedIn(program.kernel().body()));
    for (Variable written : program.arguments()) {
      if (flow.writes(written)) {
        constant.removeIf(other -> other.type().equals(written.type()));
      }
    }
    return constant;
  }

  /** Whether a loop may wait for something other than a tile, or a barrier of its block. */
  private static boolean polls(Stmt loop) {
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
