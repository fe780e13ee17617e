package dev.cudakernel.processor.optimize;

import dev.cudakernel.processor.ir.Function;
import dev.cudakernel.processor.ir.Label;
import dev.cudakernel.processor.ir.Layout;
import dev.cudakernel.processor.ir.Location;
import dev.cudakernel.processor.ir.MethodId;
import dev.cudakernel.processor.ir.Origin;
import dev.cudakernel.processor.ir.Program;
import dev.cudakernel.processor.ir.Scalar;
import dev.cudakernel.processor.ir.Stmt;
import dev.cudakernel.processor.ir.StructType;
import dev.cudakernel.processor.ir.Type;
import dev.cudakernel.processor.ir.Variable;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Inlines the helpers that work on arrays or indices, so that later passes see through them. The C
 * compiler inlines the rest, which stay functions that a person can read.
 */
final class Inliner {
  private static final int MAX_CALLEE_STATEMENTS = 200;

  /**
   * The size up to which a helper that only computes an int or a boolean, or tests one, is inlined.
   */
  private static final int MAX_ARITHMETIC_STATEMENTS = 12;

  /** Each copy of a local array that does not fit into registers may take memory of its own. */
  private static final int MAX_ARRAY_BYTES = 64;

  private static final int MAX_ADDED_STATEMENTS = 2000;

  /** NVRTC's time grows with the square of a function's loops, and versioning copies them. */
  private static final int MAX_ADDED_LOOPS = 24;

  private record Candidate(Function function, int statements, int loops) {}

  private final FreshNames fresh;
  private final Map<MethodId, Candidate> candidates = new HashMap<>();
  private final Map<Location, Origin> origins = new HashMap<>();
  private final Map<MethodId, Integer> calls = new HashMap<>();
  private int statementsLeft;
  private int loopsLeft;

  private Inliner(FreshNames fresh) {
    this.fresh = fresh;
  }

  static Program run(Program program, FreshNames fresh) {
    Inliner inliner = new Inliner(fresh);
    inliner.origins.putAll(program.origins());
    program.functions().stream()
        .flatMap(function -> function.statements().stream())
        .filter(Stmt.Call.class::isInstance)
        .forEach(call -> inliner.calls.merge(((Stmt.Call) call).callee(), 1, Integer::sum));
    List<Function> functions = program.functions().stream().map(inliner::rewrite).toList();
    return new Program(
        program.options(),
        stillCalled(functions, program),
        program.tables(),
        inliner.origins,
        List.of(),
        program.reduction());
  }

  private static List<Function> stillCalled(List<Function> functions, Program program) {
    Deque<Function> kept = new ArrayDeque<>();
    Set<MethodId> called = new HashSet<>();
    for (int i = functions.size() - 1; i >= 0; i--) {
      Function function = functions.get(i);
      if (kept.isEmpty() || program.isCombiner(function.id()) || called.contains(function.id())) {
        kept.addFirst(function);
        function.statements().stream()
            .filter(Stmt.Call.class::isInstance)
            .forEach(call -> called.add(((Stmt.Call) call).callee()));
      }
    }
    return List.copyOf(kept);
  }

  private Function rewrite(Function original) {
    statementsLeft = MAX_ADDED_STATEMENTS;
    loopsLeft = MAX_ADDED_LOOPS;
    Function function = original.withBody(CopyPropagation.propagate(expand(original.body())));
    List<Stmt> statements = function.statements();
    if (isWorthInlining(function, statements)) {
      candidates.put(
          function.id(),
          new Candidate(
              function,
              statements.size(),
              (int) statements.stream().filter(Stmt.Loop.class::isInstance).count()));
    }
    return function;
  }

