package dev.cudakernel.internal;

import java.util.List;

/**
 * What a launch must meet for some checks to be needless, as a list of steps on longs. None of them
 * can overflow or divide by zero.
 */
public record Precondition(List<Step> steps) {
  public static final Precondition NONE = new Precondition(List.of());

  /** What a step gives. From {@code ADD} on, its two operands are the numbers of earlier steps. */
  public enum Op {
    /** Its first operand. */
    CONSTANT,
    /** The integer argument at a position. */
    ARGUMENT,
    /** The int that the record argument at a position has at a byte offset. */
    FIELD,
    /** The length of the array argument at a position. */
    LENGTH,
    /** The address of the array argument at a position, modulo so many bytes. */
    MISALIGNMENT,
    /** The size of the range, or else of the grid, along an axis. */
    SIZE,
    /** The size of a block along an axis. */
    BLOCK,
    ADD,
    SUBTRACT,
    MULTIPLY,
    DIVIDE,
    REMAINDER,
    MIN,
    MAX,
    /** The launch fails the test unless the first is at most the second. */
    AT_MOST;

    public long apply(long a, long b) {
      return switch (this) {
        case ADD -> a + b;
        case SUBTRACT -> a - b;
        case MULTIPLY -> a * b;
        case DIVIDE -> a / b;
        case REMAINDER -> a % b;
        case MIN -> Math.min(a, b);
        case MAX -> Math.max(a, b);
        default -> throw new IllegalStateException(this + " is no arithmetic.");
      };
    }
  }

  /** One step. An operand that its operation lacks is 0. */
  public record Step(Op op, long first, long second) {}

  /** Answers the steps from {@code ARGUMENT} to {@code BLOCK}. */
  public interface Inputs {
    long input(Op op, int first, int second);
  }

  /** Tests a launch, with room for one value for each step. */
  public boolean holds(Inputs launch, long[] values) {
    for (int i = 0; i < steps.size(); i++) {
      Step step = steps.get(i);
      switch (step.op) {
        case CONSTANT -> values[i] = step.first;
        case ARGUMENT, FIELD, LENGTH, MISALIGNMENT, SIZE, BLOCK ->
            values[i] = launch.input(step.op, (int) step.first, (int) step.second);
        case AT_MOST -> {
          if (values[(int) step.first] > values[(int) step.second]) {
            return false;
          }
        }
        default -> values[i] = step.op.apply(values[(int) step.first], values[(int) step.second]);
      }
    }
    return true;
  }
}
