package dev.cudakernel.processor.optimize;

import static java.util.Objects.requireNonNull;

import dev.cudakernel.processor.ir.BinaryOp;
import dev.cudakernel.processor.ir.Expr;
import dev.cudakernel.processor.ir.Exprs;
import dev.cudakernel.processor.ir.Function;
import dev.cudakernel.processor.ir.Scalar;
import dev.cudakernel.processor.ir.Stmt;
import dev.cudakernel.processor.ir.Variable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Writes a kernel's indices in terms of its parameters, so that they can be compared. */
final class IndexFormulas {
  private static final int MAX_INDEX_PARTS = 48;

  private final Function kernel;
  private final Set<Variable> assigned;
  private final Map<Variable, Expr> definitions = new HashMap<>();

  IndexFormulas(Function kernel) {
    this.kernel = kernel;
    this.assigned = Stmt.assignedIn(kernel.body());
  }

  /** Records what the kernel's next statement defines. */
  void define(Stmt statement) {
    if (statement instanceof Stmt.Declare declare
        && declare.value() != null
        && !assigned.contains(declare.target())) {
      Expr value = inParameters(declare.value());
      if (value != null) {
        definitions.put(declare.target(), value);
      }
    }
  }

  boolean isFixedParameter(Variable variable) {
    return kernel.parameters().contains(variable) && !assigned.contains(variable);
  }

  /**
   * An int or a row as wrapping arithmetic on parameters, which is safe to compute anywhere, or
   * null.
   */
  @Nullable Expr inParameters(Expr expr) {
    if (expr instanceof Expr.Read read) {
      return isFixedParameter(read.variable()) ? expr : definitions.get(read.variable());
    }
    Expr wrapping = Exprs.wrapping(expr);
    boolean safe =
        wrapping instanceof Expr.Binary binary
            ? binary.type() == Scalar.INT && !binary.op().isDivision()
            : expr instanceof Expr.Constant
                || expr instanceof Expr.Length
                || (expr instanceof Expr.Load load && load.isRow())
                || expr instanceof Expr.Field;
    if (!safe) {
      return null;
    }
    List<@Nullable Expr> operands = new ArrayList<>();
    for (Expr operand : wrapping.operands()) {
      operands.add(inParameters(operand));
      if (operands.contains(null)) {
        return null;
      }
    }
    Iterator<@Nullable Expr> next = operands.iterator();
    Expr result = Exprs.fold(wrapping.map(unused -> requireNonNull(next.next())));
    return result.flatten().size() > MAX_INDEX_PARTS ? null : result;
  }

  static long constantPart(Expr index) {
    if (index instanceof Expr.Binary sum
        && (sum.op() == BinaryOp.ADD || sum.op() == BinaryOp.SUBTRACT)) {
      return constantPart(sum.left())
          + (sum.op() == BinaryOp.ADD ? 1 : -1) * constantPart(sum.right());
    }
    return index instanceof Expr.Constant constant ? constant.asLong() : 0;
  }

  /** The terms of a sum that are not constant, with how often each is added. */
  static Map<Expr, Integer> variablePart(Expr index) {
    Map<Expr, Integer> terms = new HashMap<>();
    if (index instanceof Expr.Binary sum
        && (sum.op() == BinaryOp.ADD || sum.op() == BinaryOp.SUBTRACT)) {
      terms.putAll(variablePart(sum.left()));
      variablePart(sum.right())
          .forEach(
              (term, times) ->
                  terms.merge(term, sum.op() == BinaryOp.ADD ? times : -times, Integer::sum));
    } else if (!(index instanceof Expr.Constant)) {
      terms.put(index, 1);
    }
    return terms;
  }
}
