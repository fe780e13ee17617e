package dev.cudakernel.nvrtc.internal.shield;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.cudakernel.nvrtc.Nvrtc;
import dev.cudakernel.nvrtc.NvrtcException;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the shields rewrite. That the values are then right takes a GPU, and the suite's tests. */
class PtxShieldsTest {
  private static String module(String instructions) {
    return ".visible .entry run()\n{\n\t" + instructions.replace("; ", ";\n\t") + "\n\tret;\n}\n";
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "neg.s32 %r2, %r1; max.s32 %r4, %r2, %r3; | neg.s32 | sub.u32 %r2, 0, %r1;",
        "neg.s32 %r2, %r1; mov.b32 %r5, %r2; min.s32 %r4, %r5, 0; | neg.s32 | sub.u32 %r2, 0, %r1;",
        "neg.s32 %r2, %r1; max.s32 %r4, %r2, %r3; max.u32 %r5, %r2, %r3; | neg.s32 | prmt.b32",
        "neg.s16 %rs2, %rs1; | neg.s16 | not.b16 %rs2, %rs1; add.s16 %rs2, %rs2, 1;",
        "mov.f32 %f1, 0f00000000; cvt.rzi.s16.f32 %rs1, %f1; sub.s16 %rs3, %rs1, %rs2; | sub.s16 |"
            + " sub.u16",
        "@!%p1 abs.s64 %rd2, %rd1; | abs.s64 | @!%p1 sad.s64 %rd2, %rd1, 0, 0;",
        "shl.b64 %rd2, %rd1, 5; shr.s64 %rd3, %rd1, 59; | shl.b64 | mul.lo.s64 %rd2, %rd1, 0x20;",
        "abs.f32 %f2, %f1; setp.ge.f32 %p1, %f2, 0f00000000; | abs.f32 | and.b32 %f2, %f1,",
        "selp.f32 %f1, 0fBF800000, 0f80000000, %p1; | selp.f32 | selp.b32 %f1,",
        "mov.b32 %r1, -2147483648; fma.rn.f16x2 %r4, %r2, %r1, %r3; | %r2, %r1, %r3 | prmt.b32",
        "cvt.rn.f16.f32 %rs1, %f1; st.global.u8 [%rd1], %rs1; | [%rd1], %rs1 | cvt.u16.u32"
      })
  void aPatternThatPtxasGetsWrongIsReplaced(String instructions, String gone, String replacement) {
    assertThat(PtxShields.apply(module(instructions))).doesNotContain(gone).contains(replacement);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "neg.s32 %r2, %r1; mul.lo.s32 %r3, %r2, %r2; max.s32 %r4, %r3, 0;",
        "neg.s64 %rd2, %rd1; max.s64 %rd4, %rd2, %rd3;",
        "shl.b64 %rd2, %rd1, 5; shr.u64 %rd3, %rd1, 59; shr.s64 %rd4, %rd1, 58;",
        "abs.f32 %f2, %f1; setp.lt.f32 %p1, %f2, 0f3F800000;",
        "selp.f32 %f1, 0fBF800000, 0f00000000, %p1;",
        "fma.rn.f16x2 %r4, %r2, %r1, %r3;",
        "cvt.rn.f16.f32 %rs1, %f1; st.global.u16 [%rd1], %rs1; st.global.u8 [%rd2], %rs2;",
        "// abs.s32 %r2, %r1;"
      })
  void otherCodeStaysAsItIs(String instructions) {
    assertThat(PtxShields.apply(module(instructions))).isEqualTo(module(instructions));
  }

  private static KernelCompiler compiler(boolean fromJava) throws NvrtcException {
    Optional<Nvrtc> found = Nvrtc.find(PtxShieldsTest.class.getClassLoader());
    assumeTrue(
        found.isPresent() || "require".equals(System.getProperty("cudakernel.nvrtc")),
        "there is no NVRTC");
    String source = "extern \"C\" __global__ void magnitude(int* a) { *a = abs(*a) < 0; }";
    return new KernelCompiler(found.orElseThrow(), "a.cu", source, List.of("-lineinfo"), fromJava);
  }

  @Test
  void javaIsShieldedOnBothRoadsAndCudaCOnNeither() throws NvrtcException {
    assertThat(compiler(true).toPtx("90")).contains("sad.s32").doesNotContain("abs.s32");
    assertThat(compiler(false).toPtx("90")).contains("abs.s32");
    // With line information, a cubin holds the PTX that it was made from.
    assertThat(new String(compiler(true).toCubin("90"), ISO_8859_1))
        .contains(".text.magnitude", "sad.s32")
        .doesNotContain("abs.s32");
  }
}
