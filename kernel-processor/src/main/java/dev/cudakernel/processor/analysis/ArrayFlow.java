package dev.cudakernel.processor.analysis;

import static java.util.Objects.requireNonNull;

import dev.cudakernel.processor.ir.ArrayType;
import dev.cudakernel.processor.ir.Expr;
import dev.cudakernel.processor.ir.Function;
import dev.cudakernel.processor.ir.MethodId;
import dev.cudakernel.processor.ir.NativeCode;
import dev.cudakernel.processor.ir.Program;
import dev.cudakernel.processor.ir.Stmt;
import dev.cudakernel.processor.ir.Variable;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Which parameters' elements a function may read or write, and which of them it may return. It
 * ignores the order of statements: a variable may hold any array that is ever assigned to it.
 */
public final class ArrayFlow {
  private final Function function;
  private final Map<MethodId, ArrayFlow> callees;
  private final Map<Variable, Set<Variable>> origins = new HashMap<>();
  private final Set<Variable> read = new HashSet<>();
  private final Set<Variable> written = new HashSet<>();
  private final Set<Variable> returned = new HashSet<>();

  private ArrayFlow(Function function, Map<MethodId, ArrayFlow> callees) {
    this.function = function;
    this.callees = callees;
    function.parameters().forEach(parameter -> flow(Set.of(parameter), parameter));
    List<Stmt> statements = function.statements();
    boolean changed;
    do {
      changed = false;
      for (Stmt statement : statements) {
        changed |= propagate(statement);
      }
    } while (changed);
    statements.forEach(this::recordUses);
  }

  /** The flow of the program's kernel. */
  public static ArrayFlow of(Program program) {
    Map<MethodId, ArrayFlow> flows = new HashMap<>();
    program
        .functions()
        .forEach(function -> flows.put(function.id(), new ArrayFlow(function, flows)));
    return requireNonNull(flows.get(program.kernel().id()));
  }

  public boolean reads(Variable parameter) {
    return read.contains(parameter);
  }

  public boolean writes(Variable parameter) {
    return written.contains(parameter);
  }

  private boolean propagate(Stmt statement) {
    Variable target = statement.target();
    if (target == null || !(target.type() instanceof ArrayType)) {
      return false;
    }
    if (statement instanceof Stmt.Call call) {
      return flow(originsOf(call, callee(call).returned), target);
    }
    return statement.operands().stream().anyMatch(value -> flow(originsOf(value), target));
  }

  private boolean flow(Set<Variable> from, Variable to) {
    return origins.computeIfAbsent(to, unused -> new HashSet<>()).addAll(from);
  }

  private void recordUses(Stmt statement) {
    for (Expr expr : statement.expressions()) {
      if (expr instanceof Expr.Load load) {
        read.addAll(originsOf(load.array()));
      }
    }
    if (statement instanceof Stmt.Store store) {
      written.addAll(originsOf(store.array()));
    } else if (statement instanceof Stmt.Return exit && exit.value() != null) {
      returned.addAll(originsOf(exit.value()));
    } else if (statement instanceof Stmt.Call call) {
      read.addAll(originsOf(call, callee(call).read));
      written.addAll(originsOf(call, callee(call).written));
    } else if (statement instanceof Stmt.Invoke invoke) {
      for (NativeCode.ArrayUse use : invoke.code().arrays()) {
        Set<Variable> arrays = originsOf(invoke.arguments().get(use.position()));
        read.addAll(use.reads() ? arrays : Set.of());
        written.addAll(use.writes() ? arrays : Set.of());
      }
    }
  }

  private ArrayFlow callee(Stmt.Call call) {
    return requireNonNull(callees.get(call.callee()));
  }

  /** The origins of what a call passes for some of its callee's parameters. */
  private Set<Variable> originsOf(Stmt.Call call, Set<Variable> calleeParameters) {
    List<Variable> parameters = callee(call).function.parameters();
    Set<Variable> all = new HashSet<>();
    calleeParameters.forEach(
        p -> all.addAll(originsOf(call.arguments().get(parameters.indexOf(p)))));
    return all;
  }

  private Set<Variable> originsOf(Expr array) {
    Set<Variable> all = new HashSet<>();
    if (array instanceof Expr.Read value) {
      all.addAll(origins.getOrDefault(value.variable(), Set.of()));
    } else if (array instanceof Expr.Select select) {
      all.addAll(originsOf(select.ifTrue()));
      all.addAll(originsOf(select.ifFalse()));
    }
    return all;
  }
}
