package dev.cudakernel.processor.analysis;

import dev.cudakernel.Intrinsic;
import dev.cudakernel.processor.ir.BinaryOp;
import dev.cudakernel.processor.ir.Builtin;
import dev.cudakernel.processor.ir.Expr;
import dev.cudakernel.processor.ir.Exprs;
import dev.cudakernel.processor.ir.Function;
import dev.cudakernel.processor.ir.Label;
import dev.cudakernel.processor.ir.MethodId;
import dev.cudakernel.processor.ir.Program;
import dev.cudakernel.processor.ir.Stmt;
import dev.cudakernel.processor.ir.Variable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Where a kernel's threads exchange data, and where they may wait for each other. */
public final class Cooperation {
  private final Set<MethodId> communicating = new HashSet<>();
  private boolean waits;
  private boolean syncsGrid;
  private boolean startsEarly;
  private boolean crossesBlocks;

  public Cooperation(Program program) {
    for (Function function : program.functions()) {
      List<Stmt> statements = function.statements();
      if (statements.stream().anyMatch(this::communicates)) {
        communicating.add(function.id());
      }
      syncsGrid |=
          statements.stream()
              .anyMatch(
                  s ->
                      s instanceof Stmt.Invoke invoke
                          && invoke.code().effect() == Intrinsic.Effect.GRID);
      startsEarly |= statements.stream().anyMatch(Cooperation::awaitsPrerequisites);
      crossesBlocks |= statements.stream().anyMatch(Cooperation::mayCrossBlocks);
      waits |= statements.stream().anyMatch(this::waitsForOthers);
    }
  }

  /** Whether a thread may see another's writes while it runs. */
  public boolean communicates() {
    return !communicating.isEmpty();
  }

  /** Whether it may start while an earlier kernel still writes its arrays. */
  public boolean startsEarly() {
    return startsEarly;
  }

  public static boolean awaitsPrerequisites(Stmt statement) {
    return Builtin.invokedBy(statement) == Builtin.AWAIT_PREREQUISITES;
  }

  /** Whether one block may learn of what another does. */
  public boolean crossesBlocks() {
    return crossesBlocks;
  }

  static boolean mayCrossBlocks(Stmt statement) {
    return statement instanceof Stmt.Invoke invoke
        && invoke.code().communicates()
        && switch (Builtin.of(invoke.code())) {
          case ATOMIC, CLUSTER_ACCESS, CLUSTER_SYNC, FOREIGN -> true;
          default -> invoke.code().effect() == Intrinsic.Effect.GRID;
        };
  }

  public boolean syncsGrid() {
    return syncsGrid;
  }

  public boolean waits() {
    return waits;
  }

  private boolean communicates(Stmt statement) {
    return (statement instanceof Stmt.Invoke invoke && invoke.code().communicates())
        || (statement instanceof Stmt.Call call && communicating.contains(call.callee()));
  }

  private boolean waitsForOthers(Stmt statement) {
    return (statement instanceof Stmt.Invoke invoke && invoke.code().waits())
        || (statement instanceof Stmt.Loop loop && maySpin(loop));
  }

  /** Whether the loop's end may depend on another thread, which may have faulted. */
  public boolean maySpin(Stmt.Loop loop) {
    return !communicating.isEmpty()
        && Stmt.flatten(List.of(loop)).stream().anyMatch(this::communicates)
        && !isCounted(loop);
  }

  /** Whether its passes are fixed when it starts: a counter steps on, and nothing else ends it. */
  private static boolean isCounted(Stmt.Loop loop) {
    if (!loop.update().stream().allMatch(Stmt.Assign.class::isInstance) || hasOtherExit(loop)) {
      return false;
    }
    List<Expr> control = new ArrayList<>(List.of(loop.condition()));
    loop.update().forEach(step -> control.addAll(step.operands()));
    Set<Variable> changedInBody = new HashSet<>();
    Stmt.flatten(loop.body()).forEach(statement -> changedInBody.add(statement.target()));
    return loop.update().stream()
            .anyMatch(step -> loop.condition().variables().contains(step.target()))
        && control.stream()
            .allMatch(e -> !e.readsMemory() && Collections.disjoint(e.variables(), changedInBody));
  }

  /**
   * A loop with such an exit may be polling. Its counter then says nothing, since that may go round
   * in a ring, or be only a generous limit on the tries.
   */
  private static boolean hasOtherExit(Stmt.Loop loop) {
    List<Stmt> inside = Stmt.flatten(loop.body());
    Set<Label> inner = new HashSet<>();
    inside.forEach(statement -> inner.add(statement.ownLabel()));
    return inside.stream()
        .anyMatch(
            s ->
                s instanceof Stmt.Return
                    || (s instanceof Stmt.Fault fault && !fault.implicit() && !steps(loop))
                    || (s instanceof Stmt.Break exit && !inner.contains(exit.label()))
                    || (s instanceof Stmt.Continue next
                        && !inner.contains(next.label())
                        && !next.label().equals(loop.label())));
  }

  /** Whether each update only adds to its variable. A throw in such a loop is taken for a check. */
  private static boolean steps(Stmt.Loop loop) {
    return loop.update().stream()
        .map(update -> Exprs.wrapping(update.operands().get(0)))
        .allMatch(
            value ->
                value instanceof Expr.Binary sum
                    && (sum.op() == BinaryOp.ADD || sum.op() == BinaryOp.SUBTRACT));
  }
}
