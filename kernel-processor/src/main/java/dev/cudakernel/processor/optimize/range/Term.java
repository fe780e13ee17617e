package dev.cudakernel.processor.optimize.range;

import dev.cudakernel.internal.Precondition;
import dev.cudakernel.internal.Precondition.Op;
import dev.cudakernel.processor.ir.Expr;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A formula on longs. {@link Terms} makes them, so equal ones are the same object, and none can
 * overflow.
 */
public final class Term {
  /** Null for a constant or a leaf. */
  public final @Nullable Op op;

  /**
   * What a leaf stands for: an {@link Expr}, or a {@link Precondition.Step} that reads a launch.
   */
  public final @Nullable Object source;

  /** The least and the greatest value that it can have. */
  public final long min;

  public final long max;

  /** Its value in an ordinary case, which tells a likely assumption from a hopeless one. */
  final long sample;

  final int depth;

  private final List<Term> operands;

  Term(
      @Nullable Op op,
      List<Term> operands,
      @Nullable Object source,
      long min,
      long max,
      long sample) {
    this.op = op;
    this.operands = operands;
    this.source = source;
    this.min = min;
    this.max = max;
    this.sample = sample;
    this.depth = 1 + operands.stream().mapToInt(operand -> operand.depth).max().orElse(0);
  }

  public Term left() {
    return operands.get(0);
  }

  public Term right() {
    return operands.get(1);
  }

  public boolean isConstant() {
    return min == max;
  }

  /** It is {@code base() + offset()}. */
  Term base() {
    return hasOffset() ? left() : this;
  }

  long offset() {
    return hasOffset() ? right().min : 0;
  }

  private boolean hasOffset() {
    return op == Op.ADD && right().isConstant();
  }

  /** Whether it is at most the other, whatever the leaves are. */
  boolean isAtMost(Term other) {
    try {
      return isAtMost(this, other, 0, 6);
    } catch (ArithmeticException tooLarge) {
      return false;
    }
  }

  /** Tries to prove {@code a <= b + slack}. */
  private static boolean isAtMost(Term a, Term b, long slack, int effort) {
    if (a == b || a.max <= Math.addExact(b.min, slack)) {
      return a != b || slack >= 0;
    }
    if (a.hasOffset() || b.hasOffset()) {
      return isAtMost(
          a.base(),
          b.base(),
          Math.subtractExact(Math.addExact(slack, b.offset()), a.offset()),
          effort);
    }
    if (effort == 0 || a.min > Math.addExact(b.max, slack)) {
      return false;
    }
    int less = effort - 1;
    if (a.op == Op.MAX) {
      return isAtMost(a.left(), b, slack, less) && isAtMost(a.right(), b, slack, less);
    }
    if (b.op == Op.MIN) {
      return isAtMost(a, b.left(), slack, less) && isAtMost(a, b.right(), slack, less);
    }
    return (a.op == Op.MIN
            && (isAtMost(a.left(), b, slack, less) || isAtMost(a.right(), b, slack, less)))
        || (b.op == Op.MAX
            && (isAtMost(a, b.left(), slack, less) || isAtMost(a, b.right(), slack, less)))
        || (a.op == Op.SUBTRACT && isAtMost(a.left(), b, Math.addExact(slack, a.right().min), less))
        || (b.op == Op.ADD
            && (isAtMost(a, b.left(), Math.addExact(slack, b.right().min), less)
                || isAtMost(a, b.right(), Math.addExact(slack, b.left().min), less)));
  }
}
