package dev.cudakernel.internal;

import java.util.List;
import java.util.Map;

/**
 * What a launch must meet for some checks to be needless, as a list of steps on longs. A step that
 * overflows fails the test. None can divide by zero.
 *
 * @param reasons for the number of an {@code AT_MOST} step, a sentence that says what it demands,
 *     such as "Blas.java:14: the index into a stays below its length". A step may have none.
 */
public record Precondition(List<Step> steps, Map<Integer, String> reasons) {
  public static final Precondition NONE = new Precondition(List.of());

  /** Makes a precondition that gives no reasons. */
  public Precondition(List<Step> steps) {
    this(steps, Map.of());
  }

  /** What a step gives. From {@code ADD} on, its two operands are the numbers of earlier steps. */
  public enum Op {
    /** Its first operand. */
    CONSTANT,
    /** The integer argument at a position, or a boolean one as 0 or 1. */
    ARGUMENT,
    /** The int that the record argument at a position has at a byte offset. */
    FIELD,
    /** The boolean that the record argument at a position has at a byte offset, as 0 or 1. */
    FLAG,
    /**
     * The length of the array argument at a position, along an axis; of a tensor map, that of its
     * box.
     */
    LENGTH,
    /**
     * The bytes between neighbours along an axis of the array of arrays at a position, modulo 16.
     */
    STRIDE,
    /** The address of the array argument at a position, modulo so many bytes. */
    MISALIGNMENT,
    /** The size of the range, or else of the grid, along an axis. */
    SIZE,
    /** The size of a block along an axis. */
    BLOCK,
    /** The bytes of dynamic shared memory that the launch asks for. */
    DYNAMIC_SHARED,
    ADD,
    SUBTRACT,
    MULTIPLY,
    DIVIDE,
    REMAINDER,
    MIN,
    MAX,
    /** A quotient that is rounded down. */
    FLOOR_DIVIDE,
    /** Two to the power of its first operand, which is from 0 to 62. */
    POWER_OF_TWO,
    /** The bits that its first operand needs, or 0 if that is negative. */
    BIT_LENGTH,
    /** The launch fails the test unless the first is at most the second. */
    AT_MOST;

    /** Whether it asks {@link Inputs}. */
    public boolean readsLaunch() {
      return this != CONSTANT && compareTo(ADD) < 0;
    }

    public long apply(long a, long b) {
      return switch (this) {
        case ADD -> a + b;
        case SUBTRACT -> a - b;
        case MULTIPLY -> a * b;
        case DIVIDE -> a / b;
        case REMAINDER -> a % b;
        case FLOOR_DIVIDE -> Math.floorDiv(a, b);
        case POWER_OF_TWO -> 1L << a;
        case BIT_LENGTH -> Long.SIZE - Long.numberOfLeadingZeros(Math.max(a, 0));
        case MIN -> Math.min(a, b);
        case MAX -> Math.max(a, b);
        default -> throw new IllegalStateException(this + " is no arithmetic.");
      };
    }

    /** Whether {@link #apply} would give another number than exact arithmetic does. */
    private boolean overflows(long a, long b) {
      return switch (this) {
        case ADD -> ((a ^ (a + b)) & (b ^ (a + b))) < 0;
        case SUBTRACT -> ((a ^ b) & (a ^ (a - b))) < 0;
        case MULTIPLY -> Math.multiplyHigh(a, b) != (a * b) >> (Long.SIZE - 1);
        case DIVIDE -> a == Long.MIN_VALUE && b == -1;
        default -> false;
      };
    }
  }

  /** One step. An operand that its operation lacks is 0. */
  public record Step(Op op, long first, long second) {}

  /** Answers the steps from {@code ARGUMENT} to {@code DYNAMIC_SHARED}. */
  public interface Inputs {
    long input(Op op, int first, int second);
  }

  /** Tests a launch, with room for one value for each step. */
  public boolean holds(Inputs launch, long[] values) {
    return firstFailure(launch, values) < 0;
  }

  /**
   * Returns the number of the first step that fails or overflows, or -1 if the launch passes. The
   * values of the steps before that one are left in {@code values}.
   */
  public int firstFailure(Inputs launch, long[] values) {
    for (int i = 0; i < steps.size(); i++) {
      Step step = steps.get(i);
      switch (step.op) {
        case CONSTANT -> values[i] = step.first;
        case ARGUMENT, FIELD, FLAG, LENGTH, STRIDE, MISALIGNMENT, SIZE, BLOCK, DYNAMIC_SHARED ->
            values[i] = launch.input(step.op, (int) step.first, (int) step.second);
        case AT_MOST -> {
          if (values[(int) step.first] > values[(int) step.second]) {
            return i;
          }
        }
        default -> {
          long a = values[(int) step.first];
          long b = values[(int) step.second];
          if (step.op.overflows(a, b)) {
            return i;
          }
          values[i] = step.op.apply(a, b);
        }
      }
    }
    return -1;
  }
}