  private boolean isWorthInlining(Function function, List<Stmt> statements) {
    // Inlining a function that has one call moves its code, and adds none.
    if (calls.getOrDefault(function.id(), 0) != 1
        && (statements.size() > MAX_CALLEE_STATEMENTS
            || statements.stream().anyMatch(Inliner::takesMuchMemory))) {
      return false;
    }
    Type result = function.result();
    boolean givesIndex =
        result == Scalar.INT
            || result == Scalar.BOOLEAN
            || (result instanceof StructType struct
                && struct.constants() == null
                && struct.fields().stream().anyMatch(field -> field.type() == Scalar.INT));
    // What follows a precondition helper may rely on its condition.
    boolean guards =
        result == Scalar.VOID
            && function.parameters().stream().anyMatch(each -> each.type() == Scalar.BOOLEAN)
            && statements.stream().anyMatch(Stmt.Fault.class::isInstance);
    return ((givesIndex || guards) && statements.size() <= MAX_ARITHMETIC_STATEMENTS)
        || function.parameters().stream().anyMatch(parameter -> parameter.type().holdsArray())
        || statements.stream().anyMatch(Stmt::isCheck);
  }

  private static boolean takesMuchMemory(Stmt statement) {
    return statement instanceof Stmt.Allocate array
        && (array.space() != Stmt.Space.LOCAL || Layout.size(array.storage()) > MAX_ARRAY_BYTES);
  }

  private List<Stmt> expand(List<Stmt> statements) {
    List<Stmt> result = new ArrayList<>();
    for (Stmt statement : statements) {
      Candidate callee = statement instanceof Stmt.Call call ? candidates.get(call.callee()) : null;
      if (callee != null && callee.statements <= statementsLeft && callee.loops <= loopsLeft) {
        statementsLeft -= callee.statements;
        loopsLeft -= callee.loops;
        inline((Stmt.Call) statement, callee.function, result);
      } else {
        result.add(statement.map(expr -> expr, this::expand));
      }
    }
    return result;
  }

  private void inline(Stmt.Call call, Function callee, List<Stmt> out) {
    Map<Location, Location> moved = new HashMap<>();
    Cloner cloner = new Cloner(fresh, at -> move(at, new Origin(callee.id(), call.at()), moved));
    for (int i = 0; i < call.arguments().size(); i++) {
      out.add(
          new Stmt.Declare(
              call.at(), cloner.declare(callee.parameters().get(i)), call.arguments().get(i)));
    }
    List<Stmt> body = cloner.copy(callee.body());
    Variable target = call.target();
    long returns = Stmt.flatten(body).stream().filter(Stmt.Return.class::isInstance).count();
    if (returns == 1 && body.get(body.size() - 1) instanceof Stmt.Return last) {
      out.addAll(body.subList(0, body.size() - 1));
      if (target != null) {
        out.add(new Stmt.Declare(last.at(), target, last.value()));
      }
      return;
    }
    if (target != null) {
      out.add(new Stmt.Declare(call.at(), target, null));
    }
    Label label = fresh.label(callee.id().name());
    out.addAll(
        returns == 0
            ? body
            : List.of(new Stmt.Block(call.at(), label, leaving(body, label, target))));
  }

  /** A place of its own for each inlined copy, told apart by an offset that no file has. */
  private Location move(Location at, Origin outermost, Map<Location, Location> moved) {
    Location copy = moved.get(at);
    if (copy == null) {
      Origin inner = origins.get(at);
      Origin origin =
          inner == null
              ? outermost
              : new Origin(inner.method(), move(inner.call(), outermost, moved));
      copy = new Location(at.source(), at.line(), -2 - origins.size());
      origins.put(copy, origin);
      moved.put(at, copy);
    }
    return copy;
  }

  /** The statements with a break, after an assignment of any result, in place of each return. */
  static List<Stmt> leaving(List<Stmt> statements, Label label, @Nullable Variable target) {
    List<Stmt> result = new ArrayList<>();
    for (Stmt statement : statements) {
      if (statement instanceof Stmt.Return exit) {
        if (target != null && exit.value() != null) {
          result.add(new Stmt.Assign(exit.at(), target, exit.value()));
        }
        result.add(new Stmt.Break(exit.at(), label));
      } else {
        result.add(statement.map(expr -> expr, body -> leaving(body, label, target)));
      }
    }
    return result;
  }
}
