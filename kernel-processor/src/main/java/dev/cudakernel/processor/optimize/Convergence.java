package dev.cudakernel.processor.optimize;

import dev.cudakernel.Intrinsic;
import dev.cudakernel.Warp;
import dev.cudakernel.processor.analysis.ArrayFlow;
import dev.cudakernel.processor.analysis.Cooperation;
import dev.cudakernel.processor.analysis.FaultingFunctions;
import dev.cudakernel.processor.analysis.Hazards;
import dev.cudakernel.processor.analysis.Uniformity;
import dev.cudakernel.processor.ir.Builtin;
import dev.cudakernel.processor.ir.Expr;
import dev.cudakernel.processor.ir.Function;
import dev.cudakernel.processor.ir.Label;
import dev.cudakernel.processor.ir.MethodId;
import dev.cudakernel.processor.ir.Program;
import dev.cudakernel.processor.ir.Stmt;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * Drops the tests that a warp or a warp group is whole, where it must be. It is whole at the start
 * of a block of a fitting size, or after such a test, until some of its threads take another way or
 * may have faulted. So what stays is one test after each such place.
 */
public final class Convergence {
  private static final int GROUP = 4 * Warp.SIZE;

  /**
   * The threads at a place.
   *
   * @param intact the {@link Uniformity grain} in which threads are absent from it
   * @param filled the grain that the block's size fills, so that no run is cut short by its end
   */
  private record Present(int intact, int filled) {
    Present dividedBy(int grain) {
      return new Present(Math.min(intact, grain), filled);
    }
  }

  private final Uniformity uniformity;
  private final Set<MethodId> stopping;
  private final Predicate<Stmt.Loop> isWatched;

  /** Whether the result counts only if no test is left, so that none can end any thread. */
  private final boolean expectsNoGuards;

  private Convergence(
      Uniformity uniformity,
      Set<MethodId> stopping,
      Predicate<Stmt.Loop> isWatched,
      boolean expectsNoGuards) {
    this.uniformity = uniformity;
    this.stopping = stopping;
    this.isWatched = isWatched;
    this.expectsNoGuards = expectsNoGuards;
  }

  /** Whether a statement tests that its warp or warp group is whole. */
  public static boolean isGuard(Stmt statement) {
    return threadsOf(statement) > 0;
  }

  /** How many threads a statement requires to be there, or 0. */
  private static int threadsOf(Stmt statement) {
    Expr.Apply test = Builtin.requiredBy(statement);
    Builtin which = test == null ? null : Builtin.of(test.code());
    return which == Builtin.IS_WHOLE_GROUP ? GROUP : which == Builtin.IS_WHOLE_WARP ? Warp.SIZE : 0;
  }

  /**
   * Drops all tests of each copy of the kernel in which nothing else can fault, and none can fail.
   * No thread of such a copy need ever look for a fault.
   */
  static Program prove(Program program) {
    if (!hasGuards(program) || mayMissBlocks(program)) {
      return program;
    }
    Program hoped = rewrite(program, loop -> false, true);
    Set<MethodId> faulting = FaultingFunctions.of(hoped);
    return program.withFunctions(
        IntStream.range(0, program.functions().size())
            .mapToObj(
                i -> {
                  MethodId id = program.functions().get(i).id();
                  return (program.isRoot(id) && !faulting.contains(id) ? hoped : program)
                      .functions()
                      .get(i);
                })
            .toList());
  }

  /**
   * Drops the tests that repeat another. It runs after {@link FaultStops}, since it must see every
   * place where a thread may stop.
   */
  static Program thin(Program program) {
    if (!hasGuards(program)) {
      return program;
    }
    Cooperation cooperation = new Cooperation(program);
    return rewrite(program, cooperation::maySpin, false);
  }

  /** Whether a block may wait for one that has not started, and so must watch for that. */
  private static boolean mayMissBlocks(Program program) {
    return new Cooperation(program).crossesBlocks()
        && Hazards.needsSoundInput(program, ArrayFlow.ofKernel(program));
  }

