package dev.cudakernel.processor.driver;

import static java.util.Objects.requireNonNull;

import dev.cudakernel.internal.KernelDescriptor.Static;
import dev.cudakernel.processor.analysis.ArrayFlow;
import dev.cudakernel.processor.diagnostic.Finding;
import dev.cudakernel.processor.diagnostic.Problem;
import dev.cudakernel.processor.ir.Expr;
import dev.cudakernel.processor.ir.Function;
import dev.cudakernel.processor.ir.Layout;
import dev.cudakernel.processor.ir.MethodId;
import dev.cudakernel.processor.ir.Program;
import dev.cudakernel.processor.ir.Reduction;
import dev.cudakernel.processor.ir.Stmt;
import dev.cudakernel.processor.ir.Variable;
import dev.cudakernel.processor.link.Linked;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Turns the static fields that linking has left into last parameters of each function that needs
 * them. A launch reads the kernel's from the running JVM. To every later stage they are arguments
 * like the user's, so a table's length can be part of an entry's precondition.
 */
final class StaticParameters {
  private static final List<String> JDK_PACKAGES = List.of("java.", "jdk.", "sun.");

  /** A read of a field, and the function that has it. */
  private record Use(Expr.StaticValue field, MethodId function) {}

  private final Linked linked;
  private final Map<MethodId, Use> firstUses = new HashMap<>();

  /** For each function, its new parameters in order, by their fields. */
  private final Map<MethodId, Map<MethodId, Variable>> added = new HashMap<>();

  private final Program program;

  StaticParameters(Linked linked) {
    this.linked = linked;
    List<Function> functions = new ArrayList<>();
    linked.program().functions().forEach(function -> functions.add(rewrite(function)));
    this.program = linked.program().withFunctions(functions);
  }

  Program program() {
    return program;
  }

  /** What a launch passes for the kernel's last parameters. */
  List<Static> fields() {
    return addedTo(program.kernel().id()).entrySet().stream()
        .map(
            field ->
                new Static(
                    field.getKey().owner(),
                    field.getKey().name(),
                    field.getKey().isField()
                        ? Layout.describe(field.getValue().type())
                        : Static.NULL_TEST))
        .toList();
  }

  /** Refuses a table that may be written, and a field that no launch could read. */
  void check(Consumer<Finding> report) {
    Map<MethodId, Variable> parameters = addedTo(program.kernel().id());
    if (parameters.isEmpty()) {
      return;
    }
    Map<MethodId, ArrayFlow> flows = ArrayFlow.ofEach(program);
    Set<MethodId> written = new HashSet<>();
    added.forEach(
        (function, own) -> {
          if (program.isRoot(function) || program.isCombiner(function)) {
            ArrayFlow flow = requireNonNull(flows.get(function));
            own.entrySet().stream()
                .filter(field -> flow.writes(field.getValue()))
                .forEach(field -> written.add(field.getKey()));
          }
        });
    parameters.forEach(
        (field, parameter) -> {
          if (written.contains(field)) {
            report.accept(refusal(Problem.MUTABLE_STATIC, field, field));
          } else if (field.isField() && JDK_PACKAGES.stream().anyMatch(field.owner()::startsWith)) {
            String reason = "it belongs to the JDK, which lets no launch read its fields";
            report.accept(refusal(Problem.NON_CONSTANT_FIELD, field, field, reason));
          }
        });
  }

  private Finding refusal(Problem problem, MethodId field, Object... details) {
    Use use = requireNonNull(firstUses.get(field));
    return Finding.of(problem, use.field.at(), details)
        .reachedBy(linked.chains().getOrDefault(use.function, List.of()));
  }

  private Map<MethodId, Variable> addedTo(MethodId function) {
    return added.getOrDefault(function, Map.of());
  }

  /** Its callees have been rewritten already. */
  private Function rewrite(Function function) {
    List<Stmt> statements = function.statements();
    Map<MethodId, Variable> parameters = new LinkedHashMap<>();
    int firstId = lastId(function, statements) + 1;
    Reduction reduction = linked.program().reduction();
    if (reduction != null
        && reduction.combiner() != null
        && linked.program().isRoot(function.id())) {
      // The kernel's entries call the combiner, so a launch must pass its fields too.
      for (MethodId field : addedTo(reduction.combiner()).keySet()) {
        parameters.put(field, parameter(firstId + parameters.size(), field));
      }
    }
    for (Stmt statement : statements) {
      List<MethodId> needed = new ArrayList<>();
      for (Expr expr : statement.expressions()) {
        if (expr instanceof Expr.StaticValue field) {
          firstUses.putIfAbsent(field.initializer(), new Use(field, function.id()));
          needed.add(field.initializer());
        }
      }
      if (statement instanceof Stmt.Call call) {
        needed.addAll(addedTo(call.callee()).keySet());
      }
      for (MethodId field : needed) {
        parameters.putIfAbsent(field, parameter(firstId + parameters.size(), field));
      }
    }
    if (parameters.isEmpty()) {
      return function;
    }
    added.put(function.id(), parameters);
    return new Function(
        function.id(),
        function.at(),
        Stream.concat(function.parameters().stream(), parameters.values().stream()).toList(),
        function.result(),
        rewrite(function.body(), parameters));
  }

  private Variable parameter(int id, MethodId field) {
    return new Variable(
        id,
        field.isField() ? field.name() : field.name() + "IsNull",
        requireNonNull(firstUses.get(field)).field.type());
  }

  private static int lastId(Function function, List<Stmt> statements) {
    return Stream.concat(
            Stream.concat(function.parameters().stream(), statements.stream().map(Stmt::target))
                .filter(Objects::nonNull)
                .map(Variable::id),
            statements.stream().map(Stmt::ownLabel).filter(Objects::nonNull).map(l -> l.id()))
        .reduce(0, Math::max);
  }

  private List<Stmt> rewrite(List<Stmt> body, Map<MethodId, Variable> parameters) {
    return body.stream()
        .map(s -> s.map(expr -> rewrite(expr, parameters), nested -> rewrite(nested, parameters)))
        .map(s -> s instanceof Stmt.Call call ? passingOn(call, parameters) : s)
        .toList();
  }

  private static Expr rewrite(Expr expr, Map<MethodId, Variable> parameters) {
    return expr instanceof Expr.StaticValue field
        ? new Expr.Read(requireNonNull(parameters.get(field.initializer())))
        : expr.map(operand -> rewrite(operand, parameters));
  }

  private Stmt passingOn(Stmt.Call call, Map<MethodId, Variable> parameters) {
    List<Expr> arguments = new ArrayList<>(call.arguments());
    for (MethodId field : addedTo(call.callee()).keySet()) {
      arguments.add(new Expr.Read(requireNonNull(parameters.get(field))));
    }
    return new Stmt.Call(
        call.at(), call.target(), call.callee(), call.virtual(), List.copyOf(arguments));
  }
}
