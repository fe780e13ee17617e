package dev.cudakernel.processor.ir;

/**
 * An operator with Java's meaning. Both operands have one promoted type, except that a shift's
 * count is an int. An integer divisor is not zero: a check comes first.
 */
public enum BinaryOp {
  ADD,
  SUBTRACT,
  MULTIPLY,
  DIVIDE,
  REMAINDER,
  SHIFT_LEFT,
  SHIFT_RIGHT,
  SHIFT_RIGHT_UNSIGNED,
  AND,
  OR,
  XOR,
  /** Its right operand may be defined only where its left is true. */
  AND_THEN,
  OR_ELSE,
  EQUAL,
  NOT_EQUAL,
  LESS,
  LESS_OR_EQUAL,
  GREATER,
  GREATER_OR_EQUAL;

  public boolean isShift() {
    return this == SHIFT_LEFT || this == SHIFT_RIGHT || this == SHIFT_RIGHT_UNSIGNED;
  }

  public boolean isComparison() {
    return compareTo(EQUAL) >= 0;
  }

  /** The comparison that holds of two integers where this one does not. */
  public BinaryOp opposite() {
    return switch (this) {
      case EQUAL -> NOT_EQUAL;
      case NOT_EQUAL -> EQUAL;
      case LESS -> GREATER_OR_EQUAL;
      case LESS_OR_EQUAL -> GREATER;
      case GREATER -> LESS_OR_EQUAL;
      case GREATER_OR_EQUAL -> LESS;
      default -> throw new IllegalStateException(this + " is no comparison");
    };
  }

  public boolean isDivision() {
    return this == DIVIDE || this == REMAINDER;
  }
}
