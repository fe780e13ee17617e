package dev.cudakernel.processor.ir;

import dev.cudakernel.processor.ir.Expr.Constant;
import java.util.Map;

/** Builds expressions with Java's promotions made explicit, and with constants folded. */
public final class Exprs {
  private Exprs() {}

  /** A constant as javac gives it: any boxed primitive. */
  public static Expr constant(Object value) {
    if (value instanceof Boolean flag) {
      return Constant.of(flag);
    }
    if (value instanceof Character character) {
      return new Constant(Scalar.CHAR, (long) character);
    }
    if (value instanceof Float || value instanceof Double) {
      return new Constant(
          value instanceof Float ? Scalar.FLOAT : Scalar.DOUBLE, ((Number) value).doubleValue());
    }
    return new Constant(
        value instanceof Long ? Scalar.LONG : Scalar.INT, ((Number) value).longValue());
  }

  /** What a field or an element of a primitive type starts as. */
  public static Constant zero(Scalar type) {
    return type == Scalar.BOOLEAN ? Constant.FALSE : Folding.convert(Constant.of(0), type);
  }

  /** A constant as string conversion spells it. */
  public static String show(Constant constant) {
    return switch (constant.type()) {
      case CHAR -> String.valueOf((char) constant.asLong());
      case FLOAT -> String.valueOf((float) constant.asDouble());
      default -> constant.value().toString();
    };
  }

  /** Converts a primitive, and leaves any other value as it is. */
  public static Expr convert(Expr value, Type target) {
    if (!(target instanceof Scalar to) || !(value.type() instanceof Scalar from) || from == to) {
      return value;
    }
    if (from.isFloating() && to != to.promoted()) {
      // JLS 5.1.3: it saturates to int, and then loses its high bits.
      return convert(convert(value, Scalar.INT), to);
    }
    return value instanceof Constant constant
        ? Folding.convert(constant, to)
        : new Expr.Convert(to, value);
  }

  public static Expr promote(Expr value) {
    return convert(value, value.scalar().promoted());
  }

  public static Expr unary(UnaryOp op, Expr value) {
    Expr operand = promote(value);
    if (operand instanceof Constant constant) {
      return Folding.unary(op, constant);
    }
    return operand instanceof Expr.Unary inner && inner.op() == op
        ? inner.operand()
        : new Expr.Unary(op, operand);
  }

  public static Expr not(Expr condition) {
    return unary(UnaryOp.NOT, condition);
  }

  /**
   * The negation as one would write it: {@code a >= b} for {@code a < b}, unless they are floats.
   */
  public static Expr opposite(Expr condition) {
    if (condition instanceof Expr.Binary binary) {
      BinaryOp op = binary.op();
      if (op == BinaryOp.AND_THEN || op == BinaryOp.OR_ELSE) {
        return binary(
            op == BinaryOp.AND_THEN ? BinaryOp.OR_ELSE : BinaryOp.AND_THEN,
            opposite(binary.left()),
            opposite(binary.right()));
      }
      // NaN fails both of two opposite orderings.
      if (op == BinaryOp.EQUAL
          || op == BinaryOp.NOT_EQUAL
          || (op.isComparison() && !binary.left().scalar().isFloating())) {
        return binary(op.opposite(), binary.left(), binary.right());
      }
    } else if (condition instanceof Expr.Select select) {
      return new Expr.Select(
          select.condition(), opposite(select.ifTrue()), opposite(select.ifFalse()));
    }
    return not(condition);
  }

  /** Both conditions, folded if either is constant. */
  public static Expr and(Expr left, Expr right) {
    return right instanceof Constant
        ? binary(BinaryOp.AND_THEN, right, left)
        : binary(BinaryOp.AND_THEN, left, right);
  }

  /** Either condition, folded if one is constant. */
  public static Expr or(Expr left, Expr right) {
    return right instanceof Constant
        ? binary(BinaryOp.OR_ELSE, right, left)
        : binary(BinaryOp.OR_ELSE, left, right);
  }

  public static Expr binary(BinaryOp op, Expr leftValue, Expr rightValue) {
    Scalar type =
        op.isShift()
            ? leftValue.scalar().promoted()
            : leftValue.scalar().promotedWith(rightValue.scalar());
    Expr left = convert(leftValue, type);
    Expr right = convert(rightValue, op.isShift() ? Scalar.INT : type);
    if (left instanceof Constant a && (op == BinaryOp.AND_THEN || op == BinaryOp.OR_ELSE)) {
      return a.equals(Constant.of(op == BinaryOp.AND_THEN)) ? right : left;
    }
    if (left instanceof Constant a
        && right instanceof Constant b
        && !(op.isDivision() && !type.isFloating() && b.asLong() == 0)) {
      return Folding.binary(op, a, b);
    }
    return new Expr.Binary(op.isComparison() ? Scalar.BOOLEAN : type, op, left, right);
  }

  /** Folds an operation whose operands have become constant. */
  public static Expr fold(Expr expr) {
    if (expr instanceof Expr.Binary binary) {
      return binary(binary.op(), binary.left(), binary.right());
    } else if (expr instanceof Expr.Unary unary) {
      return unary(unary.op(), unary.operand());
    } else if (expr instanceof Expr.Convert convert) {
      return convert(convert.operand(), convert.type());
    } else if (expr instanceof Expr.Select select) {
      return select(select.condition(), select.ifTrue(), select.ifFalse());
    }
    return expr instanceof Expr.Length length && length.array() instanceof Expr.Table table
        ? Constant.of(table.length())
        : expr;
  }

  public static Expr select(Expr condition, Expr ifTrue, Expr ifFalse) {
    if (condition instanceof Constant) {
      return condition.equals(Constant.TRUE) ? ifTrue : ifFalse;
    }
    return new Expr.Select(condition, ifTrue, ifFalse);
  }

  /** An operation as Java has it, which unlike a plain one is right on any operands. */
  public static Expr wrapping(Expr expr) {
    return expr instanceof Expr.Plain plain
        ? new Expr.Binary(plain.type(), plain.op(), plain.left(), plain.right())
        : expr;
  }

  /** An expression with values in place of some variables. */
  public static Expr substitute(Expr expr, Map<Variable, Expr> values) {
    return expr instanceof Expr.Read read
        ? values.getOrDefault(read.variable(), expr)
        : expr.map(operand -> substitute(operand, values));
  }

  /** The array that an array is a row of, at any depth, or else that array itself. */
  public static Expr wholeOf(Expr array) {
    return array instanceof Expr.Load row && row.isRow() ? wholeOf(row.array()) : array;
  }

  /** Whether an int is a variable plus something that does not depend on it. */
  public static boolean isOffsetFrom(Variable variable, Expr expr) {
    if (!(wrapping(expr) instanceof Expr.Binary sum)) {
      return expr.equals(new Expr.Read(variable));
    }
    boolean onLeft = sum.left().variables().contains(variable);
    boolean onRight = sum.right().variables().contains(variable);
    return onLeft != onRight
        && (sum.op() == BinaryOp.ADD || (sum.op() == BinaryOp.SUBTRACT && onLeft))
        && isOffsetFrom(variable, onLeft ? sum.left() : sum.right());
  }

  /** The same value, in a form that equals the same expression from anywhere else. */
  public static Expr placeless(Expr expr) {
    Expr inner = expr.map(Exprs::placeless);
    return inner instanceof Expr.Apply call
        ? new Expr.Apply(new Location("", 0, 0), call.code(), call.arguments())
        : inner;
  }
}
