package dev.cudakernel.processor.optimize;

import dev.cudakernel.internal.KernelDescriptor;
import dev.cudakernel.processor.analysis.ArrayFlow;
import dev.cudakernel.processor.analysis.Cooperation;
import dev.cudakernel.processor.analysis.FaultingFunctions;
import dev.cudakernel.processor.analysis.Hazards;
import dev.cudakernel.processor.ir.Builtin;
import dev.cudakernel.processor.ir.Expr;
import dev.cudakernel.processor.ir.Function;
import dev.cudakernel.processor.ir.MethodId;
import dev.cudakernel.processor.ir.Program;
import dev.cudakernel.processor.ir.Stmt;
import dev.cudakernel.processor.ir.Thrown;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * Ends the threads that a fault elsewhere has endangered. A thread that faults simply exits, so the
 * others pass their next barrier or warp call without what it would have brought. This pass puts a
 * test for a fault between each such wait and the next of the {@link Hazards}. A kernel that only
 * computes with what it is given gets none.
 */
final class FaultStops {
  private final BiPredicate<MethodId, Stmt> isHazard;
  private final Set<MethodId> waiting = new HashSet<>();
  private final Set<MethodId> hazardous = new HashSet<>();

  private FaultStops(Program program) {
    this.isHazard = Hazards.afterFaultOfAnotherThread(program);
  }

  static Program insert(Program original) {
    Cooperation cooperation = new Cooperation(original);
    Program program =
        cooperation.startsEarly() && Hazards.needsSoundInput(original, ArrayFlow.ofKernel(original))
            ? original.mapBodies(FaultStops::afterPrerequisites)
            : original;
    Set<MethodId> faulting = FaultingFunctions.of(program);
    if (!cooperation.waits() || faulting.isEmpty()) {
      return program;
    }
    FaultStops pass = new FaultStops(program);
    List<Function> functions = new ArrayList<>();
    for (Function function : program.functions()) {
      // The optimiser may have proved that one copy of the kernel cannot fault.
      boolean safe = program.isRoot(function.id()) && !faulting.contains(function.id());
      functions.add(safe ? function : pass.rewrite(function));
    }
    return program.withFunctions(functions);
  }

  /** A kernel that starts early learns only after its wait whether its input was spoiled. */
  private static List<Stmt> afterPrerequisites(List<Stmt> statements) {
    List<Stmt> result = new ArrayList<>();
    for (Stmt statement : statements) {
      result.add(statement.map(expr -> expr, FaultStops::afterPrerequisites));
      if (Cooperation.awaitsPrerequisites(statement)) {
        Expr spoiled = Builtin.IS_SPOILED_AFTER_WAIT.apply(statement.at());
        Thrown thrown =
            new Thrown(IllegalStateException.class.getName(), KernelDescriptor.SPOILED_INPUT);
        result.add(new Stmt.Fault(statement.at(), spoiled, thrown, List.of(), false));
      }
    }
    return result;
  }

  private static boolean calls(Stmt statement, Set<MethodId> functions) {
    return statement instanceof Stmt.Call call && functions.contains(call.callee());
  }

  private static boolean holds(Stmt statement, Predicate<Stmt> test) {
    return Stmt.flatten(List.of(statement)).stream().anyMatch(test);
  }

  /** A caller tests before a call that leads to a hazard, so each function starts with no doubt. */
  private Function rewrite(Function function) {
    MethodId id = function.id();
    if (function.statements().stream().anyMatch(s -> isOrCallsHazard(id, s))) {
      hazardous.add(id);
    }
    if (function.statements().stream().anyMatch(s -> Optimizer.waits(s, waiting))) {
      waiting.add(id);
    }
    return function.withBody(rewrite(id, function.body(), false));
  }

  private boolean isOrCallsHazard(MethodId function, Stmt statement) {
    return isHazard.test(function, statement) || calls(statement, hazardous);
  }

  /** {@code waitedBefore} tells whether there may have been a wait since the last test. */
  private List<Stmt> rewrite(MethodId function, List<Stmt> statements, boolean waitedBefore) {
    List<Stmt> result = new ArrayList<>();
    boolean waited = waitedBefore;
    int runningUntil = 0;
    for (int i = 0; i < statements.size(); i++) {
      Stmt statement = statements.get(i);
      if (i < runningUntil) {
        result.add(statement);
        continue;
      }
      runningUntil = endOfTileProduct(statements, i);
      boolean waits = holds(statement, s -> Optimizer.waits(s, waiting));
      // With no wait inside it, one test serves for a whole loop or choice.
      boolean needsTest =
          waits
              ? isOrCallsHazard(function, statement)
              : holds(statement, s -> isOrCallsHazard(function, s));
      if (waited && needsTest) {
        result.add(beforeGuards(result), stop(statement));
        waited = false;
      }
      result.add(waits ? rewriteInside(function, statement, waited) : statement);
      waited |= waits;
    }
    return result;
  }

  /**
   * If a statement commits products of tiles, the place of the wait for them, and otherwise 0. A
   * test between the two would make the assembler run each product alone. None is needed, since
   * there the library only refills a stage whose barrier this thread has already waited at.
   */
  private static int endOfTileProduct(List<Stmt> statements, int commit) {
    if (Builtin.invokedBy(statements.get(commit)) != Builtin.GROUP_STEP) {
      return 0;
    }
    int before = commit - 1;
    while (before >= 0 && !holds(statements.get(before), FaultStops::isWait)) {
      before--;
    }
    if (before < 0
        || !holds(statements.get(before), s -> Builtin.invokedBy(s) == Builtin.TILE_PRODUCT)) {
      return 0;
    }
    return IntStream.range(commit + 1, statements.size())
        .filter(i -> isWait(statements.get(i)))
        .findFirst()
        .orElse(0);
  }

  private static boolean isWait(Stmt statement) {
    return statement instanceof Stmt.Invoke invoke && invoke.code().waits();
  }

  /** A thread that stops between a test for a whole warp and its instruction would undo that. */
  private static int beforeGuards(List<Stmt> statements) {
    int place = statements.size();
    for (int i = place - 1; i >= 0; i--) {
      if (Convergence.isGuard(statements.get(i))) {
        place = i;
      } else if (!(statements.get(i) instanceof Stmt.Declare)) {
        break;
      }
    }
    return place;
  }

  private Stmt rewriteInside(MethodId function, Stmt statement, boolean waited) {
    if (!(statement instanceof Stmt.Loop loop)) {
      boolean fallsThrough = statement instanceof Stmt.Switch;
      return statement.map(expr -> expr, body -> rewrite(function, body, waited || fallsThrough));
    }
    boolean mayRunAway = isHazard.test(function, loop);
    List<Stmt> body = rewrite(function, loop.body(), !mayRunAway);
    if (mayRunAway) {
      body.add(loop.unroll() == null ? 0 : 1, stop(loop));
    }
    return new Stmt.Loop(
        loop.at(), loop.label(), loop.condition(), body, rewrite(function, loop.update(), true));
  }

  private static Stmt stop(Stmt before) {
    return Builtin.STOP_IF_FAULTED.invoke(before.at());
  }
}
