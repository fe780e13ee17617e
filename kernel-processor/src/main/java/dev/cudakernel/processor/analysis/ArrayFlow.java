package dev.cudakernel.processor.analysis;

import static java.util.Objects.requireNonNull;

import dev.cudakernel.Intrinsic;
import dev.cudakernel.processor.ir.ArrayType;
import dev.cudakernel.processor.ir.Builtin;
import dev.cudakernel.processor.ir.Expr;
import dev.cudakernel.processor.ir.Function;
import dev.cudakernel.processor.ir.MethodId;
import dev.cudakernel.processor.ir.NativeCode;
import dev.cudakernel.processor.ir.Program;
import dev.cudakernel.processor.ir.Stmt;
import dev.cudakernel.processor.ir.StructType;
import dev.cudakernel.processor.ir.Type;
import dev.cudakernel.processor.ir.Variable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Where a function's arrays come from, and what it may do to each. It ignores the order of
 * statements: a variable may hold any array that is ever assigned to it.
 */
public final class ArrayFlow {
  /**
   * An array inside a variable. As an origin, the variable is a parameter or is allocated here.
   *
   * @param path the fields that lead to it
   */
  private record Slot(Variable variable, List<Integer> path) {}

  private final Function function;
  private final Map<MethodId, ArrayFlow> callees;
  private final Map<Slot, Set<Slot>> origins = new HashMap<>();
  private final Map<List<Integer>, Set<Slot>> returned = new HashMap<>();
  private final Set<Slot> read = new HashSet<>();
  private final Set<Slot> written = new HashSet<>();
  private final Set<Slot> atomic = new HashSet<>();
  private final Set<Slot> copiedInBulk = new HashSet<>();

  /** Analyses a function whose callees are all in {@code callees}. */
  public ArrayFlow(Function function, Map<MethodId, ArrayFlow> callees) {
    this.function = function;
    this.callees = callees;
    function.parameters().forEach(this::originate);
    List<Stmt> statements = function.statements();
    statements.stream()
        .filter(Stmt.Allocate.class::isInstance)
        .forEach(s -> originate(requireNonNull(s.target())));
    boolean changed;
    do {
      changed = false;
      for (Stmt statement : statements) {
        changed |= propagate(statement);
      }
    } while (changed);
    statements.forEach(this::recordUses);
  }

  public static Map<MethodId, ArrayFlow> ofEach(Program program) {
    Map<MethodId, ArrayFlow> flows = new HashMap<>();
    program
        .functions()
        .forEach(function -> flows.put(function.id(), new ArrayFlow(function, flows)));
    return flows;
  }

  public static ArrayFlow ofKernel(Program program) {
    return requireNonNull(ofEach(program).get(program.kernel().id()));
  }

  public boolean reads(Variable origin) {
    return read.contains(new Slot(origin, List.of()));
  }

  public boolean writes(Variable origin) {
    return written.contains(new Slot(origin, List.of()));
  }

  public boolean usesAtomically(Variable origin) {
    return atomic.contains(new Slot(origin, List.of()));
  }

  /** Whether a bulk copy of tiles may read it, for which it needs a tensor map. */
  public boolean isCopiedInBulk(Variable origin) {
    return copiedInBulk.contains(new Slot(origin, List.of()));
  }

  public boolean returns(Variable origin) {
    return returned.values().stream()
        .anyMatch(slots -> slots.contains(new Slot(origin, List.of())));
  }

  /** The variables that may hold this array, or a value that has it. */
  public Stream<Variable> holdersOf(Variable origin) {
    Slot wanted = new Slot(origin, List.of());
    return origins.entrySet().stream()
        .filter(entry -> entry.getValue().contains(wanted))
        .map(entry -> entry.getKey().variable);
  }

  /** The origins of all arrays that a value may have. */
  public Set<Variable> originsOf(Expr value) {
    Set<Variable> all = new HashSet<>();
    paths(value.type())
        .forEach(path -> originsOf(value, path).forEach(slot -> all.add(slot.variable)));
    return all;
  }

  /** Whether any array of an origin is written, also one in a field. */
  public boolean writesPartOf(Variable origin) {
    return written.stream().anyMatch(slot -> slot.variable.equals(origin));
  }

