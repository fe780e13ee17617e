package dev.cudakernel.processor.analysis;

import static java.util.Objects.requireNonNull;

import dev.cudakernel.processor.ir.ArrayType;
import dev.cudakernel.processor.ir.Builtin;
import dev.cudakernel.processor.ir.Expr;
import dev.cudakernel.processor.ir.Function;
import dev.cudakernel.processor.ir.Label;
import dev.cudakernel.processor.ir.MethodId;
import dev.cudakernel.processor.ir.NativeCode;
import dev.cudakernel.processor.ir.Program;
import dev.cudakernel.processor.ir.Stmt;
import dev.cudakernel.processor.ir.Type;
import dev.cudakernel.processor.ir.Variable;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Follows the values that a fault may have left unwritten, and all that depends on them, through a
 * whole program. Such a value is called tainted.
 *
 * <p>It errs towards taint. A variable is tainted everywhere if it is anywhere, a function's
 * parameter if any call taints it, and memory is told apart mainly by the type of its elements.
 */
final class Taint {
  /** Where a break or a continue goes. A return has no label. */
  private record Jump(@Nullable Label label, boolean continues) {}

  private final Program program;
  private final boolean waitsTaint;
  private final Set<Type> elementTypes = new HashSet<>();

  /** Array parameters that stay clean whatever is known of their type. */
  private final Set<Variable> cleanArrays = new HashSet<>();

  private final Map<MethodId, State> functions = new HashMap<>();
  private boolean changed;

  /** What is known of one function. */
  private static final class State {
    final Function function;
    final Set<Variable> variables = new HashSet<>();
    final Set<Stmt> steered = Collections.newSetFromMap(new IdentityHashMap<>());
    boolean callIsSteered;
    boolean resultIsTainted;

    State(Function function) {
      this.function = function;
    }
  }

  private Taint(Program program, boolean waitsTaint) {
    this.program = program;
    this.waitsTaint = waitsTaint;
    program.functions().forEach(function -> functions.put(function.id(), new State(function)));
  }

  /**
   * The taint from a faulted thread of the same launch: what it would have written, or passed in a
   * warp call.
   */
  static Taint ofOtherThreads(Program program, ArrayFlow flow) {
    Taint taint = new Taint(program, true);
    taint.seedParameters(flow::writes);
    // A launch may pass a written array for a second parameter of its type.
    program.arguments().stream()
        .filter(p -> p.type() instanceof ArrayType && !taint.holdsTaint(p.type()))
        .forEach(taint.cleanArrays::add);
    taint.cleanArrays.removeAll(Stmt.assignedIn(program.kernel().body()));
    program.kernel().statements().stream()
        .filter(s -> s instanceof Stmt.Allocate array && array.space() != Stmt.Space.LOCAL)
        .forEach(array -> taint.taintElements(requireNonNull(array.target()).type()));
    return taint.spread();
  }

  /** The taint from an earlier launch that faulted: every array that the kernel reads. */
  static Taint ofEarlierLaunches(Program program, ArrayFlow flow) {
    Taint taint = new Taint(program, false);
    taint.seedParameters(flow::reads);
    if (!taint.elementTypes.isEmpty()) {
      // What the kernel makes of those arrays goes on to the function that joins its values.
      program.functions().stream()
          .filter(function -> program.isCombiner(function.id()))
          .forEach(
              combiner -> taint.stateOf(combiner.id()).variables.addAll(combiner.parameters()));
    }
    return taint.spread();
  }

  /** Whether a tainted value may decide if the statement runs or, for a loop, how often. */
  boolean steers(MethodId function, Stmt statement) {
    return stateOf(function).steered.contains(statement);
  }

  boolean reaches(MethodId function, Expr value) {
    State state = stateOf(function);
    for (Expr part : value.flatten()) {
      if ((part instanceof Expr.Read read && state.variables.contains(read.variable()))
          || (part instanceof Expr.Load load
              && !(load.type() instanceof ArrayType)
              && holdsTaint(function, load.array()))) {
        return true;
      }
    }
    return false;
  }

  private State stateOf(MethodId function) {
    return requireNonNull(functions.get(function));
  }

  private void seedParameters(Predicate<Variable> tainted) {
    program.arguments().stream().filter(tainted).forEach(array -> taintElements(array.type()));
  }

  private void taintElements(Type array) {
    changed |= elementTypes.add(((ArrayType) array).leaf());
  }

  private boolean holdsTaint(Type array) {
    return elementTypes.contains(((ArrayType) array).leaf());
  }

  private boolean holdsTaint(MethodId function, Expr array) {
    boolean clean =
        array instanceof Expr.Table
            || (array instanceof Expr.Read read
                && program.isRoot(function)
                && cleanArrays.contains(read.variable()));
    return !clean && holdsTaint(array.type());
  }

