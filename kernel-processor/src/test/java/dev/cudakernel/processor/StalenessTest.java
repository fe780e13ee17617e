package dev.cudakernel.processor;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StalenessTest {
  private static final String KERNEL =
      "class K { @CudaKernel public static void run(int[] out) { out[0] = H.of(new H.P(3), H.E.B) +"
          + " H.T; } }";
  private static final String HELPER =
      """
      class H {
        /*first*/
        enum E { A, B }
        interface Sized { default int size() { return 1; } }
        record P(int n) implements Sized { /*member*/ }
        static final int T = Math.abs(-1000);
        @Intrinsic("$0 + 0") static int raw(int n) { return n; }
        static int of(P p, E e) {
          IntUnaryOperator op = Math::abs;
          IntSupplier scaled = () -> p.n() * 100_000;
          int base = switch (e) { case A -> 10; case B -> 20; };
          return raw(base) + op.applyAsInt(p.size()) + scaled.getAsInt();
        }
      }
      """;

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "100_000 | 200_000",
        "-1000 | -2000",
        "Math::abs | Math::negateExact",
        "case A -> 10; case B | case B -> 10; case A",
        "{ A, B } | { B, A }",
        "return 1; | return 2;",
        "/*member*/ | public int size() { return 2; }",
        "/*member*/ | public int n() { return 2; }",
        "/*member*/ | P { n++; }",
        "$0 + 0 | $0 + 1"
      })
  void aKernelWhoseHelperAloneWasRecompiledIsRefused(String before, String after) throws Throwable {
    Project project = new Project(folder).build(KERNEL, HELPER);
    assertThat(project.run()).isEqualTo(301_021);

    String changed = HELPER.replace(before, after);
    assertThat(project.compile("-proc:none", changed)).isEmpty();
    assertThatThrownBy(project::run)
        .isInstanceOf(IllegalStateException.class)
        .hasMessageContainingAll("K.run is stale", "demo/H");

    assertThat(project.build(KERNEL, changed).run()).isPositive();
  }

  @Test
  void changesThatTheKernelDoesNotReachAreHarmless() throws Throwable {
    Project project = new Project(folder).build(KERNEL, HELPER);
    // Enough constants to renumber the pool and to widen the instructions that load from it.
    String others =
        IntStream.range(0, 300)
            .mapToObj(
                i -> "static IntSupplier other%d() { return () -> %d; }\n".formatted(i, 70_000 + i))
            .collect(joining());
    assertThat(project.build(HELPER.replace("/*first*/", others)).run()).isEqualTo(301_021);
  }
}
