package dev.cudakernel.processor.optimize.range;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cudakernel.processor.ir.BinaryOp;
import dev.cudakernel.processor.ir.Scalar;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToLongFunction;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The rule for each operator, on integers of 8 bits, against every pair of values. */
class ArithmeticTest {
  private static final long[] ENDS = {-128, -127, -9, -1, 0, 1, 2, 7, 8, 63, 64, 127};

  private static List<Span> spans() {
    List<Span> spans = new ArrayList<>();
    for (int i = 0; i < ENDS.length; i++) {
      for (int j = i; j < ENDS.length; j++) {
        spans.add(new Span(ENDS[i], ENDS[j]));
      }
    }
    return spans;
  }

  @ParameterizedTest
  @EnumSource(to = "XOR")
  void constantBoundsHoldEveryResult(BinaryOp op) {
    for (Span a : spans()) {
      for (Span b : spans()) {
        Arithmetic arithmetic = new Arithmetic(new Assumptions(0));
        Arithmetic.Result result =
            arithmetic.apply(
                op,
                Scalar.BYTE,
                arithmetic.between(a.min(), a.max()),
                arithmetic.between(b.min(), b.max()),
                false);
        verify(op, a, b, result, leaf -> 0);
      }
    }
  }

  /** Each end is a leaf of its own, which is small in the ordinary case, so much is assumed. */
  @ParameterizedTest
  @EnumSource(to = "XOR")
  void formulasHoldEveryResultWhereTheirAssumptionsDo(BinaryOp op) {
    int tried = 0;
    for (long least : new long[] {-128, 0}) {
      for (long mostOfSecond : new long[] {7, 127}) {
        Arithmetic arithmetic = new Arithmetic(new Assumptions(16));
        Terms terms = arithmetic.terms;
        Arithmetic.Result result =
            arithmetic.apply(
                op,
                Scalar.BYTE,
                new Bounds(terms.leaf(0, least, 127, 1), terms.leaf(1, least, 127, 1)),
                new Bounds(
                    terms.leaf(2, least, mostOfSecond, 1), terms.leaf(3, least, mostOfSecond, 1)),
                true);
        for (Span a : spans()) {
          for (Span b : spans()) {
            long[] ends = {a.min(), a.max(), b.min(), b.max()};
            ToLongFunction<Object> leaves = leaf -> ends[(Integer) leaf];
            if (Math.min(a.min(), b.min()) >= least
                && b.max() <= mostOfSecond
                && arithmetic.assumptions.all().stream()
                    .allMatch(
                        c ->
                            TermsTest.value(c.small(), leaves)
                                <= TermsTest.value(c.large(), leaves))) {
              verify(op, a, b, result, leaves);
              tried++;
            }
          }
        }
      }
    }
    assertThat(tried).isGreaterThan(500);
  }

  private static void verify(
      BinaryOp op, Span a, Span b, Arithmetic.Result result, ToLongFunction<Object> leaves) {
    long low = TermsTest.value(result.bounds().low(), leaves);
    long high = TermsTest.value(result.bounds().high(), leaves);
    for (long x = a.min(); x <= a.max(); x++) {
      for (long y = b.min(); y <= b.max(); y++) {
        // A check comes before each division.
        long value = y == 0 && op.isDivision() ? low : Machine.apply(op, Scalar.BYTE, x, y);
        if (value < low
            || value > high
            || (result.plain() && !Machine.isPlain(op, Scalar.BYTE, x, y))) {
          throw new AssertionError(
              "%s of %d in %s and %d in %s is %d, but was said to be %s from %d to %d"
                  .formatted(op, x, a, y, b, value, result.plain() ? "plain" : "", low, high));
        }
      }
    }
  }
}