  private static boolean hasGuards(Program program) {
    return program.functions().stream()
        .flatMap(f -> f.statements().stream())
        .anyMatch(Convergence::isGuard);
  }

  private static Program rewrite(
      Program program, Predicate<Stmt.Loop> isWatched, boolean expectsNoGuards) {
    // A function without checks of its own may still look for the faults of others.
    Set<MethodId> stopping = FaultingFunctions.of(program);
    for (Function function : program.functions()) {
      if (function.statements().stream().anyMatch(s -> mayStop(s, stopping, isWatched))) {
        stopping.add(function.id());
      }
    }
    int threads = program.options().blockDim().stream().reduce((a, b) -> a * b).orElse(1);
    List<Function> functions = new ArrayList<>();
    for (Function function : program.functions()) {
      int intact = program.isRoot(function.id()) ? Uniformity.BLOCK : 1;
      Convergence pass =
          new Convergence(new Uniformity(function, program), stopping, isWatched, expectsNoGuards);
      functions.add(
          function.withBody(
              pass.rewrite(function.body(), new Present(intact, Integer.lowestOneBit(threads)))));
    }
    return program.withFunctions(functions);
  }

  private List<Stmt> rewrite(List<Stmt> statements, Present atStart) {
    List<Stmt> result = new ArrayList<>();
    Present present = atStart;
    for (Stmt statement : statements) {
      int needed = threadsOf(statement);
      if (needed == 0) {
        result.add(rewriteInside(statement, present));
        present = present.dividedBy(departures(statement, new HashSet<>()));
      } else if (Math.min(present.intact, present.filled) < needed) {
        result.add(statement);
        present = new Present(needed, Math.max(needed, present.filled));
      }
    }
    return result;
  }

  private Stmt rewriteInside(Stmt statement, Present before) {
    Present entering = before.dividedBy(uniformity.division(statement));
    if (statement instanceof Stmt.If branch) {
      int first = uniformity.firstThreads(branch.condition());
      Present picked =
          first == 0
              ? entering
              : new Present(
                  entering.intact, Math.max(entering.filled, Integer.lowestOneBit(first)));
      return new Stmt.If(
          branch.at(),
          branch.condition(),
          rewrite(branch.then(), picked),
          rewrite(branch.otherwise(), entering));
    }
    // A later pass, or a later case, comes after all that may happen in the others.
    Present inside =
        statement instanceof Stmt.Block
            ? entering
            : entering.dividedBy(departures(statement, new HashSet<>()));
    return statement.map(expr -> expr, body -> rewrite(body, inside));
  }

  /** The grain in which threads may leave a statement and not come to its end. */
  private int departures(Stmt statement, Set<Label> inner) {
    inner.add(statement.ownLabel());
    int grain = Uniformity.BLOCK;
    for (List<Stmt> body : statement.bodies()) {
      for (Stmt nested : body) {
        grain = Math.min(grain, departures(nested, inner));
      }
    }
    if (mayStop(statement, stopping, isWatched)) {
      return 1;
    }
    boolean leaves =
        (FaultingFunctions.mayFault(statement, stopping)
                && !(expectsNoGuards && isGuard(statement)))
            || statement instanceof Stmt.Return
            || (statement instanceof Stmt.Break exit && !inner.contains(exit.label()))
            || (statement instanceof Stmt.Continue next && !inner.contains(next.label()));
    return leaves ? Math.min(uniformity.control(statement), uniformity.division(statement)) : grain;
  }

  /** Whether a thread may end here because of another's fault, or inside a function. */
  private static boolean mayStop(
      Stmt statement, Set<MethodId> stopping, Predicate<Stmt.Loop> isWatched) {
    return (statement instanceof Stmt.Loop loop && isWatched.test(loop))
        || Builtin.invokedBy(statement) == Builtin.STOP_IF_FAULTED
        || Builtin.invokedBy(statement) == Builtin.MEET_WATCHED
        || (statement instanceof Stmt.Invoke invoke
            && invoke.code().effect() == Intrinsic.Effect.GRID)
        || (statement instanceof Stmt.Call call && stopping.contains(call.callee()));
  }
}