  private Taint spread() {
    do {
      changed = false;
      // Results spread from callees to callers, and arguments the other way.
      List<Function> all = program.functions();
      for (int i = 0; i < 2 * all.size(); i++) {
        State state = stateOf(all.get(Math.min(i, 2 * all.size() - 1 - i)).id());
        walk(state, state.function.body(), state.callIsSteered);
      }
    } while (changed);
    return this;
  }

  /** Gives the steered jumps that leave the statements. What follows such a jump is steered too. */
  private Set<Jump> walk(State state, List<Stmt> statements, boolean steered) {
    Set<Jump> jumps = new HashSet<>();
    for (Stmt statement : statements) {
      if (steered || !jumps.isEmpty()) {
        changed |= state.steered.add(statement);
      }
      jumps.addAll(step(state, statement));
    }
    return jumps;
  }

  private Set<Jump> step(State state, Stmt statement) {
    MethodId id = state.function.id();
    boolean steered = state.steered.contains(statement);
    boolean tainted = statement.operands().stream().anyMatch(operand -> reaches(id, operand));
    if (statement instanceof Stmt.Loop loop) {
      return loop(state, loop, steered || tainted);
    } else if (!statement.bodies().isEmpty()) {
      Set<Jump> jumps = new HashSet<>();
      for (List<Stmt> body : statement.bodies()) {
        // A case of a switch falls through to the next.
        boolean afterJump = statement instanceof Stmt.Switch && !jumps.isEmpty();
        jumps.addAll(walk(state, body, steered || tainted || afterJump));
      }
      Label own = statement.ownLabel();
      jumps.removeIf(jump -> own != null && own.equals(jump.label));
      return jumps;
    } else if (statement instanceof Stmt.Call call) {
      tainted = call(state, call, steered);
    } else if (statement instanceof Stmt.Invoke invoke) {
      tainted = invoke(id, invoke, tainted, steered);
    } else if (statement instanceof Stmt.Store store && (tainted || steered)) {
      taintElements(store.array().type());
    } else if (statement instanceof Stmt.Return && (tainted || steered)) {
      changed |= !state.resultIsTainted;
      state.resultIsTainted = true;
    }
    Variable target = statement.target();
    if (target != null && (tainted || (steered && statement instanceof Stmt.Assign))) {
      changed |= state.variables.add(target);
    }
    return steered ? jumpOf(statement) : Set.of();
  }

  private static Set<Jump> jumpOf(Stmt statement) {
    if (statement instanceof Stmt.Break exit) {
      return Set.of(new Jump(exit.label(), false));
    } else if (statement instanceof Stmt.Continue next) {
      return Set.of(new Jump(next.label(), true));
    }
    return statement instanceof Stmt.Return ? Set.of(new Jump(null, false)) : Set.of();
  }

  private Set<Jump> loop(State state, Stmt.Loop loop, boolean steered) {
    Set<Jump> jumps = walk(state, loop.body(), steered);
    jumps.addAll(walk(state, loop.update(), steered));
    jumps.remove(new Jump(loop.label(), true));
    if (steered || !jumps.isEmpty()) {
      changed |= state.steered.add(loop);
    }
    jumps.remove(new Jump(loop.label(), false));
    return jumps;
  }

  /** Follows the taint through a call, and tells whether its result is tainted. */
  private boolean call(State caller, Stmt.Call call, boolean steered) {
    State callee = stateOf(call.callee());
    for (int i = 0; i < call.arguments().size(); i++) {
      if (reaches(caller.function.id(), call.arguments().get(i))) {
        changed |= callee.variables.add(callee.function.parameters().get(i));
      }
    }
    changed |= steered && !callee.callIsSteered;
    callee.callIsSteered |= steered;
    return callee.resultIsTainted;
  }

  /** Follows the taint through a call, and tells whether its result is tainted. */
  private boolean invoke(MethodId function, Stmt.Invoke invoke, boolean given, boolean steered) {
    // Some calls of tiles only ask for an address. Their barriers share an array with their
    // elements, but no earlier launch fills them.
    Builtin which = Builtin.of(invoke.code());
    boolean apart =
        which == Builtin.TILE_PADDING
            || (which == Builtin.TILE_COPY && invoke.target() != null)
            || (which == Builtin.TILE_BARRIER && !waitsTaint);
    List<NativeCode.ArrayUse> arrays = apart ? List.of() : invoke.code().arrays();
    boolean tainted =
        given
            || (waitsTaint && invoke.code().waits())
            || arrays.stream()
                .anyMatch(
                    use ->
                        use.reads()
                            && holdsTaint(function, invoke.arguments().get(use.position())));
    arrays.stream()
        .filter(use -> use.writes() && (tainted || steered))
        .forEach(use -> taintElements(invoke.arguments().get(use.position()).type()));
    return tainted;
  }
}
