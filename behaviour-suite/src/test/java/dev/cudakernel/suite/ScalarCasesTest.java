package dev.cudakernel.suite;

import static dev.cudakernel.suite.Agreement.WIDTH;
import static dev.cudakernel.suite.Agreement.bits;

import dev.cudakernel.CudaKernel;
import dev.cudakernel.Index;
import org.junit.jupiter.api.Test;

class ScalarCasesTest {
  @CudaKernel
  static void all(@Index int i, long[] as, long[] bs, double[] xs, double[] ys, long[] out) {
    int a = (int) as[i];
    int b = (int) bs[i];
    float x = (float) xs[i];
    float y = (float) ys[i];
    long[] results = {
      ScalarCases.earlyReturn(a),
      ScalarCases.continueInDoWhile(a),
      ScalarCases.labels(a),
      ScalarCases.defaultInTheMiddle(a),
      ScalarCases.guardedRead(a),
      bits(ScalarCases.maskedByte((byte) a)),
      ScalarCases.narrowing(a, x),
      ScalarCases.widening(a),
      ScalarCases.compoundAssignment((byte) a, b, x),
      ScalarCases.shifts(a, bs[i]),
      ScalarCases.division(a, b),
      bits(ScalarCases.literals(x)),
      ScalarCases.comparisonWithNaN(x),
      bits(ScalarCases.minimum(x, y)),
      bits(ScalarCases.rounding(xs[i], y)),
      ScalarCases.saturation(x, ys[i]),
      bits(ScalarCases.notFused(x, y)),
      ScalarCases.reservedNames(a, b),
      ScalarCases.constants(a),
      ScalarCases.overloads(a),
      ScalarCases.chainedAssignment(a),
      ScalarCases.freshArrayEachTime(a),
      bits(ScalarCases.paddedRecord(a > b, (byte) a, xs[i]))
    };
    for (int k = 0; k < results.length; k++) {
      out[i * WIDTH + k] = results[k];
    }
  }

  @Test
  void everyCaseAgreesWithTheJvm() {
    Agreement.check(ScalarCasesTest::all, ScalarCasesTestLauncher::all);
  }
}
