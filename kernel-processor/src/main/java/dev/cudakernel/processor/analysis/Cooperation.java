package dev.cudakernel.processor.analysis;

import dev.cudakernel.DependentLaunch;
import dev.cudakernel.Intrinsic;
import dev.cudakernel.processor.ir.Expr;
import dev.cudakernel.processor.ir.Function;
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

  private static boolean awaitsPrerequisites(Stmt statement) {
    return statement instanceof Stmt.Invoke invoke
        && invoke.code().communicates()
        && invoke.code().id().owner().equals(DependentLaunch.class.getName());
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

  /** Whether the condition and the update alone bring the loop to its end. */
  private static boolean isCounted(Stmt.Loop loop) {
    if (loop.update().isEmpty()
        || !loop.update().stream().allMatch(Stmt.Assign.class::isInstance)) {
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
}