  private static List<List<Integer>> paths(Type type) {
    if (!(type instanceof StructType struct)) {
      return type instanceof ArrayType ? List.of(List.of()) : List.of();
    }
    List<List<Integer>> paths = new ArrayList<>();
    for (int i = 0; i < struct.fields().size(); i++) {
      for (List<Integer> rest : paths(struct.fields().get(i).type())) {
        paths.add(prepend(i, rest));
      }
    }
    return paths;
  }

  private static List<Integer> prepend(int field, List<Integer> path) {
    return Stream.concat(Stream.of(field), path.stream()).toList();
  }

  private void originate(Variable variable) {
    paths(variable.type())
        .forEach(path -> flow(Set.of(new Slot(variable, path)), new Slot(variable, path)));
  }

  private boolean propagate(Stmt statement) {
    Variable target = statement.target();
    if (target == null || statement instanceof Stmt.Allocate) {
      return false;
    }
    boolean changed = false;
    for (List<Integer> path : paths(target.type())) {
      if (statement instanceof Stmt.Call call) {
        changed |=
            flow(
                passedFor(call, callee(call).returned.getOrDefault(path, Set.of())),
                new Slot(target, path));
      } else {
        for (Expr value : statement.operands()) {
          changed |= flow(originsOf(value, path), new Slot(target, path));
        }
      }
    }
    return changed;
  }

  private boolean flow(Set<Slot> from, Slot to) {
    return origins.computeIfAbsent(to, unused -> new HashSet<>()).addAll(from);
  }

  private void recordUses(Stmt statement) {
    for (Expr expr : statement.expressions()) {
      if (expr instanceof Expr.Load load && !load.isRow()) {
        read.addAll(originsOf(load.array(), List.of()));
      }
    }
    if (statement instanceof Stmt.Store store) {
      written.addAll(originsOf(store.array(), List.of()));
    } else if (statement instanceof Stmt.Return exit && exit.value() != null) {
      for (List<Integer> path : paths(exit.value().type())) {
        returned
            .computeIfAbsent(path, unused -> new HashSet<>())
            .addAll(originsOf(exit.value(), path));
      }
    } else if (statement instanceof Stmt.Call call) {
      read.addAll(passedFor(call, callee(call).read));
      written.addAll(passedFor(call, callee(call).written));
      atomic.addAll(passedFor(call, callee(call).atomic));
      copiedInBulk.addAll(passedFor(call, callee(call).copiedInBulk));
    } else if (statement instanceof Stmt.Invoke invoke) {
      for (NativeCode.ArrayUse use : invoke.code().arrays()) {
        Set<Slot> arrays = originsOf(invoke.arguments().get(use.position()), List.of());
        read.addAll(use.reads() ? arrays : Set.of());
        written.addAll(use.writes() ? arrays : Set.of());
        atomic.addAll(invoke.code().effect() == Intrinsic.Effect.ATOMIC ? arrays : Set.of());
        if (Builtin.of(invoke.code()) == Builtin.TILE_BOX && !use.writes()) {
          copiedInBulk.addAll(arrays);
        }
      }
    }
  }

  private ArrayFlow callee(Stmt.Call call) {
    return requireNonNull(callees.get(call.callee()));
  }

  /** The origins of what a call passes for some of its callee's origins. */
  private Set<Slot> passedFor(Stmt.Call call, Set<Slot> calleeOrigins) {
    Set<Slot> all = new HashSet<>();
    for (Slot slot : calleeOrigins) {
      int position = callee(call).function.parameters().indexOf(slot.variable);
      if (position >= 0) {
        all.addAll(originsOf(call.arguments().get(position), slot.path));
      }
    }
    return all;
  }

  private Set<Slot> originsOf(Expr value, List<Integer> path) {
    Set<Slot> all = new HashSet<>();
    if (value instanceof Expr.Read variable) {
      all.addAll(origins.getOrDefault(new Slot(variable.variable(), path), Set.of()));
    } else if (value instanceof Expr.Select select) {
      all.addAll(originsOf(select.ifTrue(), path));
      all.addAll(originsOf(select.ifFalse(), path));
    } else if (value instanceof Expr.Field field) {
      return originsOf(field.value(), prepend(field.index(), path));
    } else if (value instanceof Expr.Construct struct) {
      return originsOf(struct.fields().get(path.get(0)), path.subList(1, path.size()));
    } else if (value instanceof Expr.Load row) {
      return originsOf(row.array(), path);
    }
    return all;
  }
}
