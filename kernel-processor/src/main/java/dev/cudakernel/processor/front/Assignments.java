package dev.cudakernel.processor.front;

import com.sun.source.tree.ArrayAccessTree;
import com.sun.source.tree.AssignmentTree;
import com.sun.source.tree.CompoundAssignmentTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.UnaryTree;
import dev.cudakernel.processor.diagnostic.Problem;
import dev.cudakernel.processor.ir.ArrayType;
import dev.cudakernel.processor.ir.BinaryOp;
import dev.cudakernel.processor.ir.Expr;
import dev.cudakernel.processor.ir.Exprs;
import dev.cudakernel.processor.ir.Location;
import dev.cudakernel.processor.ir.Scalar;
import dev.cudakernel.processor.ir.Stmt;
import dev.cudakernel.processor.ir.Variable;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Lowers assignments, compound assignments, increments and decrements. */
final class Assignments {
  private static final Set<Tree.Kind> PREFIX =
      Set.of(Tree.Kind.PREFIX_INCREMENT, Tree.Kind.PREFIX_DECREMENT);
  private static final Set<Tree.Kind> POSTFIX =
      Set.of(Tree.Kind.POSTFIX_INCREMENT, Tree.Kind.POSTFIX_DECREMENT);

  private final MethodLowering in;

  Assignments(MethodLowering in) {
    this.in = in;
  }

  static boolean isAssignment(Tree tree) {
    return tree instanceof AssignmentTree
        || tree instanceof CompoundAssignmentTree
        || PREFIX.contains(tree.getKind())
        || POSTFIX.contains(tree.getKind());
  }

  /** Gives the expression's value if it is wanted, and otherwise null. */
  @Nullable Expr lower(ExpressionTree tree, boolean wanted) {
    in.validMirrorOf(tree);
    if (tree instanceof AssignmentTree assignment) {
      return assign(assignment, wanted);
    }
    if (tree instanceof CompoundAssignmentTree compound) {
      BinaryOp op = Operators.operator(tree.getKind());
      ExpressionTree target = compound.getVariable();
      return update(
          tree, target, () -> in.operators.operand(op, compound.getExpression(), target), wanted);
    }
    return update(tree, ((UnaryTree) tree).getExpression(), () -> Expr.Constant.of(1), wanted);
  }

  private @Nullable Expr assign(AssignmentTree tree, boolean wanted) {
    ExpressionTree target = Expressions.withoutParentheses(tree.getVariable());
    Location at = in.at(target);
    if (!(target instanceof ArrayAccessTree access)) {
      Variable variable = in.names.variable(target);
      return put(
          at,
          new Expr.Read(variable),
          in.expressions.lower(tree.getExpression(), variable.type()),
          wanted);
    }
    if (in.typeOf(access) instanceof ArrayType) {
      throw in.refuse(tree, Problem.JAGGED_ARRAY, "this replaces a row");
    }
    // JLS 15.26.1: the index is checked after the right side has been evaluated.
    List<Expr> operands =
        in.out.inOrder(
            at,
            List.of(
                () -> in.expressions.array(access.getExpression()),
                () -> in.expressions.lower(access.getIndex(), Scalar.INT),
                () -> in.expressions.lower(tree.getExpression(), in.typeOf(access))));
    return put(
        at,
        in.expressions.checked(at, operands.get(0), operands.get(1), 1),
        operands.get(2),
        wanted);
  }

  /**
   * JLS 15.26.2: the old value is read, and its index checked, before the right side is evaluated.
   */
  private @Nullable Expr update(
      ExpressionTree tree, ExpressionTree targetTree, Supplier<Expr> right, boolean wanted) {
    Location at = in.at(targetTree);
    ExpressionTree target = Expressions.withoutParentheses(targetTree);
    Expr place =
        target instanceof ArrayAccessTree access
            ? in.expressions.element(access)
            : new Expr.Read(in.names.variable(target));
    boolean givesOld = wanted && POSTFIX.contains(tree.getKind());
    Expr old = givesOld ? in.out.snapshot(at, "old", place) : place;
    List<Supplier<Expr>> steps = new ArrayList<>(List.of(() -> old, right));
    if (place instanceof Expr.Load element) {
      steps.addAll(0, List.of(element::array, element::index));
    }
    List<Expr> operands = in.out.inOrder(at, steps);
    int count = operands.size();
    Expr value =
        in.operators.apply(
            at,
            Operators.operator(tree.getKind()),
            operands.get(count - 2),
            operands.get(count - 1));
    Expr fixedPlace =
        place instanceof Expr.Load ? new Expr.Load(operands.get(0), operands.get(1)) : place;
    Expr result = put(at, fixedPlace, value, wanted && !givesOld);
    return givesOld ? old : result;
  }

  private @Nullable Expr put(Location at, Expr place, Expr newValue, boolean wanted) {
    Expr value = Exprs.convert(newValue, place.type());
    if (place instanceof Expr.Load element) {
      Expr stored = wanted ? in.out.reusable(at, "value", value) : value;
      in.out.add(new Stmt.Store(at, element.array(), element.index(), stored));
      return wanted ? stored : null;
    }
    in.out.add(new Stmt.Assign(at, ((Expr.Read) place).variable(), value));
    return wanted ? place : null;
  }
}
