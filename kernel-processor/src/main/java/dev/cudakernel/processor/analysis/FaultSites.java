package dev.cudakernel.processor.analysis;

import static java.util.Objects.requireNonNull;

import dev.cudakernel.internal.FaultTable;
import dev.cudakernel.processor.ir.Expr;
import dev.cudakernel.processor.ir.Function;
import dev.cudakernel.processor.ir.Location;
import dev.cudakernel.processor.ir.MethodId;
import dev.cudakernel.processor.ir.Origin;
import dev.cudakernel.processor.ir.Program;
import dev.cudakernel.processor.ir.Stmt;
import dev.cudakernel.processor.ir.Thrown;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Numbers the places where a program can fault, as {@link FaultTable} describes. */
public final class FaultSites {
  /**
   * A method that calls itself twice doubles its sites at each level. Past this many, a function's
   * calls of one helper share their numbers, and a stack trace shows the line of the first.
   */
  private static final int MAX_UNSHARED_SITES = 1 << 20;

  private record Numbered(int position, long count) {}

  private final Map<MethodId, Numbered> functions = new HashMap<>();
  private final Map<MethodId, IdentityHashMap<Stmt, Integer>> offsets = new HashMap<>();
  private final List<List<FaultTable.Site>> table = new ArrayList<>();
  private final Map<List<FaultTable.Site>, Integer> inlinedMethods = new HashMap<>();
  private final Map<Location, Origin> origins;
  private final List<String> assertionClasses;

  public FaultSites(Program program) {
    this.origins = program.origins();
    // Every entry starts at site 0, so all the functions that entries call are numbered as one.
    Predicate<Function> isOutermost = f -> program.isRoot(f.id()) || program.isCombiner(f.id());
    program.functions().stream().filter(isOutermost.negate()).forEach(f -> number(List.of(f)));
    number(program.functions().stream().filter(isOutermost).toList());
    assertionClasses =
        program.functions().stream()
            .flatMap(function -> function.statements().stream())
            .flatMap(statement -> statement.expressions().stream())
            .filter(Expr.AssertionsOn.class::isInstance)
            .map(expr -> ((Expr.AssertionsOn) expr).topLevelClass())
            .distinct()
            .toList();
  }

  private void number(List<Function> copies) {
    List<FaultTable.Site> sites = new ArrayList<>();
    Map<Numbered, Integer> firstCalls = new HashMap<>();
    long next = 0;
    for (Function function : copies) {
      for (Stmt statement : function.statements()) {
        Numbered callee = statement instanceof Stmt.Call call ? functions.get(call.callee()) : null;
        Integer shared = callee == null ? null : firstCalls.get(callee);
        if (shared != null) {
          offsetsOf(function).put(statement, shared);
        } else if (callee != null
            || statement instanceof Stmt.CheckIndex
            || statement instanceof Stmt.Fault) {
          sites.add(outermostSite(function.id(), statement, (int) next, callee));
          offsetsOf(function).put(statement, (int) next);
          if (callee != null && callee.count > MAX_UNSHARED_SITES) {
            firstCalls.put(callee, (int) next);
          }
          next = Math.min(Integer.MAX_VALUE, next + (callee == null ? 1 : callee.count));
        }
      }
    }
    if (!sites.isEmpty()) {
      functions.put(copies.get(0).id(), new Numbered(table.size(), next));
      table.add(sites);
    }
  }

  private IdentityHashMap<Stmt, Integer> offsetsOf(Function function) {
    return offsets.computeIfAbsent(function.id(), unused -> new IdentityHashMap<>());
  }

  /** Each helper that a statement was inlined through becomes a method with that one site. */
  private FaultTable.Site outermostSite(
      MethodId function, Stmt statement, int offset, @Nullable Numbered callee) {
    Origin origin = origins.get(statement.at());
    FaultTable.Site site =
        site(frame(function, statement.at()), statement, origin == null ? offset : 0, callee);
    while (origin != null) {
      int position =
          inlinedMethods.computeIfAbsent(
              List.of(site),
              method -> {
                table.add(method);
                return table.size() - 1;
              });
      Location call = origin.call();
      origin = origins.get(call);
      site = new FaultTable.Call(origin == null ? offset : 0, frame(function, call), position);
    }
    return site;
  }

  private StackTraceElement frame(MethodId function, Location at) {
    Origin origin = origins.get(at);
    MethodId method = origin == null ? function : origin.method();
    return new StackTraceElement(method.owner(), method.name(), at.fileName(), at.line());
  }

  private static FaultTable.Site site(
      StackTraceElement frame, Stmt statement, int offset, @Nullable Numbered callee) {
    if (statement instanceof Stmt.CheckIndex) {
      return new FaultTable.Throw(
          offset, frame, Thrown.BAD_INDEX.type(), Thrown.BAD_INDEX.message(), true);
    }
    if (statement instanceof Stmt.Fault fault) {
      Thrown thrown = fault.thrown();
      return new FaultTable.Throw(
          offset, frame, thrown.type(), thrown.message(), !fault.values().isEmpty());
    }
    return new FaultTable.Call(offset, frame, requireNonNull(callee).position);
  }

  public boolean isEmpty() {
    return table.isEmpty();
  }

  /** Whether a function, or one that it calls, has a site. */
  public boolean hasAny(MethodId function) {
    return offsets.containsKey(function);
  }

  /** Whether the numbers fit an int, and the classes with assertions a mask. */
  public boolean fit() {
    return assertionClasses.size() <= Long.SIZE
        && functions.values().stream().allMatch(numbered -> numbered.count < Integer.MAX_VALUE);
  }

  /** The number of a check, or the first of a call; 0 for a call that cannot fault. */
  public int offset(MethodId function, Stmt statement) {
    return offsets.containsKey(function) ? offsets.get(function).getOrDefault(statement, 0) : 0;
  }

  public List<String> assertionClasses() {
    return assertionClasses;
  }

  public FaultTable table() {
    return new FaultTable(table);
  }
}
