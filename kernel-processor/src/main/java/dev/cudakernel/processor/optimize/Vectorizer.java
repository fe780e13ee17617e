package dev.cudakernel.processor.optimize;

import static dev.cudakernel.processor.optimize.IndexFormulas.constantPart;
import static dev.cudakernel.processor.optimize.IndexFormulas.variablePart;
import static java.util.Objects.requireNonNull;

import dev.cudakernel.processor.analysis.ArrayFlow;
import dev.cudakernel.processor.analysis.Cooperation;
import dev.cudakernel.processor.ir.ArrayType;
import dev.cudakernel.processor.ir.BinaryOp;
import dev.cudakernel.processor.ir.Expr;
import dev.cudakernel.processor.ir.Exprs;
import dev.cudakernel.processor.ir.FastPath;
import dev.cudakernel.processor.ir.Function;
import dev.cudakernel.processor.ir.Layout;
import dev.cudakernel.processor.ir.MethodId;
import dev.cudakernel.processor.ir.Program;
import dev.cudakernel.processor.ir.Scalar;
import dev.cudakernel.processor.ir.Stmt;
import dev.cudakernel.processor.ir.Variable;
import dev.cudakernel.processor.ir.VectorAccess;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the accesses of an index kernel that move one element on with its first index, and makes a
 * copy of the kernel that is handed those elements.
 */
final class Vectorizer {
  private static final int ACCESS_BYTES = VectorAccess.BYTES;

  /** The most statements that an entry may have, with the kernel repeated for each element. */
  private static final int MAX_STATEMENTS = 1200;

  /** The most runs of consecutive elements. Each takes registers for all of its elements. */
  private static final int MAX_RUNS = 12;

  private static final int MAX_NEIGHBOURS = 3;

  private static final int MAX_HEADS = 2;
  private static final int MAX_HEAD_BYTES = 128;
  private static final int MAX_SHORT_LOOP = 8;

  /**
   * The copy, and how to call it.
   *
   * @param toleratesAliasing whether it is also right if a written array is passed twice
   */
  record Result(Function function, FastPath.Vectorized vectorized, boolean toleratesAliasing) {}

  /** An array parameter or one of its rows, and an index, in terms of the kernel's parameters. */
  private record Access(Expr row, Expr index) {
    Variable array() {
      return parameterOf(row);
    }
  }

  private final Function kernel;
  private final IndexFormulas formulas;
  private final Set<Access> reads = new LinkedHashSet<>();
  private final Map<Variable, Map<Access, Integer>> constantReads = new LinkedHashMap<>();
  private final Set<Access> writes = new LinkedHashSet<>();

  /** Arrays that are also reached in a way that no run covers. */
  private final Set<Variable> scattered = new HashSet<>();

  private Vectorizer(Function kernel) {
    this.kernel = kernel;
    this.formulas = new IndexFormulas(kernel);
  }

  /**
   * The vectorized copy of a kernel, or null if it would not pay. A long loop means enough work for
   * a thread already.
   */
  static @Nullable Result apply(Function kernel, Program program, FreshNames fresh) {
    List<Stmt> all = program.functions().stream().flatMap(f -> f.statements().stream()).toList();
    Cooperation cooperation = new Cooperation(program);
    if (program.options().indices() == 0
        || cooperation.startsEarly()
        || cooperation.waits()
        || hasLongLoop(all)) {
      return null;
    }
    // Only then do the accesses of a short loop show which run each belongs to.
    Vectorizer pass = new Vectorizer(kernel.withBody(Unroller.unrollAll(kernel.body(), fresh)));
    pass.kernel.statements().forEach(pass::survey);
    ArrayFlow flow = ArrayFlow.ofKernel(program);
    List<Access> accesses =
        Stream.concat(pass.writes.stream(), pass.reads.stream()).distinct().toList();
    // Loads move to the start and stores to the end, which must not cross a fence or an atomic.
    boolean mayWrite = !cooperation.communicates();
    // A write could reach an element that another run has already loaded.
    List<Access> safe =
        accesses.stream()
            .filter(access -> !flow.usesAtomically(access.array()))
            .filter(
                access ->
                    !flow.writes(access.array())
                        || (mayWrite
                            && !pass.scattered.contains(access.array())
                            && accesses.stream()
                                    .filter(other -> other.array().equals(access.array()))
                                    .count()
                                == 1))
            .toList();
    int count =
        ACCESS_BYTES / safe.stream().mapToInt(Vectorizer::elementBytes).max().orElse(ACCESS_BYTES);
    // Two longs or doubles would leave a thread with too few loads in flight.
    count = count == 2 ? 4 : count;
    List<Window> runs = windows(safe, count, flow);
    if (!runs.isEmpty()) {
      runs = Stream.concat(runs.stream(), pass.heads(flow)).toList();
    }
    int statements = Math.max(all.size(), pass.kernel.statements().size());
    return count == 1 || runs.isEmpty() || statements * count > MAX_STATEMENTS
        ? null
        : pass.build(runs, count, fresh);
  }

