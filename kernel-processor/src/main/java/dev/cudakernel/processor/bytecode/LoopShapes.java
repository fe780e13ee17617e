package dev.cudakernel.processor.bytecode;

import dev.cudakernel.processor.front.Emitter;
import dev.cudakernel.processor.ir.BinaryOp;
import dev.cudakernel.processor.ir.Expr;
import dev.cudakernel.processor.ir.Expr.Constant;
import dev.cudakernel.processor.ir.Exprs;
import dev.cudakernel.processor.ir.Label;
import dev.cudakernel.processor.ir.Scalar;
import dev.cudakernel.processor.ir.Stmt;
import dev.cudakernel.processor.ir.Variable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Gives loops the condition, the update and the counter's scope that they have from source, which
 * the optimiser looks for.
 */
final class LoopShapes {
  private final Emitter names;
  private final Map<Variable, Integer> mentions;

  private LoopShapes(Emitter names, Map<Variable, Integer> mentions) {
    this.names = names;
    this.mentions = mentions;
  }

  static List<Stmt> recover(List<Stmt> body, Emitter names) {
    List<Stmt> shaped = shape(body);
    return new LoopShapes(names, countMentions(shaped)).scope(shaped);
  }

  /** How often some statements read or assign each variable. */
  static Map<Variable, Integer> countMentions(List<Stmt> statements) {
    Map<Variable, Integer> counts = new HashMap<>();
    for (Stmt statement : Stmt.flatten(statements)) {
      for (Expr expr : statement.expressions()) {
        if (expr instanceof Expr.Read read) {
          counts.merge(read.variable(), 1, Integer::sum);
        }
      }
      if (statement instanceof Stmt.Assign assign) {
        counts.merge(assign.target(), 1, Integer::sum);
      }
    }
    return counts;
  }

  private static List<Stmt> shape(List<Stmt> statements) {
    List<Stmt> result = new ArrayList<>();
    for (Stmt original : statements) {
      Stmt statement = original.map(expr -> expr, LoopShapes::shape);
      if (statement instanceof Stmt.Loop loop && loop.condition().equals(Constant.TRUE)) {
        result.add(withUpdate(withCondition(loop)));
      } else if (statement instanceof Stmt.If guard
          && guard.otherwise().isEmpty()
          && guard.then().size() == 1
          && guard.then().get(0) instanceof Stmt.Loop loop) {
        result.add(testedFirst(guard.condition(), loop).orElse(statement));
      } else {
        result.add(statement);
      }
    }
    return result;
  }

  /** One loop for a guard and the loop inside it that tests at its end, as Kotlin writes them. */
  private static Optional<Stmt> testedFirst(Expr guard, Stmt.Loop loop) {
    List<Stmt> body = loop.body();
    Expr exit = body.isEmpty() ? null : exitCondition(body.get(body.size() - 1), loop);
    if (exit == null || !loop.condition().equals(Constant.TRUE) || continues(body, loop.label())) {
      return Optional.empty();
    } else if (loop.update().isEmpty() && Exprs.opposite(exit).equals(guard)) {
      return Optional.of(
          withUpdate(
              new Stmt.Loop(
                  loop.at(), loop.label(), guard, body.subList(0, body.size() - 1), List.of())));
    }
    // The exit stays, since the last value may be the largest that there is.
    return staysTrue(guard, exit, loop)
        ? Optional.of(new Stmt.Loop(loop.at(), loop.label(), guard, body, loop.update()))
        : Optional.empty();
  }

  /** Whether {@code low <= high} holds in each pass, since they close in by one until they meet. */
  private static boolean staysTrue(Expr guard, Expr exit, Stmt.Loop loop) {
    if (!(guard instanceof Expr.Binary order
            && order.op() == BinaryOp.LESS_OR_EQUAL
            && !order.left().scalar().isFloating())
        || !(exit instanceof Expr.Binary meet
            && meet.op() == BinaryOp.EQUAL
            && meet.operands().containsAll(order.operands()))
        || !(loop.update().size() == 1 && loop.update().get(0) instanceof Stmt.Assign step)
        || guard.readsMemory()
        || !Collections.disjoint(Stmt.assignedIn(loop.body()), guard.variables())) {
      return false;
    }
    Expr counter = new Expr.Read(step.target());
    boolean rises = order.left().equals(counter);
    return order.operands().contains(counter)
        && !(rises ? order.right() : order.left()).variables().contains(step.target())
        && step.value()
            .equals(
                Exprs.binary(rises ? BinaryOp.ADD : BinaryOp.SUBTRACT, counter, Conditions.ONE));
  }

