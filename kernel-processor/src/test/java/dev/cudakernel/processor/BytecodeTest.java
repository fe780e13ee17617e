package dev.cudakernel.processor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Kernels whose helpers are in a jar that was built without the processor. */
class BytecodeTest {
  private static final String NO_NVRTC = "-Acudakernel.nvrtc=off";
  private static final String CALLER =
      "class K { @CudaKernel public static void run(int[] out) {\nout[0] = H.of(out[0]); } }";

  @TempDir Path folder;

  private Project library(String source) throws IOException {
    Project library = new Project(folder.resolve("library"));
    assertThat(library.compile(List.of("-proc:none", "-g"), source)).isEmpty();
    return library;
  }

  private Project using(Project library) throws IOException {
    Path jar = Files.createTempDirectory(folder, "jar").resolve("library.jar");
    String[] arguments = {"cf", jar.toString(), "-C", library.classes().toString(), "."};
    assertThat(ToolProvider.findFirst("jar").orElseThrow().run(System.out, System.err, arguments))
        .isZero();
    return new Project(folder.resolve("user"), List.of(jar));
  }

  private static String withoutPlaces(String cuda) {
    return cuda.replaceAll("(?m)^(#line|\\s*//).*\n", "");
  }

  @Test
  void aHelperFromAJarBecomesTheSameCodeAsFromSource() throws IOException {
    String kernel =
        "class K { @CudaKernel public static void run(@Index int i, float[] a, float[] b, int n,"
            + " float[] out) { out[i] = H.row(a, b, i, n); } }";
    String helper =
        """
        class H {
          static float row(float[] a, float[] b, int row, int n) {
            float sum = 0;
            for (int k = 0; k < n; k++) {
              sum += a[row * n + k] * b[k];
            }
            boolean small = sum < 1 && n > 2 || !(sum >= -1);
            for (int k = 0; k < 4; k++) {
              sum += small ? Math.abs(sum) : k > 1 ? k << 2 : n % 3;
            }
            return sum;
          }
        }
        """;

    assertThat(withoutPlaces(using(library(helper)).build(kernel).resource("K.run.cu")))
        .isEqualTo(
            withoutPlaces(
                new Project(folder.resolve("both")).build(kernel, helper).resource("K.run.cu")));
  }

  @Test
  void aLoopWhoseTestIsCheckedIsOptimisedAsFromSource() throws IOException {
    String kernel =
        "class K { @CudaKernel public static void run(@Index int i, int[] starts, int[] at,"
            + " float[] x, float[] out) { out[i] = H.row(starts, at, x, i); } }";
    String helper =
        """
        class H {
          static float row(int[] starts, int[] at, float[] x, int row) {
            float sum = 0;
            for (int k = starts[row]; k < starts[row + 1]; k++) {
              sum += x[at[k]];
            }
            return sum;
          }
        }
        """;

    assertThat(using(library(helper)).build(kernel).resource("K.run.cu"))
        .contains("k < limit", "failed = failed | bad");
  }

  @Test
  void intrinsicsAndPrintfAreLoweredAsFromSource() throws IOException {
    String kernel =
        "class K { @CudaKernel public static void run(int[] out, float[] in) { H.of(out, in); } }";
    String helper =
        """
        class H {
          @Intrinsic(value = "$0 + 7", effect = Intrinsic.Effect.NONE) static int own(int n) { return n + 7; }
          static void of(int[] out, float[] in) {
            Atomic.add(out, own(threadIdx.x()), Warp.shuffle(blockIdx.x(), 1));
            syncThreads();
            Float4 four = Float4.load(in, 4);
            Float4.store(in, 0, new Float4(four.y(), four.x(), 0, 1));
            printf("%d %c %b%n", out[0], 'x', in[0] > 0);
          }
        }
        """;

    assertThat(using(library(helper)).build(kernel).resource("K.run.cu"))
        .contains("atomicAdd", " + 7", "__shfl_sync", "__syncthreads", "printf(\"%lld %c %s\\n\"");
  }

  @Test
  void whatAnInitialiserSetsAfterATryIsReadAtTheLaunch() throws IOException {
    String helper =
        """
        class H {
          static final int BEFORE = Integer.bitCount(7), FOUND;
          static {
            int found = 1;
            try { Class.forName("no.Such"); } catch (ClassNotFoundException e) { found = 0; }
            FOUND = found;
          }
          static int of(int n) { return BEFORE + FOUND; }
        }
        """;

    assertThat(using(library(helper)).build(CALLER).resource("K.run.cu"))
        .contains("java::add(3, v_FOUND)");
  }

  @Test
  void anEnumsArrayThatItsInitialiserMayHaveWrittenIsRefused() throws IOException {
    String helper =
        """
        enum H {
          ONLY;
          private final int[] table = {1};
          static { ONLY.table[0] = Integer.getInteger("first", 9); }
          static int of(int n) { return ONLY.table[0]; }
        }
        """;

    assertThat(using(library(helper)).compile(NO_NVRTC, CALLER))
        .singleElement()
        .asString()
        .contains("[cudakernel:non-constant-field]");
  }

