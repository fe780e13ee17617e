package dev.cudakernel.processor;

import static dev.cudakernel.processor.Compilations.assertClean;
import static dev.cudakernel.processor.Compilations.compile;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.testing.compile.Compilation;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LauncherTest {
  private static final String BLAS =
      """
      public class Blas {
        /**
         * Scales {@link #scale by} $a, as C:\\\\users does.
         *
         * @param i an index, which is no argument
         * @param a the factor
         */
        @CudaKernel public static void scale(@Index int i, float a, float[] x) { x[i] *= a; }
        @CudaKernel static void shift(@Index int i, float a, float[] x) { x[i] += a; }
        @CudaKernel static void idle(int n) {}
      }
      """;

  private static Compilation call(String statement) {
    return compile(
        BLAS,
        "class Caller {\n"
            + " void call(Range range, LaunchConfig config, Slice<float[]> x, Slice<int[]> ints)"
            + " {\n"
            + statement
            + "\n} }");
  }

  private static String launcher(Compilation compilation, String name) {
    return Compilations.text(
        assertClean(compilation).generatedSourceFile("demo." + name).orElseThrow());
  }

  @Test
  void everyFormOfLaunchCompilesWithoutWarnings() {
    assertClean(
        call(
            """
            BlasLauncher.scale(range, 2, x);
            BlasLauncher.scale(range, 2, new float[1]);
            BlasLauncher.idle(config, 1);
            IndexKernelFunction<BlasLauncher.ScaleSignature> scale = new BlasLauncher.ScaleFunction();
            scale.launch(range, new BlasLauncher.ScaleArguments(2, x));
            KernelFunction<BlasLauncher.IdleSignature> idle = new BlasLauncher.IdleFunction();
            idle.launch(config, new BlasLauncher.IdleArguments(1));
            """));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "BlasLauncher.scale(range, 2, ints); | no suitable method found for scale",
        "BlasLauncher.scale(range, 2.0, x); | no suitable method found for scale",
        "BlasLauncher.scale(range, x); | no suitable method found for scale",
        "BlasLauncher.scale(config, 2, x); | no suitable method found for scale",
        "new BlasLauncher.ScaleArguments(2, ints); | incompatible types",
        "new BlasLauncher.ScaleFunction().launch(range, new BlasLauncher.ShiftArguments(2, x)); |"
            + " incompatible types",
        "Device.cpu().copyOf(new String[1]); | no suitable method found for copyOf"
      })
  void aWrongLaunchDoesNotCompile(String statement, String message) {
    assertThat(Compilations.messages(call(statement).errors()))
        .singleElement()
        .asString()
        .startsWith("3: " + message);
  }

  @Test
  void membersHaveTheKernelsVisibilityNamesAndJavadoc() {
    assertThat(launcher(compile(BLAS), "BlasLauncher"))
        .contains(
            "public static void scale(Range range, float a, Slice<float[]> x)",
            "public record ScaleArguments(",
            "  static void shift(Range range, float a, float[] x)",
            "  record ShiftArguments(",
            "Scales {@code scale by} $a",
            "@param a the factor")
        .doesNotContain("@param i ")
        .containsOnlyOnce("static void idle(");
  }

  @Test
  void anyParameterNameWorks() {
    String source =
        """
        class Names {
          @CudaKernel static void odd(@Index int x, int range, int range_, int wait, int hashCode, int call, int config,
              int OddFunction, int KERNEL, int dev, int java, int Names, int NamesLauncher, int a$b, int π, int[] Slice) {}
        }
        """;
    assertThat(launcher(compile(source), "NamesLauncher").replaceAll("\\s+", " "))
        .contains(
            "odd(Range range, int range__, int range_, int wait_, int hashCode_, int call, int"
                + " config,");
  }

  @Test
  void aNestedClassAndOneNamedLikeARuntimeTypeGetLaunchers() {
    Compilation compilation =
        compile(
            """
            class Range<T> {
              @Deprecated @CudaKernel static void outer(@Index int i, int... out) throws Exception {}
              interface Inner { @CudaKernel static void inner() {} }
            }
            """);
    assertThat(launcher(compilation, "RangeLauncher")).contains("void outer(");
    assertThat(launcher(compilation, "Range_InnerLauncher")).contains("public static void inner(");
    assertThat(Compilations.resource(compilation, "Range.Inner.inner.cu")).isPresent();
  }

  private static final String GENERIC =
"""
class Ops {
  interface Ring<T> { T times(T other); }
  record PrimeField(long n) implements Ring<PrimeField> { public PrimeField times(PrimeField o) { return o; } }
  record Unlisted(int n) implements Ring<Unlisted> { public Unlisted times(Unlisted o) { return o; } }
  @CudaKernel(specialize = PrimeField.class)
  static <T extends Ring<T>> void square(@Index int i, T[] a) { a[i] = a[i].times(a[i]); }
  static void call(Range range, Slice<%s[]> data) {
    OpsLauncher.SquareFunction.PRIME_FIELD.launch(range, new OpsLauncher.SquareArguments<>(data));
  }
}
""";

  @Test
  void aGenericKernelTakesOnlyItsListedRecords() {
    assertThat(launcher(compile(GENERIC.formatted("PrimeField")), "OpsLauncher"))
        .doesNotContain("void square(");
    assertThat(Compilations.messages(compile(GENERIC.formatted("Unlisted")).errors()))
        .singleElement()
        .asString()
        .startsWith("8: incompatible types");
  }

  @Test
  void kernelsOfOneSignatureShareItsTypes() {
    String signature =
        "@CudaSignature public interface Unary { void apply(@Index int i, float[] wait); }";
    String kernels =
"""
class Ops {
  @CudaKernel(signature = Unary.class) static void negate(@Index int i, float[] a) { a[i] = -a[i]; }
  @CudaKernel(signature = Unary.class) static void halve(@Index int i, float[] a) { a[i] /= 2; }
  static void call(boolean which, Slice<float[]> data) {
    IndexKernelFunction<UnarySignature> op = which ? new OpsLauncher.NegateFunction() : new OpsLauncher.HalveFunction();
    op.launch(Range.of(1), new UnaryArguments(data));
    OpsLauncher.halve(Range.of(1), data);
  }
}
""";
    assertThat(launcher(compile(signature, kernels), "OpsLauncher"))
        .doesNotContain("NegateArguments");
  }
}
