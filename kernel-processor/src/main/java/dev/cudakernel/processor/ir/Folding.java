package dev.cudakernel.processor.ir;

import dev.cudakernel.processor.ir.Expr.Constant;

/** Operations on constants, carried out by the JVM that defines them. */
final class Folding {
  private Folding() {}

  static Constant convert(Constant value, Scalar to) {
    if (value.type().isFloating()) {
      double real = value.asDouble();
      return to.isFloating()
          ? floating(to, real)
          : integer(to, to == Scalar.LONG ? (long) real : (int) real);
    }
    long whole = value.asLong();
    // A long goes to float directly: by way of double it would be rounded twice.
    return to.isFloating()
        ? floating(to, to == Scalar.FLOAT ? (double) (float) whole : (double) whole)
        : integer(to, whole);
  }

  static Constant unary(UnaryOp op, Constant value) {
    Scalar type = value.type();
    return switch (op) {
      case NOT -> Constant.of(value.equals(Constant.FALSE));
      case COMPLEMENT -> integer(type, ~value.asLong());
      case NEGATE ->
          type.isFloating() ? floating(type, -value.asDouble()) : integer(type, -value.asLong());
    };
  }

  static Constant binary(BinaryOp op, Constant left, Constant right) {
    Scalar type = left.type();
    if (type == Scalar.BOOLEAN) {
      boolean a = left.equals(Constant.TRUE);
      boolean b = right.equals(Constant.TRUE);
      return Constant.of(
          switch (op) {
            case AND, AND_THEN -> a && b;
            case OR, OR_ELSE -> a || b;
            case EQUAL -> a == b;
            default -> a != b;
          });
    }
    return type.isFloating()
        ? onFloats(op, type, left.asDouble(), right.asDouble())
        : onIntegers(op, type, left.asLong(), right.asLong());
  }

  /**
   * A double has enough bits that rounding its result to float gives the float operation's result.
   */
  private static Constant onFloats(BinaryOp op, Scalar type, double a, double b) {
    return switch (op) {
      case ADD -> floating(type, a + b);
      case SUBTRACT -> floating(type, a - b);
      case MULTIPLY -> floating(type, a * b);
      case DIVIDE -> floating(type, a / b);
      case REMAINDER -> floating(type, a % b);
      default -> compare(op, a < b, a == b, a > b);
    };
  }

  private static Constant onIntegers(BinaryOp op, Scalar type, long a, long b) {
    boolean wide = type == Scalar.LONG;
    long count = b & (wide ? 63 : 31);
    return switch (op) {
      case ADD -> integer(type, a + b);
      case SUBTRACT -> integer(type, a - b);
      case MULTIPLY -> integer(type, a * b);
      case DIVIDE -> integer(type, a / b);
      case REMAINDER -> integer(type, a % b);
      case SHIFT_LEFT -> integer(type, a << count);
      case SHIFT_RIGHT -> integer(type, a >> count);
      case SHIFT_RIGHT_UNSIGNED -> integer(type, (wide ? a : a & 0xFFFFFFFFL) >>> count);
      case AND -> integer(type, a & b);
      case OR -> integer(type, a | b);
      case XOR -> integer(type, a ^ b);
      default -> compare(op, a < b, a == b, a > b);
    };
  }

  private static Constant compare(BinaryOp op, boolean less, boolean equal, boolean greater) {
    return Constant.of(
        switch (op) {
          case EQUAL -> equal;
          case NOT_EQUAL -> !equal;
          case LESS -> less;
          case LESS_OR_EQUAL -> less || equal;
          case GREATER -> greater;
          case GREATER_OR_EQUAL -> greater || equal;
          default -> throw new IllegalArgumentException(op + " does not apply to these operands");
        });
  }

  private static Constant integer(Scalar type, long value) {
    long narrowed =
        switch (type) {
          case BYTE -> (byte) value;
          case SHORT -> (short) value;
          case CHAR -> (char) value;
          case INT -> (int) value;
          default -> value;
        };
    return new Constant(type, narrowed);
  }

  private static Constant floating(Scalar type, double value) {
    return new Constant(type, type == Scalar.FLOAT ? (double) (float) value : value);
  }
}