  /** A run, and the accesses that its elements and their neighbours serve, with their distances. */
  private record Window(Access middle, Map<Access, Integer> distances) {
    int before() {
      return Math.max(0, -Collections.min(distances.values()));
    }
  }

  /** A neighbour such as in[i + 1] is never aligned when in[i] is, but is mostly loaded with it. */
  private static List<Window> windows(List<Access> accesses, int count, ArrayFlow flow) {
    List<Window> windows =
        accesses.stream()
            .filter(access -> constantPart(access.index) % count == 0)
            .limit(MAX_RUNS)
            .map(access -> new Window(access, new HashMap<>(Map.of(access, 0))))
            .toList();
    for (Access access : accesses) {
      ToLongFunction<Window> distance =
          window -> constantPart(access.index) - constantPart(window.middle.index);
      windows.stream()
          .filter(window -> window.middle.row.equals(access.row) && !flow.writes(access.array()))
          .filter(window -> variablePart(window.middle.index).equals(variablePart(access.index)))
          .min(Comparator.comparingLong(window -> Math.abs(distance.applyAsLong(window))))
          .filter(window -> Math.abs(distance.applyAsLong(window)) <= MAX_NEIGHBOURS)
          .ifPresent(window -> window.distances.put(access, (int) distance.applyAsLong(window)));
    }
    return windows;
  }

  /** The C compiler would load a weight again for each element, if the elements have guards. */
  private Stream<Window> heads(ArrayFlow flow) {
    return constantReads.entrySet().stream()
        .filter(each -> !flow.writes(each.getKey()) && !flow.usesAtomically(each.getKey()))
        .filter(each -> 2 * each.getValue().size() > Collections.max(each.getValue().values()))
        .limit(MAX_HEADS)
        .map(
            each ->
                new Window(
                    new Access(new Expr.Read(each.getKey()), Expr.Constant.of(0)),
                    each.getValue()));
  }

  private static boolean hasLongLoop(List<Stmt> statements) {
    Map<Expr, Long> starts = new HashMap<>();
    for (Stmt statement : statements) {
      if (statement instanceof Stmt.Declare declare
          && declare.value() instanceof Expr.Constant start
          && start.type() == Scalar.INT) {
        starts.put(new Expr.Read(declare.target()), start.asLong());
      } else if (statement instanceof Stmt.Loop loop
          && !(loop.condition() instanceof Expr.Binary test
              && (test.op() == BinaryOp.LESS || test.op() == BinaryOp.LESS_OR_EQUAL)
              && test.right() instanceof Expr.Constant limit
              && starts.containsKey(test.left())
              && limit.asLong() - starts.get(test.left()) + (test.op() == BinaryOp.LESS ? 0 : 1)
                  <= MAX_SHORT_LOOP)) {
        return true;
      }
    }
    return false;
  }

  private static int elementBytes(Access access) {
    return (int) Layout.size(((ArrayType) access.row.type()).element());
  }

  private void survey(Stmt statement) {
    formulas.define(statement);
    if (statement instanceof Stmt.Store store) {
      note(store.array(), store.index(), writes);
      Stream.of(store.index(), store.value()).forEach(this::survey);
    } else if (statement instanceof Stmt.CheckIndex check && isKnownArray(check.array())) {
      survey(check.index());
    } else if (!(statement instanceof Stmt.Declare name
        && isKnownArray(new Expr.Read(name.target())))) {
      statement.operands().forEach(this::survey);
    }
  }

  private void survey(Expr expr) {
    if (isKnownArray(expr)) {
      scattered.add(parameterOf(requireNonNull(formulas.inParameters(expr))));
    } else if (expr instanceof Expr.Load load && !load.isRow()) {
      note(load.array(), load.index(), reads);
      survey(load.index());
    } else if (expr instanceof Expr.Read read) {
      scattered.add(read.variable());
    } else if (!(expr instanceof Expr.Length length && isKnownArray(length.array()))) {
      expr.operands().forEach(this::survey);
    }
  }

  /**
   * Whether it is a parameter that is an array, or a row of one that follows from the parameters.
   */
  private boolean isKnownArray(Expr expr) {
    Expr formula = expr.type() instanceof ArrayType ? formulas.inParameters(expr) : null;
    return formula != null && Exprs.wholeOf(formula) instanceof Expr.Read;
  }

  private static Variable parameterOf(Expr row) {
    return ((Expr.Read) Exprs.wholeOf(row)).variable();
  }

