package dev.cudakernel.processor.front;

import com.sun.source.tree.BinaryTree;
import com.sun.source.tree.ConditionalExpressionTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.SwitchExpressionTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.UnaryTree;
import dev.cudakernel.processor.diagnostic.Problem;
import dev.cudakernel.processor.ir.BinaryOp;
import dev.cudakernel.processor.ir.Expr;
import dev.cudakernel.processor.ir.Expr.Constant;
import dev.cudakernel.processor.ir.Exprs;
import dev.cudakernel.processor.ir.Location;
import dev.cudakernel.processor.ir.OpenType;
import dev.cudakernel.processor.ir.Scalar;
import dev.cudakernel.processor.ir.Stmt;
import dev.cudakernel.processor.ir.StructType;
import dev.cudakernel.processor.ir.Thrown;
import dev.cudakernel.processor.ir.Type;
import dev.cudakernel.processor.ir.UnaryOp;
import java.util.List;
import java.util.function.Supplier;
import javax.lang.model.type.TypeMirror;

/** Lowers the operators that assign nothing. */
final class Operators {
  private final MethodLowering in;

  Operators(MethodLowering in) {
    this.in = in;
  }

  static BinaryOp operator(Tree.Kind kind) {
    return switch (kind) {
      case PLUS, PLUS_ASSIGNMENT, PREFIX_INCREMENT, POSTFIX_INCREMENT -> BinaryOp.ADD;
      case MINUS, MINUS_ASSIGNMENT, PREFIX_DECREMENT, POSTFIX_DECREMENT -> BinaryOp.SUBTRACT;
      case MULTIPLY, MULTIPLY_ASSIGNMENT -> BinaryOp.MULTIPLY;
      case DIVIDE, DIVIDE_ASSIGNMENT -> BinaryOp.DIVIDE;
      case REMAINDER, REMAINDER_ASSIGNMENT -> BinaryOp.REMAINDER;
      case LEFT_SHIFT, LEFT_SHIFT_ASSIGNMENT -> BinaryOp.SHIFT_LEFT;
      case RIGHT_SHIFT, RIGHT_SHIFT_ASSIGNMENT -> BinaryOp.SHIFT_RIGHT;
      case UNSIGNED_RIGHT_SHIFT, UNSIGNED_RIGHT_SHIFT_ASSIGNMENT -> BinaryOp.SHIFT_RIGHT_UNSIGNED;
      case AND, AND_ASSIGNMENT -> BinaryOp.AND;
      case OR, OR_ASSIGNMENT -> BinaryOp.OR;
      case XOR, XOR_ASSIGNMENT -> BinaryOp.XOR;
      case CONDITIONAL_AND -> BinaryOp.AND_THEN;
      case CONDITIONAL_OR -> BinaryOp.OR_ELSE;
      case EQUAL_TO -> BinaryOp.EQUAL;
      case NOT_EQUAL_TO -> BinaryOp.NOT_EQUAL;
      case LESS_THAN -> BinaryOp.LESS;
      case LESS_THAN_EQUAL -> BinaryOp.LESS_OR_EQUAL;
      case GREATER_THAN -> BinaryOp.GREATER;
      case GREATER_THAN_EQUAL -> BinaryOp.GREATER_OR_EQUAL;
      default -> throw new IllegalArgumentException(kind + " is not a binary operator");
    };
  }

  Expr lower(UnaryTree tree) {
    Expr operand = in.expressions.lower(tree.getExpression());
    return switch (tree.getKind()) {
      case UNARY_MINUS -> Exprs.unary(UnaryOp.NEGATE, operand);
      case BITWISE_COMPLEMENT -> Exprs.unary(UnaryOp.COMPLEMENT, operand);
      case LOGICAL_COMPLEMENT -> Exprs.not(operand);
      default -> Exprs.promote(operand);
    };
  }

  Expr lower(BinaryTree tree) {
    BinaryOp op = operator(tree.getKind());
    Location at = in.at(tree);
    Supplier<Expr> left = () -> operand(op, tree.getLeftOperand(), tree.getRightOperand());
    Supplier<Expr> right = () -> operand(op, tree.getRightOperand(), tree.getLeftOperand());
    if (op == BinaryOp.AND_THEN) {
      return in.expressions.choose(
          at, left.get(), right, () -> Constant.FALSE, (a, b, unused) -> Exprs.binary(op, a, b));
    }
    if (op == BinaryOp.OR_ELSE) {
      return in.expressions.choose(
          at, left.get(), () -> Constant.TRUE, right, (a, unused, b) -> Exprs.binary(op, a, b));
    }
    List<Expr> operands = in.out.inOrder(at, List.of(left, right));
    if (isEnum(tree.getLeftOperand()) && isEnum(tree.getRightOperand())) {
      return Exprs.binary(
          op,
          new Expr.Field(operands.get(0), 0, Scalar.INT),
          new Expr.Field(operands.get(1), 0, Scalar.INT));
    }
    if (!(operands.get(0).type() instanceof Scalar)
        || !(operands.get(1).type() instanceof Scalar)) {
      throw in.refuse(tree, Problem.REFERENCE_COMPARISON, op == BinaryOp.NOT_EQUAL ? "!=" : "==");
    }
    return apply(at, op, operands.get(0), operands.get(1));
  }

  private boolean isEnum(ExpressionTree tree) {
    Type type = in.typeOf(tree);
    return type instanceof StructType struct
        ? struct.constants() != null
        : type.equals(new OpenType(Enum.class.getName()));
  }

  /** An operand. One that is a choice is converted straight to the type of the operation. */
  Expr operand(BinaryOp op, ExpressionTree tree, ExpressionTree other) {
    TypeMirror otherType = in.mirrorOf(other);
    return !op.isShift()
            && (tree instanceof SwitchExpressionTree || tree instanceof ConditionalExpressionTree)
            && in.typeOf(tree) instanceof Scalar own
            && otherType != null
            && otherType.getKind().isPrimitive()
        ? in.expressions.lower(tree, own.promotedWith((Scalar) in.typeOf(other)))
        : in.expressions.lower(tree);
  }

  Expr apply(Location at, BinaryOp op, Expr left, Expr right) {
    requireSameKind(left.type(), right.type());
    boolean needsCheck =
        op.isDivision() && !left.scalar().promotedWith(right.scalar()).isFloating();
    return Exprs.binary(op, left, needsCheck ? nonZero(at, right) : right);
  }

  /** Checks an integer divisor. */
  Expr nonZero(Location at, Expr value) {
    Expr divisor = in.out.reusable(at, "divisor", value);
    Expr isZero = Exprs.binary(BinaryOp.EQUAL, divisor, Constant.of(0));
    if (!isZero.equals(Constant.FALSE)) {
      in.out.add(new Stmt.Fault(at, isZero, Thrown.DIVISION_BY_ZERO, List.of(), true));
    }
    return divisor;
  }

  /** javac refuses a boolean beside a number, but may leave both with their types. */
  private static void requireSameKind(Type left, Type right) {
    if (!(left instanceof Scalar && right instanceof Scalar)
        || (left == Scalar.BOOLEAN) != (right == Scalar.BOOLEAN)) {
      throw Refusal.silent();
    }
  }
}
