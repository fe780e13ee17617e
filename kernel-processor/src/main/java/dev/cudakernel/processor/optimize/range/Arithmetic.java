package dev.cudakernel.processor.optimize.range;

import dev.cudakernel.processor.ir.BinaryOp;
import dev.cudakernel.processor.ir.Scalar;
import dev.cudakernel.processor.ir.Type;
import java.util.List;
import java.util.function.UnaryOperator;

/** Java's integer operations, on bounds. */
final class Arithmetic {
  /**
   * What is known of a result.
   *
   * @param plain whether C's operator gives it, with no wrapping, mask or special case
   */
  record Result(Bounds bounds, boolean plain) {}

  final Terms terms = new Terms();
  final Assumptions assumptions;

  Arithmetic(Assumptions assumptions) {
    this.assumptions = assumptions;
  }

  Bounds between(long min, long max) {
    return new Bounds(terms.constant(min), terms.constant(max));
  }

  Bounds any(Type type) {
    return between(Span.of(type).min(), Span.of(type).max());
  }

  Bounds either(Bounds a, Bounds b) {
    return a.equals(b) ? a : bounds(terms.min(a.low(), b.low()), terms.max(a.high(), b.high()));
  }

  Bounds both(Bounds a, Bounds b) {
    return bounds(terms.max(a.low(), b.low()), terms.min(a.high(), b.high()));
  }

  private Bounds bounds(Term low, Term high) {
    return new Bounds(terms.lower(low), terms.upper(high));
  }

  boolean isAtLeast(Bounds value, long least, boolean wanted) {
    return assumptions.hold(wanted, new Condition(terms.constant(least), value.low()));
  }

  /** A mathematical result as a value of a type, which is anything if it may not fit. */
  Result fitted(Bounds ideal, Scalar type, boolean wanted) {
    Bounds whole = any(type);
    if (!assumptions.hold(
        wanted,
        new Condition(whole.low(), ideal.low()),
        new Condition(ideal.high(), whole.high()))) {
      return new Result(whole, false);
    }
    return new Result(clamped(ideal, type), true);
  }

  /** Clamping changes no bound of a value that fits, and lets later products fit a long. */
  private Bounds clamped(Bounds ideal, Scalar type) {
    Bounds whole = any(type);
    UnaryOperator<Term> clamp = term -> terms.max(terms.min(term, whole.high()), whole.low());
    return bounds(clamp.apply(ideal.low()), clamp.apply(ideal.high()));
  }

  /** For an operation that an earlier pass has found to be plain. */
  Bounds applyPlain(BinaryOp op, Scalar type, Bounds a, Bounds b, boolean wanted) {
    try {
      return op.isShift() || op.isDivision()
          ? apply(op, type, a, b, wanted).bounds
          : clamped(ideal(op, a, b, wanted), type);
    } catch (ArithmeticException beyondLong) {
      return any(type);
    }
  }

  private Bounds ideal(BinaryOp op, Bounds a, Bounds b, boolean wanted) {
    return switch (op) {
      case ADD -> new Bounds(terms.add(a.low(), b.low()), terms.add(a.high(), b.high()));
      case SUBTRACT ->
          new Bounds(terms.subtract(a.low(), b.high()), terms.subtract(a.high(), b.low()));
      default -> product(a, b, wanted);
    };
  }

  Result apply(BinaryOp op, Scalar type, Bounds a, Bounds b, boolean wanted) {
    int mark = assumptions.mark();
    Result result;
    try {
      result =
          switch (op) {
            case ADD, SUBTRACT, MULTIPLY -> fitted(ideal(op, a, b, wanted), type, wanted);
            case DIVIDE, REMAINDER ->
                isAtLeast(b, 1, wanted)
                    ? new Result(
                        op == BinaryOp.DIVIDE ? quotient(a, b) : remainder(a, b, wanted), true)
                    : new Result(any(type), false);
            case AND -> new Result(masked(a, b, type, wanted), false);
            case OR, XOR ->
                new Result(
                    a.low().min >= 0 && b.low().min >= 0
                        ? between(0, (Long.highestOneBit(a.high().max | b.high().max | 1) << 1) - 1)
                        : any(type),
                    false);
            default -> shift(op, type, a, b, wanted);
          };
    } catch (ArithmeticException beyondLong) {
      result = new Result(any(type), false);
    }
    if (!result.plain && result.bounds.equals(any(type))) {
      assumptions.rollBack(mark);
    }
    return result;
  }

