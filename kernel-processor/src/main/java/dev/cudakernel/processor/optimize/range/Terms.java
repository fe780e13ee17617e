package dev.cudakernel.processor.optimize.range;

import dev.cudakernel.internal.Precondition.Op;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.stream.LongStream;

/** Makes the terms of one analysis. An operation that could overflow throws ArithmeticException. */
final class Terms {
  /** Past this, a bound is not worth computing. */
  private static final int MAX_DEPTH = 40;

  private record Key(Op op, Term left, Term right) {}

  private final Map<Object, Term> known = new HashMap<>();

  Term constant(long value) {
    return known.computeIfAbsent(
        value, unused -> new Term(null, List.of(), null, value, value, value));
  }

  Term leaf(Object source, long min, long max, long sample) {
    return min >= max
        ? constant(min)
        : known.computeIfAbsent(
            source,
            unused ->
                new Term(null, List.of(), source, min, max, Math.max(min, Math.min(max, sample))));
  }

  Term plus(Term term, long offset) {
    if (term.isConstant()) {
      return constant(Math.addExact(term.min, offset));
    }
    long total = Math.addExact(term.offset(), offset);
    return total == 0 ? term.base() : make(Op.ADD, term.base(), constant(total));
  }

  Term add(Term a, Term b) {
    if (a.isConstant() || b.isConstant()) {
      return a.isConstant() ? plus(b, a.min) : plus(a, b.min);
    }
    return plus(make(Op.ADD, a.base(), b.base()), Math.addExact(a.offset(), b.offset()));
  }

  Term subtract(Term a, Term b) {
    if (b.isConstant()) {
      return plus(a, Math.negateExact(b.min));
    }
    Term difference = a.base() == b.base() ? constant(0) : make(Op.SUBTRACT, a.base(), b.base());
    return plus(difference, Math.subtractExact(a.offset(), b.offset()));
  }

  Term multiply(Term a, Term b) {
    if (a.isConstant() && !b.isConstant()) {
      return multiply(b, a);
    }
    return b.isConstant() && b.min == 1 ? a : make(Op.MULTIPLY, a, b);
  }

  /** Rounds towards zero. A divisor below 1 counts as 1. */
  Term divide(Term a, Term b) {
    Term divisor = max(b, constant(1));
    return divisor.max == 1 ? a : make(Op.DIVIDE, a, divisor);
  }

  Term remainder(Term a, Term b) {
    return make(Op.REMAINDER, a, max(b, constant(1)));
  }

  Term min(Term a, Term b) {
    return a.isAtMost(b) ? a : b.isAtMost(a) ? b : make(Op.MIN, a, b);
  }

  Term max(Term a, Term b) {
    return b.isAtMost(a) ? a : a.isAtMost(b) ? b : make(Op.MAX, a, b);
  }

  /** The same as a lower bound, but small enough to build on. */
  Term lower(Term term) {
    return term.depth > MAX_DEPTH ? constant(term.min) : term;
  }

  Term upper(Term term) {
    return term.depth > MAX_DEPTH ? constant(term.max) : term;
  }

  private Term make(Op op, Term a, Term b) {
    // Each of these is monotonic in each operand, so its extremes lie at the corners.
    LongSummaryStatistics range =
        op == Op.REMAINDER
            ? LongStream.of(a.min < 0 ? 1 - b.max : 0, a.max > 0 ? b.max - 1 : 0)
                .summaryStatistics()
            : LongStream.of(
                    exactly(op, a.min, b.min),
                    exactly(op, a.min, b.max),
                    exactly(op, a.max, b.min),
                    exactly(op, a.max, b.max))
                .summaryStatistics();
    if (range.getMin() == range.getMax()) {
      return constant(range.getMin());
    }
    if (a.isConstant() && b.isConstant()) {
      return constant(op.apply(a.min, b.min));
    }
    return known.computeIfAbsent(
        new Key(op, a, b),
        unused ->
            new Term(
                op,
                List.of(a, b),
                null,
                range.getMin(),
                range.getMax(),
                op.apply(a.sample, b.sample)));
  }

  private static long exactly(Op op, long a, long b) {
    return switch (op) {
      case ADD -> Math.addExact(a, b);
      case SUBTRACT -> Math.subtractExact(a, b);
      case MULTIPLY -> Math.multiplyExact(a, b);
      default -> op.apply(a, b);
    };
  }
}
