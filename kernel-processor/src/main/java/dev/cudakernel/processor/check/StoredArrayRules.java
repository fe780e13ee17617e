package dev.cudakernel.processor.check;

import static java.util.Objects.requireNonNull;

import dev.cudakernel.processor.analysis.ArrayFlow;
import dev.cudakernel.processor.diagnostic.Finding;
import dev.cudakernel.processor.diagnostic.Problem;
import dev.cudakernel.processor.ir.ArrayType;
import dev.cudakernel.processor.ir.Builtin;
import dev.cudakernel.processor.ir.Expr;
import dev.cudakernel.processor.ir.Function;
import dev.cudakernel.processor.ir.Location;
import dev.cudakernel.processor.ir.MethodId;
import dev.cudakernel.processor.ir.NativeCode;
import dev.cudakernel.processor.ir.Program;
import dev.cudakernel.processor.ir.Stmt;
import dev.cudakernel.processor.ir.Type;
import dev.cudakernel.processor.ir.Variable;
import dev.cudakernel.processor.link.Linked;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A record that is stored into an argument takes a copy of its arrays, where Java's would keep the
 * arrays themselves. This refuses the kernels that could tell, because they write one afterwards.
 * It runs once no helper returns an array of its own.
 */
public final class StoredArrayRules {
  /** What a function does to the arrays of its parameters. */
  private record Summary(Function function, Set<Variable> stored, Set<Variable> writtenLater) {}

  private final Map<MethodId, ArrayFlow> flows;
  private final Map<MethodId, Summary> callees;
  private final ArrayFlow flow;
  private final Summary summary;
  private final Set<Location> refused = new LinkedHashSet<>();

  /** Where each array was first stored. */
  private final Map<Variable, Location> stores = new LinkedHashMap<>();

  private StoredArrayRules(
      Function function, Map<MethodId, ArrayFlow> flows, Map<MethodId, Summary> callees) {
    this.flows = flows;
    this.callees = callees;
    this.flow = requireNonNull(flows.get(function.id()));
    this.summary = new Summary(function, stores.keySet(), new HashSet<>());
  }

  public static List<Finding> check(Linked linked) {
    Program program = linked.program();
    List<Finding> findings = new ArrayList<>();
    if (!Builtin.TO_INNER_ARRAY.isInvokedIn(program)) {
      return findings;
    }
    Map<MethodId, ArrayFlow> flows = ArrayFlow.ofEach(program);
    Map<MethodId, Summary> summaries = new HashMap<>();
    for (Function function : program.functions()) {
      StoredArrayRules rules = new StoredArrayRules(function, flows, summaries);
      rules.walk(function.body(), new HashSet<>(), true);
      summaries.put(function.id(), rules.summary);
      Map<Location, String> problems = new LinkedHashMap<>();
      rules.refused.forEach(
          at ->
              problems.put(
                  at, "is copied when its record is stored, so it cannot be written afterwards"));
      rules.stores.forEach(
          (origin, at) -> {
            if (function.equals(program.kernel()) && rules.isWrittenByOthers(origin)) {
              problems.put(
                  at,
                  "is copied when its record is stored, so it cannot be '"
                      + origin.name()
                      + "', which other threads may write");
            }
          });
      problems.forEach(
          (at, text) ->
              findings.add(linked.trace(Finding.of(Problem.INNER_ARRAY, at, text), function.id())));
    }
    return findings;
  }

  /** Any two of a kernel's arguments with the same elements may be one array. */
  private boolean isWrittenByOthers(Variable origin) {
    List<Variable> parameters = summary.function.parameters();
    return parameters.contains(origin)
        ? parameters.stream().anyMatch(p -> flow.writes(p) && leafOf(p).equals(leafOf(origin)))
        : summary.function.statements().stream()
            .anyMatch(
                s ->
                    s instanceof Stmt.Allocate a
                        && a.target().equals(origin)
                        && a.space() != Stmt.Space.LOCAL);
  }

  private static Type leafOf(Variable array) {
    return ((ArrayType) array.type()).leaf();
  }

  /**
   * Follows the arrays that may have been stored so far. A loop is walked a second time for what
   * one pass leaves to the next, and that time its inner loops need only one walk.
   */
  private void walk(List<Stmt> statements, Set<Variable> stored, boolean isFirstWalk) {
    for (Stmt statement : statements) {
      if (statement instanceof Stmt.If choice) {
        Set<Variable> before = Set.copyOf(stored);
        for (List<Stmt> branch : choice.bodies()) {
          Set<Variable> after = new HashSet<>(before);
          walk(branch, after, isFirstWalk);
          if (!alwaysReturns(branch)) {
            stored.addAll(after);
          }
        }
        continue;
      }
      step(statement, stored);
      statement.bodies().forEach(body -> walk(body, stored, isFirstWalk));
      if (statement instanceof Stmt.Loop && isFirstWalk) {
        statement.bodies().forEach(body -> walk(body, stored, false));
      }
    }
  }

  private static boolean alwaysReturns(List<Stmt> branch) {
    return !branch.isEmpty()
        && branch.get(branch.size() - 1) instanceof Stmt.Return
        && Stmt.flatten(branch).stream()
            .noneMatch(s -> s instanceof Stmt.Break || s instanceof Stmt.Continue);
  }

  private void step(Stmt statement, Set<Variable> stored) {
    if (statement instanceof Stmt.Allocate fresh) {
      stored.remove(fresh.target());
    } else if (statement instanceof Stmt.Store store) {
      write(store, store.array(), stored);
    } else if (statement instanceof Stmt.Invoke invoke) {
      for (NativeCode.ArrayUse use : invoke.code().arrays()) {
        Expr array = invoke.arguments().get(use.position());
        if (use.writes()) {
          write(invoke, array, stored);
        } else if (Builtin.invokedBy(invoke) == Builtin.TO_INNER_ARRAY) {
          store(invoke, array, stored);
        }
      }
    } else if (statement instanceof Stmt.Call call) {
      Summary callee = requireNonNull(callees.get(call.callee()));
      passed(call, requireNonNull(flows.get(call.callee()))::writesPartOf)
          .forEach(array -> write(call, array, stored));
      passed(call, callee.stored::contains).forEach(array -> store(call, array, stored));
      passed(call, callee.writtenLater::contains).forEach(array -> write(call, array, stored));
    }
  }

  private Stream<Expr> passed(Stmt.Call call, Predicate<Variable> test) {
    List<Variable> parameters = requireNonNull(callees.get(call.callee())).function.parameters();
    return IntStream.range(0, parameters.size())
        .filter(i -> test.test(parameters.get(i)))
        .mapToObj(call.arguments()::get);
  }

  private void store(Stmt statement, Expr array, Set<Variable> stored) {
    for (Variable origin : flow.originsOf(array)) {
      stored.add(origin);
      stores.putIfAbsent(origin, statement.at());
    }
  }

  private void write(Stmt statement, Expr array, Set<Variable> stored) {
    Set<Variable> origins = flow.originsOf(array);
    if (!Collections.disjoint(origins, stored)) {
      refused.add(statement.at());
    } else if (!Collections.disjoint(summary.function.parameters(), stored)) {
      // A caller may pass one array for both parameters.
      summary.writtenLater.addAll(origins);
    }
  }
}
