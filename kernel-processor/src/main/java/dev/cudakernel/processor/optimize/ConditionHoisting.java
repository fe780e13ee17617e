package dev.cudakernel.processor.optimize;

import dev.cudakernel.processor.ir.BinaryOp;
import dev.cudakernel.processor.ir.Expr;
import dev.cudakernel.processor.ir.Exprs;
import dev.cudakernel.processor.ir.Scalar;
import dev.cudakernel.processor.ir.Stmt;
import dev.cudakernel.processor.ir.Variable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;

/**
 * Moves out of a loop what its condition computes anew each time but never changes, as in {@code k
 * < starts[row + 1]}. The condition runs at least once, so a check there faults just as before.
 */
final class ConditionHoisting {
  private final Set<Variable> constantArrays;
  private final FreshNames fresh;

  private ConditionHoisting(Set<Variable> constantArrays, FreshNames fresh) {
    this.constantArrays = constantArrays;
    this.fresh = fresh;
  }

  /** Nothing writes {@code constantArrays}, under any name. */
  static List<Stmt> hoist(List<Stmt> body, Set<Variable> constantArrays, FreshNames fresh) {
    return new ConditionHoisting(constantArrays, fresh).rewrite(body);
  }

  private List<Stmt> rewrite(List<Stmt> statements) {
    List<Stmt> result = new ArrayList<>();
    for (Stmt original : statements) {
      Stmt statement = original.map(expr -> expr, this::rewrite);
      result.add(
          statement instanceof Stmt.Loop loop ? new Head(loop, result).rewrite() : statement);
    }
    return result;
  }

  private final class Head {
    private final Stmt.Loop loop;
    private final List<Stmt> before;
    private final Set<Variable> changing;
    private final boolean touchesMemory;

    Head(Stmt.Loop loop, List<Stmt> before) {
      this.loop = loop;
      this.before = before;
      List<Stmt> inside = Stmt.flatten(List.of(loop));
      this.changing = Stmt.assignedIn(List.of(loop));
      this.touchesMemory =
          Stmt.touchMemory(inside) || inside.stream().anyMatch(Stmt.Clear.class::isInstance);
    }

    Stmt.Loop rewrite() {
      Expr condition = loop.condition();
      List<Stmt> body = new ArrayList<>(loop.body());
      int start = loop.unroll() == null ? 0 : 1;
      // The front end turns a condition that has checks into statements, and then a break.
      int end = start;
      while (end < body.size() && isInvariant(body.get(end))) {
        end++;
      }
      if (condition.equals(Expr.Constant.TRUE)
          && end < body.size()
          && body.get(end) instanceof Stmt.If exit
          && isExit(exit)) {
        before.addAll(body.subList(start, end));
        body.subList(start, end + 1).clear();
        condition = Exprs.opposite(exit.condition());
      }
      return new Stmt.Loop(loop.at(), loop.label(), withoutLoads(condition), body, loop.update());
    }

    private boolean isExit(Stmt.If branch) {
      return branch.otherwise().isEmpty()
          && branch.then().size() == 1
          && branch.then().get(0) instanceof Stmt.Break exit
          && exit.label().equals(loop.label());
    }

    private boolean isInvariant(Stmt statement) {
      return (statement.isCheck()
              || (statement instanceof Stmt.Declare declare
                  && !changing.contains(declare.target())))
          && statement.operands().stream().allMatch(this::isInvariant);
    }

    private boolean isInvariant(Expr expr) {
      return Collections.disjoint(expr.variables(), changing)
          && expr.flatten().stream()
              .allMatch(
                  part ->
                      !(part instanceof Expr.Load load)
                          || load.isRow()
                          || !touchesMemory
                          || (Exprs.wholeOf(load.array()) instanceof Expr.Read array
                              && constantArrays.contains(array.variable())));
    }

    private Expr withoutLoads(Expr expr) {
      if (expr instanceof Expr.Load && expr.type() == Scalar.INT && isInvariant(expr)) {
        Variable limit = fresh.variable("limit", expr.type());
        before.add(new Stmt.Declare(loop.at(), limit, expr));
        return new Expr.Read(limit);
      }
      if (expr instanceof Expr.Binary binary
          && (binary.op() == BinaryOp.AND_THEN || binary.op() == BinaryOp.OR_ELSE)) {
        // The right side of a conditional operator may be undefined, so it stays in the loop.
        return new Expr.Binary(
            binary.type(), binary.op(), withoutLoads(binary.left()), binary.right());
      }
      return expr instanceof Expr.Binary || expr instanceof Expr.Plain
          ? expr.map(this::withoutLoads)
          : expr;
    }
  }
}
