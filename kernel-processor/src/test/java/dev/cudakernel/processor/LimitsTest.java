package dev.cudakernel.processor;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Code far larger than real code translates, and past the stated limits it is refused by name. */
class LimitsTest {
  /** javac itself needs a deep stack for these. */
  private static List<String> errors(String members) {
    return CompletableFuture.supplyAsync(
            () ->
                Compilations.messages(Compilations.compile("class K { " + members + " }").errors()),
            task -> new Thread(null, task, "javac", 1 << 29).start())
        .join();
  }

  private static String sum(int terms) {
    return "@CudaKernel static void run(int n, int[] out) { out[0] = n"
        + " + n".repeat(terms)
        + "; }";
  }

  private static String calls(int depth) {
    return "@CudaKernel static void run(int[] out) { out[0] = f0(1); } static int f"
        + depth
        + "(int n) { return n; }"
        + IntStream.range(0, depth)
            .mapToObj(i -> "static int f%d(int n) { return f%d(n) + 1; }".formatted(i, i + 1))
            .collect(joining());
  }

  @Test
  void nestingIsLimited() {
    assertThat(errors(sum(1900))).isEmpty();
    assertThat(errors(sum(2100)))
        .singleElement()
        .asString()
        .contains("[cudakernel:too-large]", "2000 deep");
  }

  @Test
  void callDepthIsLimited() {
    assertThat(errors(calls(190))).isEmpty();
    assertThat(errors(calls(210)))
        .singleElement()
        .asString()
        .contains("[cudakernel:too-large]", "200 deep");
  }

  @Test
  void recursionThroughEverLargerTypesIsRefused() {
    String members =
        "record Box<T>(T in) {} static <T> void grow(T t) { grow(new Box<>(t)); } @CudaKernel"
            + " static void run(int[] out) { grow(out); }";
    assertThat(errors(members)).singleElement().asString().contains("[cudakernel:recursion]");
  }

  @Test
  void anInitialiserThatNeverEndsIsRefused() {
    String members =
        "static final int N = spin(); static int spin() { int n = 1; while (n > 0) {} return n; }"
            + " @CudaKernel static void run(int[] out) { out[0] = N; }";
    assertThat(errors(members))
        .singleElement()
        .asString()
        .contains("[cudakernel:non-constant-field]", "steps");
  }

  @Test
  void argumentsAreLimited() {
    String members =
        "record A(long a, long b, long c, long d, long e, long f, long g, long h) {} record B(A a,"
            + " A b, A c, A d, A e, A f, A g, A h) {}record C(B a, B b, B c, B d, B e, B f, B g, B"
            + " h) {} @CudaKernel static void run(C c) {}";
    assertThat(errors(members))
        .singleElement()
        .asString()
        .contains("[cudakernel:too-large]", "4096 bytes");
  }

  @ParameterizedTest
  @CsvSource({"128,false", "129,true"})
  void helpersStayCallsOnlyWhereAFunctionWouldGetTooManyLoops(int calls, boolean kept) {
    String source =
        "class K { static void fill(int[] a) { for (int i = 0; i < a.length; i++) a[i]++; }"
            + " @CudaKernel static void run(int[] out) { "
            + "fill(out);".repeat(calls)
            + " } }";
    assertThat(
            Compilations.resource(Compilations.compile(source), "K.run.cu")
                .orElseThrow()
                .contains("__noinline__ void K_fill"))
        .isEqualTo(kept);
  }
}
