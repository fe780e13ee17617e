package dev.cudakernel.processor;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/**
 * What objects and recursion cost in the CUDA C. The differential tests check what they compute.
 */
class LinkedCodeTest {
  private static String cuda(String options, String body, String members) {
    String source =
        "class K { @CudaKernel(%s) static void run(@Index int i, int[] a, int n) { %s } %s }"
            .formatted(options, body, members);
    return Compilations.resource(Compilations.compile(source), "K.run.cu").orElseThrow();
  }

  @Test
  void anObjectOfOneKnownClassNeedsNoMemoryTagOrCall() {
    String members =
        """
        abstract static class Base { int sum; abstract void add(int v); }
        static class Adder extends Base { void add(int v) { sum += v; } }
        """;
    assertThat(cuda("", "Base b = new Adder(), c = b; b.add(n); c.add(i); a[i] = b.sum;", members))
        .doesNotContain("_storage", "struct Union", "K_Adder_add", "raise(fault, 1");
  }

  @Test
  void anArgumentThatIsAlwaysNullLeavesOutWhatItGuards() {
    String members =
        "static int f(int n, int[] log) { if (log != null) log[0] = new StringBuilder().length();"
            + " return n * 77; }";
    assertThat(cuda("", "a[i] = f(n, null);", members)).contains("77");
  }

  @Test
  void anIntegerWithNoTranslationIsAGapInAMessage() {
    String source =
        """
        class K {
          @CudaKernel static void run(int n) {
            if (n < 0) throw new IllegalStateException(java.math.BigInteger.valueOf(n).bitLength() + " bits");
          }
        }
        """;
    assertThat(Compilations.descriptor(Compilations.compile(source), "K.run").faults().toString())
        .contains("... bits");
  }

  @Test
  void aLengthMayBeConstantOnlyInTheCaller() {
    String members = "static int[] make(int n) { return new int[2 * n]; }";
    assertThat(cuda("", "a[i] = make(3)[n] + make(5)[n];", members))
        .contains("java::Row<int, 6>", "java::Row<int, 10>");
  }

  @Test
  void aTailCallIsALoopEvenWithItsArraysSwapped() {
    String members =
        "static int f(int[] x, int[] y, int n) { return n == 0 ? x[0] : f(y, x, n - 1); }";
    assertThat(cuda("maxDepth = 1", "a[i] = f(a, new int[1], n);", members))
        .contains("while (true)");
  }

  @Test
  void aMethodThatCallsItselfTwiceHasOneCopyForEachLevel() {
    String members = "static long f(int n) { return n < 2 ? n : f(n - 1) + f(n - 2); }";
    assertThat(cuda("maxDepth = 34", "a[i] = (int) f(n);", members))
        .contains("K_f_34(")
        .doesNotContain("K_f_35(");
  }

  @Test
  void aRecursionInsideAnotherIsCopiedOnlyForItsOwnLevels() {
    String members =
        """
        static long f(int n) { return n < 2 ? n : f(n - 1) + f(n - 2); }
        static long g(int n) { return n < 2 ? f(n) : g(n - 1) + g(n - 2) + f(n); }
        """;
    assertThat(cuda("maxDepth = 34", "a[i] = (int) g(n);", members))
        .contains("K_f_34(", "K_g_34(")
        .doesNotContain("K_f_35(", "K_g_35(");
  }
}