  private Bounds product(Bounds a, Bounds b, boolean wanted) {
    Term zero = terms.constant(0);
    boolean simple = b.isExact() && b.low().isConstant();
    if (simple
        ? b.low().min >= 0
        : assumptions.hold(wanted, new Condition(zero, a.low()), new Condition(zero, b.low()))) {
      return new Bounds(terms.multiply(a.low(), b.low()), terms.multiply(a.high(), b.high()));
    }
    List<Term> corners =
        List.of(
            terms.multiply(a.low(), b.low()),
            terms.multiply(a.low(), b.high()),
            terms.multiply(a.high(), b.low()),
            terms.multiply(a.high(), b.high()));
    return new Bounds(
        corners.stream().reduce(terms::min).orElseThrow(),
        corners.stream().reduce(terms::max).orElseThrow());
  }

  /** For a positive divisor. */
  private Bounds quotient(Bounds a, Bounds b) {
    return bounds(
        terms.min(terms.divide(a.low(), b.low()), terms.divide(a.low(), b.high())),
        terms.max(terms.divide(a.high(), b.low()), terms.divide(a.high(), b.high())));
  }

  /** For a positive divisor. */
  private Bounds remainder(Bounds a, Bounds b, boolean wanted) {
    Term most = below(b);
    return isAtLeast(a, 0, wanted)
        ? bounds(terms.constant(0), terms.min(a.high(), most))
        : bounds(terms.subtract(terms.constant(0), most), most);
  }

  /** The greatest number that is less than a positive one. */
  Term below(Bounds positive) {
    return terms.plus(terms.max(positive.high(), terms.constant(1)), -1);
  }

  private Bounds masked(Bounds a, Bounds b, Scalar type, boolean wanted) {
    boolean left = isAtLeast(a, 0, false);
    if (isAtLeast(b, 0, wanted && !left)) {
      return bounds(terms.constant(0), left ? terms.min(a.high(), b.high()) : b.high());
    }
    return left ? bounds(terms.constant(0), a.high()) : any(type);
  }

  private Result shift(BinaryOp op, Scalar type, Bounds a, Bounds count, boolean wanted) {
    int width = Byte.SIZE * type.size();
    boolean inRange = count.low().min >= 0 && count.high().max < width;
    if (!inRange) {
      return new Result(
          op != BinaryOp.SHIFT_LEFT && isAtLeast(a, 0, false)
              ? bounds(terms.constant(0), a.high())
              : any(type),
          false);
    }
    long least = count.low().min;
    long most = count.high().max;
    if (most >= Long.SIZE - 1 || least > most) {
      return new Result(
          op == BinaryOp.SHIFT_RIGHT_UNSIGNED && least == most ? between(0, 1) : any(type), true);
    }
    Bounds factor = between(1L << least, 1L << most);
    Bounds result;
    if (op == BinaryOp.SHIFT_LEFT) {
      result = fitted(product(a, factor, wanted), type, wanted).bounds;
    } else if (isAtLeast(a, 0, wanted && op == BinaryOp.SHIFT_RIGHT)) {
      result = quotient(a, factor);
    } else if (op == BinaryOp.SHIFT_RIGHT) {
      result = between(Math.min(0, a.low().min >> least), Math.max(0, a.high().max >> least));
    } else {
      result = least == 0 ? any(type) : between(0, -1L >>> (Long.SIZE - width) >>> least);
    }
    return new Result(result, true);
  }
}
