package dev.cudakernel.processor.optimize.range;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cudakernel.internal.Precondition.Op;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Terms over two small leaves, tried on every value of those. */
class TermsTest {
  private static final int CASES = 9 * 6;
  private static final List<Op> OPERATIONS =
      List.of(Op.ADD, Op.SUBTRACT, Op.MULTIPLY, Op.DIVIDE, Op.REMAINDER, Op.MIN, Op.MAX);

  /** A term, with the values that it should have in each case. */
  private record Known(Term term, long[] values) {}

  private final Terms terms = new Terms();

  static long value(Term term, ToLongFunction<Object> leaves) {
    if (term.op == null) {
      return term.isConstant() ? term.min : leaves.applyAsLong(term.source);
    }
    return term.op.apply(value(term.left(), leaves), value(term.right(), leaves));
  }

  private static long[] values(Term term) {
    return IntStream.range(0, CASES)
        .mapToLong(i -> value(term, leaf -> leaf.equals("x") ? i % 9 - 4 : i / 9))
        .toArray();
  }

  private Known combine(Op op, Known a, Known b) {
    Term term =
        switch (op) {
          case ADD -> terms.add(a.term, b.term);
          case SUBTRACT -> terms.subtract(a.term, b.term);
          case MULTIPLY -> terms.multiply(a.term, b.term);
          case DIVIDE -> terms.divide(a.term, b.term);
          case REMAINDER -> terms.remainder(a.term, b.term);
          case MIN -> terms.min(a.term, b.term);
          default -> terms.max(a.term, b.term);
        };
    long least = op == Op.DIVIDE || op == Op.REMAINDER ? 1 : Long.MIN_VALUE;
    long[] values = new long[CASES];
    Arrays.setAll(values, i -> op.apply(a.values[i], Math.max(least, b.values[i])));
    return new Known(term, values);
  }

  private List<Known> someTerms() {
    List<Known> all = new ArrayList<>();
    for (Term leaf :
        List.of(
            terms.leaf("x", -4, 4, 1),
            terms.leaf("y", 0, 5, 1),
            terms.constant(0),
            terms.constant(1),
            terms.constant(-2),
            terms.constant(3))) {
      all.add(new Known(leaf, values(leaf)));
    }
    SplittableRandom random = new SplittableRandom(0);
    while (all.size() < 1500) {
      Known a = all.get(random.nextInt(all.size()));
      Known b = all.get(random.nextInt(1 + random.nextInt(Math.min(40, all.size()))));
      Op op = OPERATIONS.get(random.nextInt(OPERATIONS.size()));
      Known next = random.nextBoolean() ? combine(op, a, b) : combine(op, b, a);
      if (!next.term.isConstant() && next.term.depth < 6) {
        all.add(next);
      }
    }
    return all;
  }

  @Test
  void aSimplifiedTermKeepsItsValueAndStaysInItsRange() {
    for (Known known : someTerms()) {
      assertThat(values(known.term)).isEqualTo(known.values);
      assertThat(known.term.min).isLessThanOrEqualTo(Arrays.stream(known.values).min().getAsLong());
      assertThat(Arrays.stream(known.values).max().getAsLong()).isLessThanOrEqualTo(known.term.max);
    }
  }

  @Test
  void aTermIsSaidToBeAtMostAnotherOnlyIfItAlwaysIs() {
    List<Known> all = someTerms();
    int provenByForm = 0;
    for (Known a : all) {
      for (Known b : all) {
        if (a.term.isAtMost(b.term)) {
          provenByForm += a.term.max > b.term.min ? 1 : 0;
          assertThat(IntStream.range(0, CASES).allMatch(i -> a.values[i] <= b.values[i])).isTrue();
        }
      }
    }
    assertThat(provenByForm).isGreaterThan(2 * all.size());
  }
}
