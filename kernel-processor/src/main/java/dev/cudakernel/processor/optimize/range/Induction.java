package dev.cudakernel.processor.optimize.range;

import static java.util.Objects.requireNonNull;

import dev.cudakernel.processor.ir.BinaryOp;
import dev.cudakernel.processor.ir.Expr;
import dev.cudakernel.processor.ir.Scalar;
import dev.cudakernel.processor.ir.Stmt;
import dev.cudakernel.processor.ir.Variable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Guesses bounds that hold at the start of each pass of a loop. The caller must prove them. */
final class Induction {
  private enum Trend {
    RISES,
    FALLS,
    SHRINKS,
    ANY
  }

  private final Stmt.Loop loop;
  private final Arithmetic arithmetic;
  private final Map<Variable, List<Stmt.Assign>> assignments = new LinkedHashMap<>();

  Induction(Stmt.Loop loop, Arithmetic arithmetic) {
    this.loop = loop;
    this.arithmetic = arithmetic;
    for (Stmt statement : Stmt.flatten(List.of(loop))) {
      if (statement instanceof Stmt.Assign assign) {
        assignments.computeIfAbsent(assign.target(), unused -> new ArrayList<>()).add(assign);
      }
    }
  }

  Set<Variable> changed() {
    return assignments.keySet();
  }

  /** Null if there is no pattern. */
  @Nullable Bounds guess(Variable variable, @Nullable Bounds start) {
    List<Trend> trends =
        requireNonNull(assignments.get(variable)).stream()
            .map(Induction::trend)
            .distinct()
            .toList();
    if (start == null || trends.size() != 1 || !Span.isInteger(variable.type())) {
      return null;
    }
    Bounds whole = arithmetic.any(variable.type());
    return switch (trends.get(0)) {
      case RISES -> new Bounds(start.low(), whole.high());
      case FALLS -> new Bounds(whole.low(), start.high());
      case SHRINKS -> arithmetic.either(start, arithmetic.between(0, 0));
      case ANY -> null;
    };
  }

  private static Trend trend(Stmt.Assign assign) {
    Expr step = stepOf(assign);
    boolean negative = step instanceof Expr.Constant constant && constant.asLong() < 0;
    return step == null
        ? Trend.ANY
        : switch (requireNonNull(opOf(assign.value()))) {
          case ADD -> negative ? Trend.FALLS : Trend.RISES;
          case SUBTRACT -> negative ? Trend.RISES : Trend.FALLS;
          case MULTIPLY, SHIFT_LEFT -> Trend.RISES;
          case DIVIDE, SHIFT_RIGHT, SHIFT_RIGHT_UNSIGNED -> Trend.SHRINKS;
          default -> Trend.ANY;
        };
  }

  private static @Nullable BinaryOp opOf(Expr expr) {
    return expr instanceof Expr.Binary binary
        ? binary.op()
        : expr instanceof Expr.Plain plain ? plain.op() : null;
  }

  /** The other operand, in an assignment such as {@code i = i + step}. */
  private static @Nullable Expr stepOf(Stmt.Assign assign) {
    List<Expr> operands = assign.value().operands();
    return opOf(assign.value()) != null
            && Span.isInteger(assign.target().type())
            && operands.get(0).equals(new Expr.Read(assign.target()))
        ? operands.get(1)
        : null;
  }

  /**
   * What each pass adds to a counter, if its last statements do that and nothing else changes it.
   */
  @Nullable Expr stride(Variable variable) {
    List<Stmt.Assign> all = requireNonNull(assignments.get(variable));
    boolean last =
        all.size() == 1
            && loop.update().contains(all.get(0))
            && loop.update().stream().allMatch(Stmt.Assign.class::isInstance);
    Expr step =
        last && variable.type() != Scalar.LONG && opOf(all.get(0).value()) == BinaryOp.ADD
            ? stepOf(all.get(0))
            : null;
    return step != null && Collections.disjoint(step.variables(), changed()) ? step : null;
  }
}
