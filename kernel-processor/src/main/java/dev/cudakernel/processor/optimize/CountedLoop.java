package dev.cudakernel.processor.optimize;

import dev.cudakernel.processor.ir.BinaryOp;
import dev.cudakernel.processor.ir.Builtin;
import dev.cudakernel.processor.ir.Expr;
import dev.cudakernel.processor.ir.Exprs;
import dev.cudakernel.processor.ir.Scalar;
import dev.cudakernel.processor.ir.Stmt;
import dev.cudakernel.processor.ir.Variable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An innermost loop that is sure to make each of its passes whole: a counter rises by a fixed step
 * to a fixed limit, and nothing in it jumps, waits or faults.
 *
 * @param step positive if it is a constant
 * @param inclusive whether the counter reaches the limit too
 */
record CountedLoop(Stmt.Loop loop, Variable counter, Expr step, Expr limit, boolean inclusive) {
  private static final int MAX_STATEMENTS = 40;
  private static final int MAX_INDEX_PARTS = 48;

  /**
   * The loop as a counted one. Null for any other loop, and for one whose unrolling the user has
   * chosen.
   */
  static @Nullable CountedLoop of(Stmt.Loop loop) {
    List<Stmt> inside = Stmt.flatten(loop.body());
    if (!(loop.condition() instanceof Expr.Binary test
        && (test.op() == BinaryOp.LESS || test.op() == BinaryOp.LESS_OR_EQUAL)
        && loop.update().size() == 1
        && loop.update().get(0) instanceof Stmt.Assign update
        && update.target().type() == Scalar.INT
        && test.left().equals(new Expr.Read(update.target()))
        && update.value() instanceof Expr.Plain move
        && move.op() == BinaryOp.ADD
        && move.left().equals(test.left())
        && inside.size() <= MAX_STATEMENTS
        && inside.stream().allMatch(s -> runsThrough(s) && !update.target().equals(s.target())))) {
      return null;
    }
    CountedLoop counted =
        new CountedLoop(
            withRowsInPlace(loop),
            update.target(),
            move.right(),
            test.right(),
            test.op() != BinaryOp.LESS);
    boolean rises = !(move.right() instanceof Expr.Constant step) || step.asLong() > 0;
    return rises && counted.isFixed(counted.step) && counted.isFixed(counted.limit)
        ? counted
        : null;
  }

  /** A row that each pass names anew is written out, so that it can be used before the loop. */
  private static Stmt.Loop withRowsInPlace(Stmt.Loop loop) {
    Set<Variable> assigned = Stmt.assignedIn(loop.body());
    Map<Variable, Expr> rows = new HashMap<>();
    List<Stmt> body = new ArrayList<>();
    for (Stmt original : loop.body()) {
      Stmt statement = original.map(expr -> Exprs.substitute(expr, rows), nested -> nested);
      body.add(statement);
      if (statement instanceof Stmt.Declare declare
          && declare.value() instanceof Expr.Load row
          && row.isRow()
          && !row.readsMemory()
          && !assigned.contains(declare.target())
          && Collections.disjoint(row.variables(), assigned)) {
        rows.put(declare.target(), row);
      }
    }
    return new Stmt.Loop(
        loop.at(), loop.label(), loop.condition(), List.copyOf(body), loop.update());
  }

  private static boolean runsThrough(Stmt statement) {
    return statement instanceof Stmt.Declare
        || statement instanceof Stmt.Assign
        || statement instanceof Stmt.Store
        || statement instanceof Stmt.If
        || Builtin.invokedBy(statement) == Builtin.ATOMIC;
  }

  /** Whether an expression has the same value in each pass. */
  boolean isFixed(Expr expr) {
    Set<Variable> used = expr.variables();
    return !expr.readsMemory()
        && Stmt.flatten(List.of(loop)).stream().noneMatch(s -> used.contains(s.target()));
  }

  /**
   * The loads that every pass makes from some arrays, each with its index as a formula of the
   * counter and of what is fixed.
   */
  Map<Expr.Load, Expr> loadsFrom(Set<Variable> arrays) {
    Set<Variable> assigned = Stmt.assignedIn(loop.body());
    Map<Variable, Expr> formulas = new HashMap<>();
    Map<Expr.Load, Expr> loads = new LinkedHashMap<>();
    for (Stmt statement : loop.body()) {
      for (Expr part :
          statement.operands().stream().flatMap(CountedLoop::alwaysComputed).toList()) {
        if (part instanceof Expr.Load load
            && !load.isRow()
            && Exprs.wholeOf(load.array()) instanceof Expr.Read array
            && arrays.contains(array.variable())
            && isFixed(load.array())) {
          Expr index = Exprs.substitute(load.index(), formulas);
          if (index.variables().contains(counter) && isFixed(at(index, Expr.Constant.of(0)))) {
            loads.put(load, index);
          }
        }
      }
      if (statement instanceof Stmt.Declare declare
          && declare.value() != null
          && !assigned.contains(declare.target())) {
        Expr formula = Exprs.substitute(declare.value(), formulas);
        if (formula.flatten().size() <= MAX_INDEX_PARTS) {
          formulas.put(declare.target(), formula);
        }
      }
    }
    return loads;
  }

  private static Stream<Expr> alwaysComputed(Expr expr) {
    boolean conditional =
        expr instanceof Expr.Select
            || (expr instanceof Expr.Binary binary
                && (binary.op() == BinaryOp.AND_THEN || binary.op() == BinaryOp.OR_ELSE));
    List<Expr> operands = expr.operands();
    return Stream.concat(
        Stream.of(expr),
        operands.stream()
            .limit(conditional ? 1 : operands.size())
            .flatMap(CountedLoop::alwaysComputed));
  }

  /** A formula with another value in place of the counter. */
  Expr at(Expr formula, Expr value) {
    return Exprs.substitute(formula, Map.of(counter, value));
  }

  /** Whether a formula moves on by one element with each pass. */
  boolean isConsecutive(Expr formula) {
    return step.equals(Expr.Constant.of(1)) && Exprs.isOffsetFrom(counter, formula);
  }
}
