package dev.cudakernel.processor;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StalenessTest {
  private static final String KERNEL =
      "class K { @CudaKernel public static void run(int[] out) { out[0] = H.of(new H.P(3), H.E.B) +"
          + " H.T; } }";
  private static final String CALLER =
      "class K { @CudaKernel public static void run(int[] out) { out[0] = H.of(); } }";
  private static final String HELPER =
      """
      class H {
        /*first*/
        enum E { A, B }
        interface Sized { default int size() { return 1; } }
        interface Other { default int size() { return 2; } }
        record P(int n) implements Sized { /*member*/ }
        static final int T = Math.abs(-1000);
        @Intrinsic("$0 + 0") static int raw(int n) { return n; }
        static int of(P p, E e) {
          IntUnaryOperator op = Math::abs;
          IntSupplier scaled = () -> p.n() * 100_000;
          IntSupplier one = () -> 1, two = () -> 2;
          int base = switch (e) { case A -> 10; case B -> 20; };
          return raw(base * (two.getAsInt() - one.getAsInt())) + op.applyAsInt(p.size()) + scaled.getAsInt();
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
        "$0 + 0 | $0 + 1",
        "two.getAsInt() - one | one.getAsInt() - two",
        "implements Sized | implements Other",
        "() -> 1, two = () -> 2 | () -> 2, two = () -> 1"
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

  private static String noise(String folder, int value) {
    return "package %s; public class Noise { public static int get() { return %d; } }"
        .formatted(folder, value);
  }

  private static String importing(String type) {
    return "import %s; class H { static int of() { return Noise.get(); } }".formatted(type);
  }

  @Test
  void aClassOfTheSameNameInAnotherPackageIsAnotherClass() throws Throwable {
    Project project = new Project(folder).build(CALLER, importing("a.Noise"), noise("a", 1));
    assertThat(project.compile("-proc:none", importing("b.Noise"), noise("b", 2))).isEmpty();

    assertThatThrownBy(project::run).hasMessageContainingAll("K.run is stale", "demo/H");
  }

  @Test
  void aClassThatHidesOneOfTheJdkIsAnotherClass() throws Throwable {
    String helper = "class H { static int of() { return Math.abs(-1); } }";
    Project project = new Project(folder).build(CALLER, helper);
    String own = "class Math { static int abs(int n) { return n; } }";
    assertThat(project.compile("-proc:none", helper, own)).isEmpty();

    assertThatThrownBy(project::run).hasMessageContainingAll("K.run is stale", "demo/H");
  }

  @Test
  void aHelperThatHasOnlyMovedIsNotStale() throws Throwable {
    Project project = new Project(folder).build(CALLER, importing("a.Noise"), noise("a", 1));
    Files.delete(project.classes().resolve("a/Noise.class"));
    assertThat(project.compile("-proc:none", importing("shaded.a.Noise"), noise("shaded.a", 1)))
        .isEmpty();

    assertThat(project.run()).isEqualTo(1);
  }

  @Test
  void aHelperThatJavacReadsAndDoesNotCompileIsRefused() throws Throwable {
    Project project = new Project(folder);
    project.write(
        "H.java", "package demo; class H { static int of() { return 4; } }".getBytes(UTF_8));
    String sources = "--source-path=" + folder.resolve("src");

    assertThat(
            project.compile(List.of("-Acudakernel.nvrtc=off", sources, "-implicit:none"), CALLER))
        .singleElement()
        .asString()
        .contains("[cudakernel:uncompiled-helper]", "demo.K", "demo.H", "-implicit:none");
    assertThat(project.classes().resolve("demo/K.run.kernel")).doesNotExist();
    assertThat(project.compile(List.of("-Acudakernel.nvrtc=off", sources), CALLER)).isEmpty();
    assertThat(project.run()).isEqualTo(4);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "H extends M { | H extends M { static int of() { return 2; }",
        "M extends B { | M extends B { static int of() { return 2; }",
        "M extends B { | M extends D {",
        "H extends M { | H extends M { static final int N = Math.abs(2);",
        "J extends I { | J extends I { default int g() { return 2; }",
        "{ A; | { A { int g() { return 2; } };"
      })
  void aMemberThatWasInheritedAndNoLongerIsMakesItStale(String before, String after)
      throws Throwable {
    String kernel = CALLER.replace("H.of()", "H.of() + H.N + new R(0).g() + E.A.g()");
    String helpers =
        """
        class H extends M { }
        class M extends B { }
        class B { static final int N = Math.abs(1); static int of() { return 1; } }
        class D { static final int N = Math.abs(1); static int of() { return 2; } }
        interface I { default int g() { return 1; } }
        interface J extends I { }
        record R(int a) implements J { }
        enum E { A; int g() { return 1; } }
        """;
    Project project = new Project(folder).build(kernel, helpers);
    assertThat(project.run()).isEqualTo(4);
    assertThat(project.compile("-proc:none", helpers.replace(before, after))).isEmpty();

    assertThatThrownBy(project::run).hasMessageContaining("K.run is stale");
  }

  @Test
  void debuggingInformationIsHarmless() throws Throwable {
    String helper =
        "class H { static int of() { int sum = 0; { final int n = 7; sum += n; } { int m = 1; while"
            + " (m < 3) m++; sum += m; } return sum; } }";
    Project project = new Project(folder).build(CALLER, helper);

    assertThat(project.compile(List.of("-proc:none", "-g"), helper)).isEmpty();
    assertThat(project.run()).isEqualTo(10);
    assertThat(project.compile("-proc:none", helper.replace("m = 1", "m = 5"))).isEmpty();
    assertThatThrownBy(project::run).hasMessageContaining("K.run is stale");
  }

  @Test
  void anotherSwitchOnTheSameEnumIsHarmless() throws Throwable {
    Project project = new Project(folder).build(KERNEL, HELPER);
    String other = "static int other(E e) { return switch (e) { case B -> 1; case A -> 2; }; }";

    assertThat(project.build(HELPER.replace("/*first*/", other)).run()).isEqualTo(301_021);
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
