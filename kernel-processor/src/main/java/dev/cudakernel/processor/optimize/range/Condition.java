package dev.cudakernel.processor.optimize.range;

/** The assumption that one term is at most another. */
public record Condition(Term small, Term large) {
  boolean implies(Condition other) {
    return other.small.isAtMost(small) && large.isAtMost(other.large);
  }
}
