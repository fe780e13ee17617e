package dev.cudakernel.processor.front;

import com.sun.source.tree.DoWhileLoopTree;
import com.sun.source.tree.EnhancedForLoopTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.ForLoopTree;
import com.sun.source.tree.StatementTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.WhileLoopTree;
import dev.cudakernel.processor.ir.BinaryOp;
import dev.cudakernel.processor.ir.Expr;
import dev.cudakernel.processor.ir.Expr.Constant;
import dev.cudakernel.processor.ir.Exprs;
import dev.cudakernel.processor.ir.Label;
import dev.cudakernel.processor.ir.Location;
import dev.cudakernel.processor.ir.Scalar;
import dev.cudakernel.processor.ir.Stmt;
import dev.cudakernel.processor.ir.Variable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Lowers Java's four loops to the IR's one. */
final class Loops {
  private final MethodLowering in;

  Loops(MethodLowering in) {
    this.in = in;
  }

  static boolean isLoop(Tree tree) {
    return tree instanceof WhileLoopTree
        || tree instanceof DoWhileLoopTree
        || tree instanceof ForLoopTree
        || tree instanceof EnhancedForLoopTree;
  }

  void lower(StatementTree tree, List<String> names) {
    Label label = in.out.label(names.isEmpty() ? "loop" : names.get(0));
    Location at = in.at(tree);
    in.jumps.within(
        new Jumps.Target(Jumps.Kind.LOOP, label, names, null),
        () -> {
          if (tree instanceof WhileLoopTree loop) {
            testFirst(at, label, loop.getCondition(), loop.getStatement(), List.of());
          } else if (tree instanceof DoWhileLoopTree loop) {
            List<Stmt> body = in.statements.body(loop.getStatement());
            List<Stmt> test =
                exitUnless(label, in.at(loop.getCondition()), test(loop.getCondition()));
            in.out.add(new Stmt.Loop(at, label, Constant.TRUE, body, test));
          } else if (tree instanceof ForLoopTree loop) {
            scoped(
                at,
                () -> {
                  in.statements.lowerAll(loop.getInitializer());
                  testFirst(at, label, loop.getCondition(), loop.getStatement(), loop.getUpdate());
                });
          } else {
            scoped(at, () -> forEach(at, label, (EnhancedForLoopTree) tree));
          }
        });
  }

  private void scoped(Location at, Runnable lowering) {
    in.out.add(new Stmt.Block(at, in.out.label("block"), in.out.nested(lowering)));
  }

  private Emitter.Captured test(@Nullable ExpressionTree condition) {
    return in.out.capture(
        () -> condition == null ? Constant.TRUE : in.statements.condition(condition));
  }

  private void testFirst(
      Location at,
      Label label,
      @Nullable ExpressionTree condition,
      StatementTree bodyTree,
      List<? extends StatementTree> updateTrees) {
    Emitter.Captured test = test(condition);
    List<Stmt> body = in.statements.body(bodyTree);
    List<Stmt> update = in.out.nested(() -> in.statements.lowerAll(updateTrees));
    if (test.statements().isEmpty()) {
      in.out.add(new Stmt.Loop(at, label, test.value(), body, update));
    } else {
      List<Stmt> tested = exitUnless(label, at, test);
      tested.addAll(body);
      in.out.add(new Stmt.Loop(at, label, Constant.TRUE, tested, update));
    }
  }

  private static List<Stmt> exitUnless(Label label, Location at, Emitter.Captured test) {
    List<Stmt> statements = new ArrayList<>(test.statements());
    statements.add(
        new Stmt.If(at, Exprs.not(test.value()), List.of(new Stmt.Break(at, label)), List.of()));
    return statements;
  }

  private void forEach(Location at, Label label, EnhancedForLoopTree tree) {
    // JLS 14.14.2: the array is evaluated once, even if the body assigns its variable.
    Expr array = in.out.snapshot(at, "array", in.expressions.array(tree.getExpression()));
    counted(
        at,
        label,
        new Expr.Length(array),
        index -> {
          Variable element = in.declare(tree.getVariable());
          in.out.add(
              new Stmt.Declare(
                  at,
                  element,
                  in.expressions.convert(new Expr.Load(array, index), element.type(), tree)));
          in.out.addAll(in.statements.body(tree.getStatement()));
        });
  }

  /** A loop over the indices from 0 up to a count that does not change. */
  void counted(Location at, Label label, Expr count, Consumer<Expr> body) {
    Variable counter = in.out.variable("index", Scalar.INT);
    Expr index = new Expr.Read(counter);
    Stmt next = new Stmt.Assign(at, counter, Exprs.binary(BinaryOp.ADD, index, Constant.of(1)));
    Stmt loop =
        new Stmt.Loop(
            at,
            label,
            Exprs.binary(BinaryOp.LESS, index, count),
            in.out.nested(() -> body.accept(index)),
            List.of(next));
    in.out.add(
        new Stmt.Block(
            at,
            in.out.label("block"),
            List.of(new Stmt.Declare(at, counter, Constant.of(0)), loop)));
  }
}
