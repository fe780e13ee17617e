package dev.cudakernel.processor.optimize;

import dev.cudakernel.processor.ir.ArrayType;
import dev.cudakernel.processor.ir.Expr;
import dev.cudakernel.processor.ir.Stmt;
import dev.cudakernel.processor.ir.Variable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Writes the length of any row of an argument as that of its first. The rows are equally long, and
 * later passes then see that a loop up to {@code a[y].length} is the same in every thread.
 */
final class RowLengths {
  private final Set<Variable> assigned;

  /** For each variable that is an argument's row for good, the first row of that argument. */
  private final Map<Variable, Expr> firstRows = new HashMap<>();

  private RowLengths(List<Stmt> body) {
    this.assigned = Stmt.assignedIn(body);
  }

  static List<Stmt> unify(List<Stmt> body) {
    RowLengths pass = new RowLengths(body);
    for (Stmt statement : Stmt.flatten(body)) {
      if (statement instanceof Stmt.Declare declare && !pass.assigned.contains(declare.target())) {
        Expr first = pass.firstRowFor(declare.value());
        if (first != null) {
          pass.firstRows.put(declare.target(), first);
        }
      }
    }
    return pass.rewrite(body);
  }

  /** Null unless the array is a row of one argument. */
  private @Nullable Expr firstRowFor(@Nullable Expr array) {
    if (!(array instanceof Expr.Load row && ((ArrayType) row.array().type()).hasOpenRows())) {
      return array instanceof Expr.Read read ? firstRows.get(read.variable()) : null;
    }
    Expr outer = firstRowFor(row.array());
    if (outer == null
        && row.array() instanceof Expr.Read whole
        && !assigned.contains(whole.variable())) {
      outer = whole;
    }
    return outer == null ? null : new Expr.Load(outer, Expr.Constant.of(0));
  }

  private List<Stmt> rewrite(List<Stmt> statements) {
    return statements.stream().map(s -> s.map(this::rewrite, this::rewrite)).toList();
  }

  private Expr rewrite(Expr expr) {
    Expr first = expr instanceof Expr.Length length ? firstRowFor(length.array()) : null;
    return first == null ? expr.map(this::rewrite) : new Expr.Length(first);
  }
}
