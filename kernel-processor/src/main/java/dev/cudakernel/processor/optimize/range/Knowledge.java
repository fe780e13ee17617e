package dev.cudakernel.processor.optimize.range;

import static java.util.Objects.requireNonNull;

import dev.cudakernel.processor.ir.Expr;
import dev.cudakernel.processor.ir.Exprs;
import dev.cudakernel.processor.ir.Variable;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The bounds that hold at one place in the code. Null stands for a place that is never reached. */
final class Knowledge {
  /** Enough for the guards around one access. */
  private static final int MAX_FORMULAS = 24;

  private static final int MAX_FORMULA_PARTS = 12;

  private final Map<Variable, Bounds> variables;

  /** What comparisons have shown of small expressions, oldest first. */
  private final Map<Expr, Bounds> formulas;

  Knowledge() {
    this(Map.of(), Map.of());
  }

  private Knowledge(Map<Variable, Bounds> variables, Map<Expr, Bounds> formulas) {
    this.variables = new HashMap<>(variables);
    this.formulas = new LinkedHashMap<>(formulas);
  }

  Knowledge copy() {
    return new Knowledge(variables, formulas);
  }

  /** For an array, of its length. */
  @Nullable Bounds of(Variable variable) {
    return variables.get(variable);
  }

  @Nullable Bounds ofFormula(Expr expr) {
    Expr key = formulas.isEmpty() ? null : key(expr);
    return key == null ? null : formulas.get(key);
  }

  /** The variable has a new value, or with null an unknown one or none. */
  void set(Variable variable, @Nullable Bounds bounds) {
    formulas.keySet().removeIf(formula -> formula.variables().contains(variable));
    if (bounds == null) {
      variables.remove(variable);
    } else {
      variables.put(variable, bounds);
    }
  }

  /** More is known of a value than before. */
  void narrow(Expr expr, Bounds bounds) {
    if ((expr instanceof Expr.Length length ? length.array() : expr) instanceof Expr.Read read) {
      variables.put(read.variable(), bounds);
      return;
    }
    Expr key = expr instanceof Expr.Constant ? null : key(expr);
    if (key != null) {
      formulas.put(key, bounds);
      if (formulas.size() > MAX_FORMULAS) {
        formulas.remove(formulas.keySet().iterator().next());
      }
    }
  }

  /** Null if it is too large to be worth remembering, or may change without an assignment. */
  private static @Nullable Expr key(Expr expr) {
    return partsLeft(expr, MAX_FORMULA_PARTS) < 0 ? null : Exprs.placeless(expr);
  }

  private static int partsLeft(Expr expr, int allowed) {
    int left = expr instanceof Expr.Load ? -1 : allowed - 1;
    for (Expr operand : expr.operands()) {
      left = left < 0 ? left : partsLeft(operand, left);
    }
    return left;
  }

  Map<Variable, Span> spans(Collection<Variable> wanted) {
    Map<Variable, Span> spans = new HashMap<>();
    for (Variable variable : wanted) {
      Bounds bounds = variables.get(variable);
      if (bounds != null) {
        spans.put(variable, bounds.span());
      }
    }
    return spans;
  }

  /** What holds where two ways meet. It uses up both. */
  static @Nullable Knowledge join(
      @Nullable Knowledge a, @Nullable Knowledge b, Arithmetic arithmetic) {
    if (a == null || b == null) {
      return a == null ? b : a;
    }
    a.variables.keySet().retainAll(b.variables.keySet());
    a.variables.replaceAll(
        (variable, bounds) -> arithmetic.either(bounds, requireNonNull(b.variables.get(variable))));
    a.formulas.keySet().retainAll(b.formulas.keySet());
    a.formulas.replaceAll(
        (formula, bounds) -> arithmetic.either(bounds, requireNonNull(b.formulas.get(formula))));
    return a;
  }
}