  @Test
  void aRefusalGivesTheChainFromTheUsersLine() throws IOException {
    String helper =
        """
        class H {
          static int count;
          static int of(int n) { return caught(n) + locked(n) + counted(n); }
          static int caught(int n) { try { return 1 / n; } catch (ArithmeticException e) { return 0; } }
          static int locked(int n) { synchronized (H.class) { return n; } }
          static int counted(int n) { return count = n; }
        }
        """;

    List<String> errors = using(library(helper)).compile(NO_NVRTC, CALLER);

    assertThat(errors)
        .allMatch(error -> error.startsWith("2: ") && error.contains("H.of (K.java:2)"));
    assertThat(String.join("\n", errors))
        .contains(
            "[cudakernel:try]",
            "H.caught (H.java:3)",
            "[cudakernel:synchronized]",
            "[cudakernel:mutable-static]");
  }

  @ParameterizedTest
  @CsvSource({"100_000, 200_000", "{1, {3", "case A -> 10; case B, case B -> 10; case A"})
  void aChangedJarMakesTheKernelStale(String before, String after) throws Throwable {
    String helper =
        """
        class H {
          enum E { A, B }
          private static final int[] TABLE = {1, 2};
          static int of(int n) {
            IntSupplier scaled = () -> TABLE[n] * 100_000;
            return scaled.getAsInt() + switch (n > 0 ? E.A : E.B) { case A -> 10; case B -> 20; };
          }
        }
        """;
    assertThat(using(library(helper)).build(CALLER).run()).isEqualTo(100_020);

    assertThatThrownBy(using(library(helper.replace(before, after)))::run)
        .hasMessageContainingAll("K.run is stale", "demo/H");
  }

  @Test
  void aHandlerThatOnlyRethrowsAndAStatelessChoiceOfTheJvmAreAccepted() throws IOException {
    String helper =
        """
        class H {
          static class Plain { int twice(int n) { return 2 * n; } }
          static class Native extends Plain {}
          static final Plain CHOSEN = choose();
          private static Plain choose() {
            try { return Boolean.getBoolean("native") ? new Native() : new Plain(); }
            catch (RuntimeException e) { return new Plain(); }
          }
          static int of(int n) {
            try { return CHOSEN.twice(1 / n); }
            catch (ArithmeticException e) { e.addSuppressed(new Error()); throw e; }
          }
        }
        """;

    assertThat(using(library(helper)).compile(NO_NVRTC, CALLER)).isEmpty();
  }

  @Test
  void whatWaitsOnTheStackSurvivesALoop() throws IOException {
    String helper =
        """
        class H {
          enum E { A, B }
          static int of(int n) {
            switch (switch (n) { case 0 -> E.A; default -> { while (n > 9) n /= 2; yield E.B; } }) {
              case B: return 1;
              default: return 2;
            }
          }
        }
        """;

    assertThat(using(library(helper)).compile(NO_NVRTC, CALLER)).isEmpty();
  }

  private List<String> compileWithChangedFile(UnaryOperator<byte[]> change) throws IOException {
    Project library =
        library(
            "class H { static int of(int n) { return G.of(n); } } class G { static int of(int n) {"
                + " return n * 77; } }");
    Path file = library.classes().resolve("demo/G.class");
    Files.write(file, change.apply(Files.readAllBytes(file)));
    return using(library).compile(NO_NVRTC, CALLER);
  }

  @Test
  void aTruncatedClassFileIsAFinding() throws IOException {
    assertThat(compileWithChangedFile(bytes -> Arrays.copyOf(bytes, bytes.length / 2)))
        .singleElement()
        .asString()
        .contains("[cudakernel:class-file]", "demo.G", "malformed");
  }

  @Test
  void codeThatFailsVerificationIsAFinding() throws IOException {
    UnaryOperator<byte[]> longProduct =
        bytes -> {
          for (int i = 0; i + 2 < bytes.length; i++) {
            // After "bipush 77", imul becomes lmul.
            bytes[i + 2] += (byte) (bytes[i] == 16 && bytes[i + 1] == 77 ? 1 : 0);
          }
          return bytes;
        };

    assertThat(compileWithChangedFile(longProduct))
        .singleElement()
        .asString()
        .contains("[cudakernel:class-file]", "fails verification");
  }

  @Test
  void aClassFileOfALaterVersionIsRead() throws IOException {
    UnaryOperator<byte[]> later =
        bytes -> {
          bytes[7] = 120;
          return bytes;
        };

    assertThat(compileWithChangedFile(later)).isEmpty();
  }

  @Test
  void theJdksBodiesAreFoundUnderRelease() throws IOException {
    String kernel =
        "class K { @CudaKernel public static void run(int[] out) { out[0] ="
            + " java.util.Arrays.binarySearch(out, 3); } }";

    assertThat(new Project(folder).compile(List.of(NO_NVRTC, "--release", "17"), kernel)).isEmpty();
  }
}