  /** The condition under which a statement does nothing but leave a loop, or else null. */
  private static @Nullable Expr exitCondition(Stmt statement, Stmt.Loop loop) {
    return statement instanceof Stmt.If test
            && test.otherwise().isEmpty()
            && test.then().size() == 1
            && test.then().get(0) instanceof Stmt.Break exit
            && exit.label().equals(loop.label())
        ? test.condition()
        : null;
  }

  private static Stmt.Loop withCondition(Stmt.Loop loop) {
    List<Stmt> body = loop.body();
    Expr exit = body.isEmpty() ? null : exitCondition(body.get(0), loop);
    return exit == null
        ? loop
        : new Stmt.Loop(
            loop.at(), loop.label(), Exprs.opposite(exit), body.subList(1, body.size()), List.of());
  }

  /** Moves the steps at the end of the body to the update, from that of the tested counter on. */
  private static Stmt.Loop withUpdate(Stmt.Loop loop) {
    List<Stmt> body = loop.body();
    if (continues(body, loop.label())) {
      return loop;
    }
    Set<Variable> local = new HashSet<>();
    body.stream()
        .filter(statement -> !(statement instanceof Stmt.Assign))
        .forEach(statement -> local.add(statement.target()));
    Set<Variable> tested = loop.condition().variables();
    int start = body.size();
    for (int i = body.size() - 1; i >= 0 && isStep(body.get(i), local); i--) {
      if (tested.contains(body.get(i).target()) || (tested.isEmpty() && i == body.size() - 1)) {
        start = i;
        if (tested.size() < 2
            || loop.condition().operands().get(0).variables().contains(body.get(i).target())) {
          break;
        }
      }
    }
    List<Stmt> rest = new ArrayList<>(body.subList(0, start));
    // What left the last block of the body was a continue.
    if (start > 0
        && rest.get(start - 1) instanceof Stmt.Block block
        && Stmt.flatten(block.body()).stream()
            .anyMatch(s -> s instanceof Stmt.Break exit && exit.label().equals(block.label()))) {
      rest.remove(start - 1);
      rest.addAll(continuing(block.body(), block.label(), loop.label()));
    }
    return new Stmt.Loop(
        loop.at(),
        loop.label(),
        loop.condition(),
        rest,
        List.copyOf(body.subList(start, body.size())));
  }

  private static boolean continues(List<Stmt> body, Label loop) {
    return Stmt.flatten(body).stream()
        .anyMatch(
            statement -> statement instanceof Stmt.Continue next && next.label().equals(loop));
  }

  private static boolean isStep(Stmt statement, Set<Variable> local) {
    return statement instanceof Stmt.Assign assign
        && assign.target().type() instanceof Scalar
        && assign.value().variables().contains(assign.target())
        && !assign.value().readsMemory()
        && Collections.disjoint(assign.value().variables(), local);
  }

  private static List<Stmt> continuing(List<Stmt> statements, Label block, Label loop) {
    return statements.stream()
        .map(
            statement ->
                statement instanceof Stmt.Break exit && exit.label().equals(block)
                    ? new Stmt.Continue(exit.at(), loop)
                    : statement.map(expr -> expr, body -> continuing(body, block, loop)))
        .toList();
  }

  private List<Stmt> scope(List<Stmt> statements) {
    List<Stmt> result = new ArrayList<>();
    for (Stmt original : statements) {
      Stmt statement = original.map(expr -> expr, this::scope);
      int last = result.size() - 1;
      if (statement instanceof Stmt.Loop loop
          && last >= 0
          && result.get(last) instanceof Stmt.Declare counter
          && Stmt.assignedIn(loop.update()).contains(counter.target())
          && Objects.equals(
              countMentions(List.of(loop)).get(counter.target()), mentions.get(counter.target()))) {
        result.set(last, new Stmt.Block(loop.at(), names.label("block"), List.of(counter, loop)));
      } else {
        result.add(statement);
      }
    }
    return result;
  }
}
