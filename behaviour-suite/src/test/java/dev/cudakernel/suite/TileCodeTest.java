package dev.cudakernel.suite;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cudakernel.algorithms.Matmul;
import dev.cudakernel.suite.differential.Refusal;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What javac makes of kernels with tiles. */
@Tag("differential")
class TileCodeTest {
  private static final String USUAL = "blockDim = 256, architecture = \"sm_80\"";

  /** What threads do in order to notice that some others have faulted. */
  private static final String[] WATCHING = {"is_whole_", "stop_if_faulted", "Watch"};

  @TempDir Path folder;

  /** Gives the errors. */
  private List<String> compile(String options, String body) throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("Own.java"),
            """
            import static dev.cudakernel.Gpu.*;
            import dev.cudakernel.*;
            import dev.cudakernel.algorithms.tiles.*;
            class Own {
              @CudaKernel(%s)
              static void run(Half[][] a, Half2[][] pairs, float[] bias, float[][] c, int n) {
                Tiles t = Tiles.of(Shared.dynamicLongs());
                %s
              }
            }
            """
                .formatted(options, body));
    return Refusal.errorsOf(file).stream()
        .map(found -> found.getLineNumber() + ": " + found.getMessage(Locale.ROOT))
        .toList();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          t.zeros(64, 64);                                              | multiple of 128, but this one has 64
          t.zeros(128, 96);                                             | multiple of 64, but this one has 96
          t.zeros(128, n);                                              | a number that is not constant
          t.halves(64, 32);                                             | this one has 64 by 32
          t.zeros(128, 64).combine(t.zeros(128, 128), Float::sum);      | 128 by 64 does not fit one of 128 by 128
          t.zeros(128, 64).combine(t.rowValues(256, 0), Float::sum);    | 128 rows do not fit the values of 256
          t.zeros(128, 64).addProduct(t.halves(128, 128), t.halves(64, 64)); | 128 columns cannot multiply one of 64 rows
          t.halves(64, 64).transposed().load(a, 0, 0);                  | can only be read
          var s = t.halves(128, 128); t.zeros(128, 128).addProduct(n > 0 ? s : s.transposed(), s); | must be constant
          t.load(pairs, 0, 0, 64, 64);                                  | holds Half or BFloat16
          t.load(new Half[2][8], 0, 0, 64, 64);                         | from a kernel's argument
          """)
  void aMisuseIsRefusedAtTheUsersLine(String body, String message) throws IOException {
    assertThat(compile(USUAL, body))
        .first()
        .asString()
        .startsWith("8: [cudakernel:tile]")
        .contains(message);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "blockDim = 96, ", "blockDim = {128, 2}, "})
  void theBlockMustBeWholeWarpGroups(String block) throws IOException {
    assertThat(compile(block + "architecture = \"sm_80\"", "t.zeros(128, 64).store(c, 0, 0);"))
        .singleElement()
        .asString()
        .contains("[cudakernel:tile]", "multiple of 128");
  }

  private static final String LAYER =
      """
      FloatTile sums = t.zeros(128, 64);
      t.pipeline(n, t.across(a, 0, 0, 128, 64), t.down(a, 0, 0, 64, 64), (i, x, y) -> sums.addProduct(x, y));
      int left = blockIdx.x() * 64;
      sums.map((row, column, sum) -> %s);
      sums.store(c, 0, left);
      """;

  @Test
  void oneSourceHasBothFormsAndAGuardedIndexCostsNothing() throws IOException {
    assertThat(
            compile(
                USUAL,
                LAYER.formatted("left + column < bias.length ? sum + bias[left + column] : 0")))
        .isEmpty();

    String portable = Files.readString(folder.resolve("Own.run.cu"));
    String hopper = Files.readString(folder.resolve("Own.run.sm_90a.cu"));
    assertThat(portable).contains("mma.sync", "cp.async.cg").doesNotContain("wgmma", "bulk");
    assertThat(hopper).contains("wgmma", "cp.async.bulk.tensor").doesNotContain("mma.sync.");
    for (String source : List.of(portable, hopper)) {
      assertThat(source).doesNotContain(WATCHING);
    }
  }

  @Test
  void aCheckThatOneThreadMayFailMakesTheOthersWatchForIt() throws IOException {
    String unproven = LAYER.formatted("bias[(int) sum]");
    assertThat(compile(USUAL, "for (int pass = 0; pass < n; pass++) {" + unproven + "}")).isEmpty();

    String source = Files.readString(folder.resolve("Own.run.sm_90a.cu"));
    assertThat(source).contains(WATCHING);
    // A way out while products are running would make the assembler run them one by one.
    assertThat(source.split("Wgmma_commit\\(\\);"))
        .hasSizeGreaterThan(1)
        .filteredOn(part -> !source.startsWith(part))
        .allSatisfy(
            part ->
                assertThat(part.substring(0, part.indexOf("await_products")))
                    .contains("arrives_last")
                    .doesNotContain(WATCHING));
  }

  @Test
  void anOperandMayComeFromSharedMemoryIntoRegistersAtNoCost() throws IOException {
    String body =
        """
        FloatTile held = t.zeros(128, 64);
        FloatTile sums = t.zeros(128, 64);
        held.load(t.load(a, 0, 0, 128, 64));
        t.pipeline(n, t.down(a, 0, 0, 64, 64), (i, right) -> sums.addProduct(held, right));
        sums.store(c, 0, 0);
        """;
    assertThat(compile(USUAL, body)).isEmpty();

    assertThat(Files.readString(folder.resolve("Own.run.sm_90a.cu"))).doesNotContain(WATCHING);
  }

  @Test
  void aCheckOrAnAtomicSumAfterTheLastProductEndangersNobody() throws IOException {
    for (String element : List.of("bias[(int) sum]", "{ Atomic.add(c[0], 0, sum); return 0; }")) {
      assertThat(compile(USUAL, LAYER.formatted(element))).isEmpty();

      assertThat(Files.readString(folder.resolve("Own.run.sm_90a.cu"))).doesNotContain(WATCHING);
    }
  }

  @Test
  void stepsFromAnArrayThatNothingWritesAreTheSameInAllThreads() throws IOException {
    assertThat(compile(USUAL, "n = (int) bias[blockIdx.y()];" + LAYER.formatted("sum"))).isEmpty();

    assertThat(Files.readString(folder.resolve("Own.run.sm_90a.cu"))).doesNotContain(WATCHING);
  }

  /** Another block's fault would end only the warps that are in the helper at that time. */
  @Test
  void aHelperThatWatchesForFaultsMakesTheKernelWatchToo() throws IOException {
    String helper = "} static float halved(float x) { while (Warp.any(x > 1)) x /= 2; return x;";
    assertThat(compile(USUAL, LAYER.formatted("halved(sum)") + helper)).isEmpty();

    assertThat(Files.readString(folder.resolve("Own.run.sm_90a.cu"))).contains(WATCHING);
  }

  @Test
  void aKernelForLaterGpusHasOneForm() throws IOException {
    assertThat(compile("blockDim = 256, architecture = \"sm_100\"", LAYER.formatted("sum")))
        .isEmpty();

    assertThat(folder)
        .isDirectoryContaining("glob:**/Own.run.cu")
        .isDirectoryNotContaining("glob:**sm_90a*");
  }

  @ParameterizedTest
  @ValueSource(strings = {"AttentionKernel.attend.Half.128", "TensorProducts.tiled.BFloat16.4"})
  void theLibrarysKernelsHaveOneEntryThatNeverWatchesForFaults(String stem) throws IOException {
    for (String form : List.of(".cu", ".sm_90a.cu")) {
      try (InputStream in = Matmul.class.getResourceAsStream(stem + form)) {
        assertThat(new String(in.readAllBytes(), UTF_8))
            .containsOnlyOnce("__global__")
            .contains("java::check(")
            .doesNotContain(WATCHING);
      }
    }
  }
}
