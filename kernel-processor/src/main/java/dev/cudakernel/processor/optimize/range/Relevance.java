package dev.cudakernel.processor.optimize.range;

import dev.cudakernel.processor.ir.Expr;
import dev.cudakernel.processor.ir.Stmt;
import dev.cudakernel.processor.ir.Variable;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Finds the variables that indices depend on. Only their arithmetic is assumed not to overflow,
 * since other arithmetic, such as a hash's, may be meant to.
 */
final class Relevance {
  private final Set<Variable> relevant = new HashSet<>();

  Relevance(List<Stmt> code) {
    List<Stmt> statements = Stmt.flatten(code);
    Map<Variable, List<Expr>> sources = new HashMap<>();
    Deque<Expr> pending = new ArrayDeque<>();
    for (Stmt statement : statements) {
      if (statement instanceof Stmt.Declare || statement instanceof Stmt.Assign) {
        sources
            .computeIfAbsent(statement.target(), unused -> new ArrayList<>())
            .addAll(statement.operands());
      } else if (statement instanceof Stmt.CheckIndex check) {
        pending.add(check.index());
      } else if (statement instanceof Stmt.Store store) {
        pending.add(store.index());
      }
      for (Expr expr : statement.expressions()) {
        if (expr instanceof Expr.Load load) {
          pending.add(load.index());
        } else if (expr instanceof Expr.Binary test
            && test.op().isComparison()
            && Span.isInteger(test.left().type())) {
          // A comparison bounds each side by the other.
          variablesBehind(test)
              .forEach(
                  variable ->
                      sources.computeIfAbsent(variable, unused -> new ArrayList<>()).add(test));
        }
      }
    }
    while (!pending.isEmpty()) {
      variablesBehind(pending.pop())
          .filter(relevant::add)
          .forEach(variable -> pending.addAll(sources.getOrDefault(variable, List.of())));
    }
  }

  boolean includes(Variable variable) {
    return relevant.contains(variable);
  }

  boolean touches(Expr expr) {
    return variablesBehind(expr).anyMatch(relevant::contains);
  }

  private static Stream<Variable> variablesBehind(Expr expr) {
    if (expr instanceof Expr.Read read) {
      return Span.isInteger(read.type()) ? Stream.of(read.variable()) : Stream.empty();
    }
    List<Expr> operands = expr.operands();
    return IntStream.range(0, operands.size())
        .filter(i -> dependsOn(expr, i))
        .mapToObj(operands::get)
        .flatMap(Relevance::variablesBehind);
  }

  /** Whether an expression's bounds rest on those of an operand. */
  static boolean dependsOn(Expr expr, int operand) {
    if (expr instanceof Expr.Binary binary) {
      return switch (binary.op()) {
        case AND -> operand == 1;
        case OR, XOR, SHIFT_RIGHT_UNSIGNED -> false;
        default -> true;
      };
    }
    if (expr instanceof Expr.Apply call) {
      String name = call.code().id().name();
      return call.code().id().isInJdk()
          && (name.equals("min")
              || name.equals("max")
              || (name.equals("floorMod") && operand == 1));
    }
    return expr instanceof Expr.Plain
        || expr instanceof Expr.Unary
        || expr instanceof Expr.Convert
        || (expr instanceof Expr.Select && operand > 0);
  }
}
