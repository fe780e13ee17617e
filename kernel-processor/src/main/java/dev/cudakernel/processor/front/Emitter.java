package dev.cudakernel.processor.front;

import dev.cudakernel.processor.ir.Expr;
import dev.cudakernel.processor.ir.Label;
import dev.cudakernel.processor.ir.Location;
import dev.cudakernel.processor.ir.Stmt;
import dev.cudakernel.processor.ir.Type;
import dev.cudakernel.processor.ir.Variable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/** Collects the statements of one function, and keeps its effects in Java's order. */
final class Emitter {
  /** A value, and the statements that must run before it is computed. */
  record Captured(List<Stmt> statements, Expr value) {}

  private List<Stmt> current = new ArrayList<>();
  private int nextId;

  void add(Stmt statement) {
    current.add(statement);
  }

  void addAll(List<Stmt> statements) {
    current.addAll(statements);
  }

  Variable variable(String name, Type type) {
    return new Variable(nextId++, name, type);
  }

  Label label(String name) {
    return new Label(nextId++, name);
  }

  List<Stmt> nested(Runnable lowering) {
    List<Stmt> outer = current;
    current = new ArrayList<>();
    try {
      lowering.run();
      return current;
    } finally {
      current = outer;
    }
  }

  Captured capture(Supplier<Expr> lowering) {
    Expr[] value = new Expr[1];
    List<Stmt> statements = nested(() -> value[0] = lowering.get());
    return new Captured(statements, value[0]);
  }

  /** The value as it is now, whatever happens later. */
  Expr snapshot(Location at, String name, Expr value) {
    if (value instanceof Expr.Constant) {
      return value;
    }
    return typed(at, name, value.type(), value);
  }

  /** The value in a new variable of a type. */
  Expr typed(Location at, String name, Type type, Expr value) {
    Variable copy = variable(name, type);
    add(new Stmt.Declare(at, copy, value));
    return new Expr.Read(copy);
  }

  /** The value as an expression with no depth to speak of. */
  Expr shallow(Location at, Expr value) {
    return value.operands().stream().allMatch(operand -> operand.operands().isEmpty())
        ? value
        : snapshot(at, "part", value);
  }

  /**
   * The value in a form that may be used twice. Besides saving work, this keeps another thread from
   * changing an index between its check and its use.
   */
  Expr reusable(Location at, String name, Expr value) {
    return value instanceof Expr.Read || value instanceof Expr.StaticValue
        ? value
        : snapshot(at, name, value);
  }

  /** JLS 15.7: an operand's value is fixed before the effects of those to its right. */
  List<Expr> inOrder(Location at, List<Supplier<Expr>> operands) {
    List<Expr> values = new ArrayList<>();
    int[] ends = new int[operands.size()];
    for (int i = 0; i < ends.length; i++) {
      values.add(operands.get(i).get());
      ends[i] = current.size();
    }
    Set<Variable> assigned = new HashSet<>();
    boolean memoryChanges = false;
    for (int i = ends.length - 2; i >= 0; i--) {
      List<Stmt> later = Stmt.flatten(current.subList(ends[i], ends[i + 1]));
      later.stream().filter(Stmt.Assign.class::isInstance).forEach(s -> assigned.add(s.target()));
      memoryChanges |= Stmt.touchMemory(later);
      Expr value = values.get(i);
      if ((memoryChanges && value.readsMemory())
          || (!assigned.isEmpty() && !Collections.disjoint(assigned, value.variables()))) {
        Variable copy = variable("operand", value.type());
        current.add(ends[i], new Stmt.Declare(at, copy, value));
        values.set(i, new Expr.Read(copy));
      }
    }
    return values;
  }
}
