package dev.cudakernel.processor.bytecode;

import dev.cudakernel.processor.ir.BinaryOp;
import dev.cudakernel.processor.ir.Expr;
import dev.cudakernel.processor.ir.Expr.Constant;
import dev.cudakernel.processor.ir.Exprs;
import dev.cudakernel.processor.ir.Scalar;
import dev.cudakernel.processor.ir.Type;
import dev.cudakernel.processor.ir.UnaryOp;
import java.util.List;

/**
 * Builds conditions as the source had them, from the ints and the jumps that they were compiled to.
 */
final class Conditions {
  static final Constant ZERO = Constant.of(0);
  static final Constant ONE = Constant.of(1);

  /** In the order of the opcodes from IFEQ on, and from IF_ICMPEQ on. */
  static final List<BinaryOp> TESTS =
      List.of(
          BinaryOp.EQUAL,
          BinaryOp.NOT_EQUAL,
          BinaryOp.LESS,
          BinaryOp.GREATER_OR_EQUAL,
          BinaryOp.GREATER,
          BinaryOp.LESS_OR_EQUAL);

  private Conditions() {}

  /** A test of two ints, either of which may be a boolean. */
  static Expr compare(BinaryOp test, Expr left, Expr right) {
    if ((test == BinaryOp.EQUAL || test == BinaryOp.NOT_EQUAL) && areFlags(left, right)) {
      Expr other = asBoolean(right);
      if (other instanceof Constant) {
        return other.equals(Constant.of(test == BinaryOp.EQUAL)) ? left : Exprs.opposite(left);
      }
      return Exprs.binary(test, asBoolean(left), other);
    }
    return Exprs.binary(test, asNumber(left), asNumber(right));
  }

  /** A test of what lcmp or its like gives, which for NaN is {@code unordered}, against zero. */
  static Expr compare(BinaryOp test, Expr left, Expr right, int unordered) {
    boolean holdsForNaN = Exprs.binary(test, Constant.of(unordered), ZERO).equals(Constant.TRUE);
    return left.scalar().isFloating() && holdsForNaN
        ? Exprs.opposite(Exprs.binary(test.opposite(), left, right))
        : Exprs.binary(test, left, right);
  }

  /** An operator on numbers, of which two booleans make a logical one. */
  static Expr apply(BinaryOp op, Expr left, Expr right) {
    if ((op == BinaryOp.AND || op == BinaryOp.OR || op == BinaryOp.XOR) && areFlags(left, right)) {
      return op == BinaryOp.XOR && right.equals(ONE)
          ? Exprs.opposite(left)
          : Exprs.binary(op, asBoolean(left), asBoolean(right));
    } else if (op == BinaryOp.XOR && right instanceof Constant mask && mask.value().equals(-1L)) {
      return Exprs.unary(UnaryOp.COMPLEMENT, asNumber(left));
    }
    return Exprs.binary(op, asNumber(left), asNumber(right));
  }

  /** One of two values that the JVM takes for the same type. */
  static Expr select(Expr condition, Expr ifTrue, Expr ifFalse) {
    if (isFlag(ifTrue) && isFlag(ifFalse) && !ifTrue.equals(ifFalse)) {
      Expr yes = asBoolean(ifTrue);
      Expr no = asBoolean(ifFalse);
      if (yes instanceof Constant && no instanceof Constant) {
        return yes.equals(Constant.TRUE) ? condition : Exprs.opposite(condition);
      }
      return Exprs.select(condition, yes, no);
    }
    return ifTrue.type().equals(ifFalse.type())
        ? Exprs.select(condition, ifTrue, ifFalse)
        : Exprs.select(condition, promoted(ifTrue), promoted(ifFalse));
  }

  private static Expr promoted(Expr value) {
    return Exprs.promote(asNumber(value));
  }

  private static boolean areFlags(Expr left, Expr right) {
    return isFlag(left)
        && isFlag(right)
        && (left.type() == Scalar.BOOLEAN || right.type() == Scalar.BOOLEAN);
  }

  private static boolean isFlag(Expr value) {
    return value.type() == Scalar.BOOLEAN || value.equals(ZERO) || value.equals(ONE);
  }

  static Expr asNumber(Expr value) {
    return value.type() == Scalar.BOOLEAN ? Exprs.select(value, ONE, ZERO) : value;
  }

  /** The JVM narrows an int to a boolean by its lowest bit. */
  static Expr asBoolean(Expr value) {
    return value.type() == Scalar.BOOLEAN
        ? value
        : Exprs.binary(BinaryOp.NOT_EQUAL, Exprs.binary(BinaryOp.AND, value, ONE), ZERO);
  }

  /** A value of the stack as a parameter, a field or an element of a type holds it. */
  static Expr as(Type type, Expr value) {
    return type == Scalar.BOOLEAN ? asBoolean(value) : Exprs.convert(asNumber(value), type);
  }
}
