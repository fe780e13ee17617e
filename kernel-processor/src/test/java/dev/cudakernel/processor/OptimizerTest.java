package dev.cudakernel.processor;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.testing.compile.Compilation;
import dev.cudakernel.internal.KernelDescriptor;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the optimiser must manage. That it changes no result is the differential test's job. */
class OptimizerTest {
  private static final String GRID =
      "(blockDim = 64) static void run(int[] a, int[] b, int n) { int[] s = Shared.ints(64); int t"
          + " = threadIdx.x(); int i = blockIdx.x() * 64 + t; ";
  private static final String INDEX = " static void run(@Index int i, int[] a, int[] b, int n) { ";

  private static final String HELPERS =
      """
      record Matrix(int[] data, int columns) { int get(int r, int c) { return data[r * columns + c]; } }
      static boolean inside(int i, int n) { return i >= 0 && i < n; }
      """;

  private static Compilation compile(String head, String body, String... options) {
    return Compilations.assertClean(
        Compilations.compile(
            List.of(options), "class K { " + HELPERS + "@CudaKernel" + head + body + " } }"));
  }

  /** The text of the kernel's function, or of one of its copies. */
  private static String function(String head, String body, String suffix) {
    String cuda =
        Compilations.resource(compile(head, body, "-Acudakernel.nvrtc=off"), "K.run.cu")
            .orElseThrow();
    assertThat(cuda).contains(" K_run" + suffix + "(java");
    return cuda.substring(cuda.indexOf(" K_run" + suffix + "(java")).split("\n}\n", -1)[0];
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "s[t] = s[63 - t] + s[t ^ 1] + s[n & 63] + s[n >>> 26] + s[Math.floorMod(n, 64)] +"
            + " s[Warp.laneId() * 2];",
        "for (int step = 32; step > 0; step >>= 1) if (t < step) s[t] += s[t + step];",
        "for (int step = 1; step < 64; step *= 2) if (t - step >= 0) s[t] += s[t - step];",
        "if (inside(n, a.length)) a[n] = 1;",
        "if (n < 1 || n >= a.length) return; a[n - 1] = a[n];",
        "for (int j = 0; j < a.length; j++) a[j] = j;",
        "for (int j = a.length - 1; j >= 0; j--) a[j] = j;",
        "if (n > 0) s[0] = i / n + i % (t + 1) + (n << (t & 31));"
      })
  void whatCannotFailIsNotChecked(String body) {
    assertThat(function(GRID, body, ""))
        .doesNotContain("java::check", "java::raise", "java::div", "java::rem", "java::shl");
  }

  @Test
  void whatAPreconditionHelperHasTestedIsNotCheckedAgain() {
    String helper =
        "static void demand(boolean holds) { if (!holds) throw new IllegalArgumentException();";

    assertThat(function(GRID, "demand(n >= 0 && n < a.length); a[n] = 1; } " + helper, ""))
        .contains("java::raise")
        .doesNotContain("java::check");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "if (i < n) for (int k = 0; k < n; k++) b[i] += a[i * n + k] * a[k * n + i];",
        "for (int start = 0; start < n; start += 64) { s[t] = a[i * n + start + t]; syncThreads();"
            + " }",
        "for (int j = i; j < a.length; j += gridDim.x() * 64) b[j] = a[j];",
        "b[i] = new Matrix(a, n).get(i / n, i % n);"
      })
  void theLaunchProvesAffineIndices(String body) {
    assertThat(function(GRID, body, "_proven"))
        .doesNotContain("java::check", "java::raise", "java::add(java::mul");
  }

  @Test
  void aLoopOverLoadedBoundsIsTestedOnceAndKeepsItsCheckedCopy() {
    String proven = function(INDEX, "for (int k = b[i]; k < b[i + 1]; k++) a[k]++;", "_proven");

    assertThat(proven)
        .containsOnlyOnce("java::check")
        .containsPattern("(?s)if \\(.*<=.*for .* else .*#pragma unroll 1.*java::check");
  }

  @Test
  void aLoopThatOnlyReadsChecksItsGathersWithoutABranch() {
    String loop = "int sum = 0; for (int k = 0; k < n; k++) { sum += a[a[k]]; # } b[i] = sum;";

    assertThat(function(INDEX, loop.replace("#", ""), "_proven"))
        .containsOnlyOnce("java::check")
        .containsPattern("(?s)if \\(!failed\\).*if \\(failed\\).*java::check");
    assertThat(function(INDEX, loop.replace("#", "b[i]++;"), "_proven")).doesNotContain("failed");
    assertThat(
            function(
                GRID,
                "int sum = 0; for (int k = 0; k != n; k += 2) sum += a[s[k & 7]]; b[i] = sum;",
                ""))
        .as("only the fault may end this loop")
        .doesNotContain("failed");
  }

  @Test
  void aLoopWithABarrierIsNeverCopied() {
    assertThat(
            function(
                GRID,
                "int end = b[0]; for (int k = 0; k < end; k++) { a[k]++; syncThreads(); }",
                ""))
        .containsOnlyOnce("__syncthreads");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "if (n != total || a.length != n) return; a[i] = 1;",
        "int m = (int) total; if (m == total && a.length <= m) a[i] = 1;"
      })
  void aLengthMayBeComparedWithALong(String body) {
    assertThat(function(" static void run(@Index int i, int[] a, long total, int n) { ", body, ""))
        .contains("java::check");
  }

  @Test
  void aHashIsNotAssumedToFit() {
    KernelDescriptor.Entry fast =
        Compilations.descriptor(
                compile(INDEX, "b[i] = a[i * 31 * n & 255];", "-Acudakernel.nvrtc=off"), "K.run")
            .entries()
            .get(0);

    assertThat(fast.precondition().holds((op, first, second) -> Integer.MAX_VALUE, new long[99]))
        .isTrue();
    assertThat(fast.precondition().holds((op, first, second) -> 255, new long[99])).isFalse();
  }

  @Test
  void versioningBoundsTheGrowthOfTheCode() {
    String body = "for (int k = b[i], end = b[n]; k < end; k++) a[k]++;\n".repeat(100);

    assertThat(function(INDEX, body, "").split("for \\(|while \\(", -1)).hasSizeBetween(102, 134);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "b[i] = a[i] + a[i + n];                     | 4",
        "if (i < n) b[i]++;                          | 4",
        "Atomic.add(b, a[i] & 255, 1);               | 4",
        "b[i] = 1; b[i + n] = 2;                     | 1",
        "b[i] = b[n];                                | 1",
        "for (int j = 0; j < 4; j++) b[i] += j;      | 4",
        "for (int j = -999; j < 0; j++) b[i] *= j;   | 1",
        "b[i] = 1; threadFence(); Atomic.add(a, 0, 1); | 1",
        "b[2 * i] = a[n - i];                        | 1"
      })
  void aThreadTakesSeveralIndicesWhereThatIsSafe(String body, int indicesPerThread) {
    assertThat(
            Compilations.descriptor(compile(INDEX, body, "-Acudakernel.nvrtc=off"), "K.run")
                .entries()
                .get(0)
                .lanes())
        .isEqualTo(indicesPerThread);
  }

  @Test
  void alignedRecordsMoveInOneAccess() {
    Compilation compilation =
        compile(
            " static void run(Float4[] in, Float4[] out, int n) { ",
            "out[n] = in[threadIdx.x()];",
            Compilations.nvrtcOption());

    assertThat(
            Compilations.resource(compilation, "K.run.ptx")
                .orElseThrow()
                .split("K_run_kernel", -1)[0])
        .contains("ld.global.nc.v4", "st.global.v4");
  }

  @Test
  void aProfilerIsToldOfNoLinePastTheKernel() {
    String ptx =
        Compilations.resource(
                compile(INDEX, "b[i] = a[i];", Compilations.nvrtcOption()), "K.run.ptx")
            .orElseThrow();
    // The kernel is on line 3, its closing brace counts as the next, and 0 is no line.
    String file = ptx.replaceFirst("(?s).*\\.file\\s+(\\d+) \"[^\"]*K.java.*", "$1");

    assertThat(
            Pattern.compile("\\.loc\\s+" + file + " (\\d+)")
                .matcher(ptx)
                .results()
                .map(line -> line.group(1))
                .distinct())
        .contains("3")
        .isSubsetOf("0", "3", "4");
  }

  @Test
  void theOptimiserCanBeSwitchedOff() {
    Compilation plain =
        compile(INDEX, "b[i] = a[i + 1];", "-Acudakernel.nvrtc=off", "-Acudakernel.optimize=false");

    assertThat(Compilations.resource(plain, "K.run.cu").orElseThrow())
        .contains("java::add(i, 1)")
        .doesNotContain("_fast");
    assertThat(
            Compilations.messages(
                Compilations.compile(
                        List.of("-Acudakernel.optimize=no"),
                        "class K { @CudaKernel static void run() {} }")
                    .errors()))
        .singleElement()
        .asString()
        .contains("true or false");
  }

  @Test
  void tuningReachesThePtx() {
    String loops =
        "for (@Unroll(1) int k = 0; k < n; k++) b[i] += a[k]; for (@Unroll(8) int v : a) b[i] +="
            + " v;";
    Compilation bounded = compile("(minBlocks = 4)" + INDEX, loops, Compilations.nvrtcOption());

    assertThat(Compilations.resource(bounded, "K.run.cu").orElseThrow())
        .contains("#pragma unroll 8");
    assertThat(Compilations.resource(bounded, "K.run.ptx").orElseThrow())
        .contains(".minnctapersm 4", "nounroll")
        .doesNotContain(System.getProperty("user.dir"))
        .containsPattern("\\.file\\s+\\d+ \"/(demo/)?K.java\"");
    assertThat(
            Compilations.resource(
                    compile("(maxRegisters = 24)" + INDEX, loops, Compilations.nvrtcOption()),
                    "K.run.ptx")
                .orElseThrow())
        .contains(".maxnreg 24");
  }

  @Test
  void theReportHasResourcesAndTheChecksLeftInLoops() {
    Compilation compilation =
        compile(
            GRID,
            "s[t] = 0;\nfor (int k = 0; k < n; k++) {\nb[k] = s[a[k]]; }",
            Compilations.nvrtcOption(),
            "-Acudakernel.report");
    assertThat(Compilations.messages(compilation.notes()))
        .singleElement()
        .asString()
        .containsPattern(
            "K_run_fast \\(launches that pass no written array twice and meet 2 conditions\\): \\d+"
                + " registers, 0 bytes spilled, 0 local bytes, 256 shared bytes\\s+K.java:5: the"
                + " index a\\[k] into s is checked inside a loop: it is loaded from"
                + " memory\\s+K_run_fast_aliased")
        .contains("the index k into a is checked before its loop: it depends on the launch");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "b[i] = 100 / a[i];             | the divisor a[i] is checked: it is loaded from memory",
        "b[(int) (n * 0.5f)] = 1;       | into b is checked: it comes from a floating-point number",
        "b[i] = a[i - 1];               | the index i - 1 into a is checked: it may be negative",
        "b[i] = Aligned.load(a, b[i]).x(); | the alignment of a[b[i]] is checked: it is loaded"
      })
  void theReportNamesEachOperandAndWhyItsCheckStayed(String body, String line) {
    Compilation compilation = compile(INDEX, body, "-Acudakernel.nvrtc=off", "-Acudakernel.report");
    assertThat(Compilations.messages(compilation.notes()))
        .singleElement()
        .asString()
        .contains(line);
  }

  @Test
  void theChecksOfABlockShareOneBranchAndNeighboursOneComparison() {
    String proven =
        function(
            INDEX,
            "int p = 3 * a[i]; for (int c = 0; c < 3; c++) b[i] += a[p + c] + a[p + n + c];",
            "_proven");
    assertThat(proven.split("java::is_outside", -1)).hasSize(3);
    assertThat(proven).containsOnlyOnce("if (").doesNotContain("for (");
    assertThat(proven.split("java::check", -1)).hasSize(7);
  }

  @Test
  void aLoopThatIsTooShortToRepayATestIsNotCopied() {
    String body =
        "int p = a[i], q = b[i]; for (@Unroll(1) int c = 0; c < #; c++) b[i] += a[p * c + q];";
    assertThat(function(INDEX, body.replace("#", "2"), "_proven")).doesNotContain("else");
    assertThat(function(INDEX, body.replace("#", "200"), "_proven")).contains("else");
  }

  @Test
  void aLoopIsTestedInIntsWhereTheySuffice() {
    assertThat(function(INDEX, "for (int k = b[i]; k < b[i + 1]; k++) a[k]++;", "_proven"))
        .doesNotContain("long long");
  }

  @Test
  void aLoopThatUnrollingProvesIsWrittenAsItWas() {
    String sweep =
        "int offset = 1; for (int d = 32; d > 0; d >>= 1) { if (t < d) s[offset * (2 * t + 2) -"
            + " 1]++; offset *= 2; }";
    assertThat(function(GRID, sweep, "")).contains("for (").doesNotContain("java::check");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "int sum = 0; for (int k = 0; k < n; k++) sum += a[i * n + k]; b[i] = sum; | load_into<4>",
        "for (int k = i; k < a.length; k += n) Atomic.add(b, a[k] & 255, 1);       | batches_end",
        "if (i > 0) b[i] = a[i - 1] + a[i] + a[i + 2];                    | Window<int, 4, 1, 2>",
        "for (int k = 0; k <= 2; k++) b[i] += a[k];                       | Head<int, 3>"
      })
  void loadsAreMadeTogether(String body, String code) {
    assertThat(
            Compilations.resource(compile(INDEX, body, "-Acudakernel.nvrtc=off"), "K.run.cu")
                .orElseThrow())
        .contains(code);
  }

  @Test
  void aByteIsConvertedToFloatAsAnInt() {
    Compilation compilation =
        compile(
            " static void run(@Index int i, byte[] a, float[] b) { ",
            "b[i] = a[i] & 255;",
            Compilations.nvrtcOption());
    assertThat(Compilations.resource(compilation, "K.run.ptx").orElseThrow())
        .contains("cvt.rn.f32.s32")
        .doesNotContain("cvt.rn.f32.u16");
  }
}
