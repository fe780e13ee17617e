package dev.cudakernel.nvrtc.internal.shield;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LoopShieldTest {
  /** The counter is %r1. %r2 is an argument, and %r3 differs from thread to thread. */
  private static String module(String start, String body) {
    return """
    .visible .entry run()
    {
    ld.param.u32 %%r2, [run_param_0];
    ld.global.u32 %%r3, [%%rd1];
    %s
    $L__BB0_1:
    %s
    @%%p1 bra $L__BB0_1;
    $L__BB0_9:
    ret;
    }
    """
        .formatted(start, body)
        .replace("; ", ";\n");
  }

  enum Outcome {
    UNTOUCHED,
    ROLLED,
    VERSIONED
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          0      | 4          | setp.lt.s32 %p1, %r1, 64;                      | UNTOUCHED
          %tid.x | 32         | setp.gt.s32 %p1, 4096, %r1;                    | UNTOUCHED
          %r3    | -4         | setp.ne.s32 %p1, %r1, 0;                       | UNTOUCHED
          0      | %r2        | setp.lt.s32 %p1, %r1, %r3;                     | UNTOUCHED
          0      | 1          | @%p2 bra $L__BB0_9; setp.lt.s32 %p1, %r1, %r3; | UNTOUCHED
          %r3    | 1          | @%p2 bra $L__BB0_9; setp.lt.s32 %p1, %r1, %r3; | ROLLED
          %r3    | -9         | setp.lt.s32 %p1, %r1, 0;                       | ROLLED
          0      | 1000000000 | setp.lt.s32 %p1, %r1, %r2;                     | ROLLED
          0      | 4          | setp.lt.s32 %p1, %r1, 2147483647;              | ROLLED
          0      | 16         | bar.sync 0; setp.lt.s32 %p1, %r1, %r3;         | ROLLED
          0      | 16         | bar.sync 0; setp.lt.s32 %p1, %r1, %r2;         | VERSIONED
          %r3    | 4          | setp.lt.s32 %p1, %r1, %r2;                     | VERSIONED
          %r3    | -1         | setp.ge.s32 %p1, %r1, 0;                       | VERSIONED
          """)
  void aLoopIsUnrolledOnlyWhereItsCountIsSafe(
      String start, String step, String rest, Outcome outcome) {
    String module =
        module("mov.u32 %r1, " + start + ";", "add.s32 %r1, %r1, " + step + "; " + rest);
    String shielded = LoopShield.apply(module);

    switch (outcome) {
      case UNTOUCHED -> assertThat(shielded).isEqualTo(module);
      case ROLLED ->
          assertThat(shielded).isEqualTo(module.replace("_1:", "_1:\n\t.pragma \"nounroll\";"));
      case VERSIONED ->
          assertThat(shielded)
              .containsOnlyOnce("nounroll")
              .containsSubsequence(
                  "_1_rolled:", "bra $L__BB0_1_rolled;", "_1_unrolled:", "_1_end:");
    }
  }

  @Test
  void eachVersionHasLabelsOfItsOwn() {
    String body =
        "@%p2 bra $L__BB0_2; st.global.u32 [%rd1], %r1; $L__BB0_2:\n"
            + "add.s32 %r1, %r1, 1; setp.lt.s32 %p1, %r1, %r2;";

    assertThat(LoopShield.apply(module("mov.u32 %r1, %r3;", body)))
        .containsSubsequence(
            "mov.b32 %shield_one, %r1;",
            "mov.b32 %shield_one, %r2;",
            "bra $L__BB0_2_rolled;",
            "$L__BB0_2_rolled:",
            "bra $L__BB0_2;",
            "$L__BB0_2:",
            "bra $L__BB0_1_unrolled;");
  }
}