  private void note(Expr array, Expr index, Set<Access> accesses) {
    Access access = access(array, index);
    if (access == null) {
      survey(array);
    } else if (access.index instanceof Expr.Constant place) {
      survey(array);
      constantReads
          .computeIfAbsent(access.array(), unused -> new HashMap<>())
          .put(access, (int) place.asLong());
    } else {
      accesses.add(access);
    }
  }

  private @Nullable Access access(Expr array, Expr index) {
    Expr row = isKnownArray(array) ? formulas.inParameters(array) : null;
    if (row == null || row.variables().contains(kernel.parameters().get(0))) {
      return null;
    }
    long bytes = Layout.size(((ArrayType) array.type()).element());
    Expr formula = formulas.inParameters(index);
    if (formula instanceof Expr.Constant place) {
      return row instanceof Expr.Read
              && place.asLong() >= 0
              && place.asLong() * bytes < MAX_HEAD_BYTES
          ? new Access(row, place)
          : null;
    }
    return formula != null
            && ACCESS_BYTES % bytes == 0
            && Exprs.isOffsetFrom(kernel.parameters().get(0), formula)
        ? new Access(row, formula)
        : null;
  }

  /** What stands for an access in the copy: a place in a small array, and for a store a flag. */
  private record Slot(Expr elements, Expr place, @Nullable Expr flag) {}

  private Result build(List<Window> windows, int count, FreshNames fresh) {
    List<Variable> parameters = new ArrayList<>(kernel.parameters());
    Map<Access, Slot> slots = new HashMap<>();
    List<FastPath.Run> runs = new ArrayList<>();
    for (Window window : windows) {
      Access access = window.middle;
      Variable element = fresh.variable(access.array().name() + "_element", access.row.type());
      Variable flag =
          writes.contains(access)
              ? fresh.variable(access.array().name() + "_written", new ArrayType(Scalar.BOOLEAN))
              : null;
      Stream.of(element, flag).filter(Objects::nonNull).forEach(parameters::add);
      window.distances.forEach(
          (served, distance) ->
              slots.put(
                  served,
                  new Slot(
                      new Expr.Read(element),
                      Expr.Constant.of(window.before() + distance),
                      flag == null ? null : new Expr.Read(flag))));
      runs.add(
          new FastPath.Run(
              access.row,
              access.index,
              reads.contains(access) || access.index instanceof Expr.Constant,
              flag != null,
              window.before(),
              Collections.max(window.distances.values())));
    }
    MethodId id = Optimizer.copyOf(kernel.id(), "lane");
    return new Result(
        new Function(id, kernel.at(), parameters, kernel.result(), redirect(kernel.body(), slots)),
        new FastPath.Vectorized(id, count, runs),
        readsBeforeWriting(slots.keySet()));
  }

  /**
   * Whether each call loads all that it needs before it stores to one run. Two calls have no order
   * between them, so loading earlier and storing later then changes nothing, whatever overlaps.
   */
  private boolean readsBeforeWriting(Set<Access> runs) {
    boolean stored = false;
    for (Stmt statement : kernel.statements()) {
      boolean opaque =
          statement instanceof Stmt.Invoke
              || (statement instanceof Stmt.Call
                  && statement.operands().stream().anyMatch(a -> a.type().holdsArray()))
              || (statement instanceof Stmt.Loop
                  && Stmt.touchMemory(Stmt.flatten(List.of(statement))));
      if (opaque || (stored && statement.operands().stream().anyMatch(Expr::readsMemory))) {
        return false;
      } else if (statement instanceof Stmt.Store store) {
        stored = true;
        if (writes.size() != 1 || !runs.contains(access(store.array(), store.index()))) {
          return false;
        }
      }
    }
    return true;
  }

  private List<Stmt> redirect(List<Stmt> statements, Map<Access, Slot> slots) {
    List<Stmt> result = new ArrayList<>();
    Expr zero = Expr.Constant.of(0);
    for (Stmt statement : statements) {
      Slot slot =
          statement instanceof Stmt.Store store
              ? slots.get(access(store.array(), store.index()))
              : null;
      if (slot == null) {
        result.add(statement.map(expr -> redirect(expr, slots), body -> redirect(body, slots)));
      } else {
        result.add(
            new Stmt.Store(
                statement.at(),
                slot.elements,
                slot.place,
                redirect(((Stmt.Store) statement).value(), slots)));
        result.add(
            new Stmt.Store(statement.at(), requireNonNull(slot.flag), zero, Expr.Constant.TRUE));
      }
    }
    return result;
  }

  private Expr redirect(Expr expr, Map<Access, Slot> slots) {
    Slot slot =
        expr instanceof Expr.Load load && !load.isRow()
            ? slots.get(access(load.array(), load.index()))
            : null;
    return slot == null
        ? expr.map(operand -> redirect(operand, slots))
        : new Expr.Load(slot.elements, slot.place);
  }
}
