package dev.cudakernel.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.cudakernel.CudaKernel;
import dev.cudakernel.Index;
import dev.cudakernel.runtime.Device;
import dev.cudakernel.runtime.KernelFaultException;
import dev.cudakernel.runtime.LaunchConfig;
import dev.cudakernel.runtime.Range;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FindingsTest {
  /** Launches so many blocks or, for 0, an index kernel. */
  static void launch(Class<?> launcher, String kernel, int blocks, Device device) throws Throwable {
    Object place =
        blocks == 0
            ? Range.of(64).on(device.defaultStream())
            : LaunchConfig.of(blocks, 64).on(device.defaultStream());
    try {
      launcher
          .getDeclaredMethod(kernel, place.getClass(), int[].class)
          .invoke(null, place, new int[256]);
    } catch (InvocationTargetException e) {
      throw e.getCause();
    }
  }

  private static List<String> markedLines(String kernel) throws IOException {
    List<String> source =
        Files.readAllLines(Path.of("src/test/java/dev/cudakernel/testing/Faulty.java"));
    return IntStream.range(0, source.size())
        .dropWhile(i -> !source.get(i).contains(" " + kernel + "("))
        .takeWhile(i -> !source.get(i).equals("  }"))
        .filter(i -> source.get(i).matches(".*// (A|B|A B)"))
        .mapToObj(i -> "Faulty.java:" + (i + 1))
        .toList();
  }

  @ParameterizedTest
  @CsvSource({
    "missingBarrier, 1, Data race",
    "missingSecondBarrier, 1, Data race",
    "treeWithoutBarriers, 1, Data race",
    "scanInPlace, 1, Data race",
    "allWriteOne, 1, Data race",
    "allWriteTheSame, 1, Data race",
    "plainHistogram, 1, Data race",
    "clearedWhileCounting, 1, Data race",
    "readWhileCounting, 1, Data race",
    "lockstepAssumed, 1, Data race",
    "shuffleAsBarrier, 1, Data race",
    "warpSyncAcrossWarps, 1, Data race",
    "halfWarpSync, 1, Data race",
    "fenceAsBarrier, 1, Data race",
    "wideStoresOverlap, 1, Data race",
    "filledByAll, 1, Data race",
    "transposedTile, 1, Data race",
    "neverWritten, 1, Nothing has written",
    "halfWritten, 1, Nothing has written",
    "loopsOnGarbage, 1, Nothing has written",
    "indexesByGarbage, 1, Nothing has written",
    "countedFromGarbage, 1, Nothing has written",
    "barrierInEachBranch, 1, different barriers",
    "helperInEachBranch, 1, different barriers",
    "unevenLoop, 1, different barriers",
    "barrierInBranch, 1, never reaches a barrier",
    "lambdaInEachBranch, 1, different barriers",
    "shuffleAfterHelperReturns, 1, never reaches",
    "raceInHelpers, 1, Data race",
    "spinsOnPlainRead, 1, Data race",
    "shuffleInBranch, 1, never reaches",
    "shuffleBeforeBarrier, 1, never reaches",
    "shuffleInEachBranch, 1, never reaches",
    "globalWithinBlock, 1, Data race",
    "blocksShareAnElement, 2, Data race",
    "barrierAcrossBlocks, 2, Data race",
    "counterWithoutFence, 2, Data race",
    "flagWithoutOrder, 2, Data race",
    "writtenAfterRelease, 2, Data race",
    "sumOfAllCalls, 0, Data race",
    "shiftedInPlace, 0, Data race",
    "scatterCollides, 0, Data race"
  })
  void aMistakeIsFoundAtItsLines(String kernel, int blocks, String finding) throws IOException {
    List<String> lines = markedLines(kernel);
    assertThat(lines).isNotEmpty();
    for (int run = 0; run < 5; run++) {
      Throwable fault =
          catchThrowable(() -> launch(FaultyLauncher.class, kernel, blocks, Device.checkingCpu()));

      assertThat(fault).isInstanceOf(KernelFaultException.class).hasMessageContaining(finding);
      assertThat(fault.getCause()).hasMessageContainingAll(lines.toArray(String[]::new));
    }
  }

  @ParameterizedTest
  @CsvSource({
    "withBarrier, 1",
    "withWarpSync, 1",
    "warpSyncsInBranches, 1",
    "withAtomics, 1",
    "someReturnFirst, 1",
    "withMask, 1",
    "lastBlockWithFences, 2",
    "lastBlockWithFencesOfAll, 2",
    "returnsInItsLastCall, 1",
    "withRelease, 2",
    "withGridSync, 2",
    "callsReadTheSame, 0"
  })
  void aSoundKernelPasses(String kernel, int blocks) {
    assertThatCode(() -> launch(SoundLauncher.class, kernel, blocks, Device.checkingCpu()))
        .doesNotThrowAnyException();
  }

  @Test
  void aReportNamesTheElementBothThreadsAndAFix() {
    assertThatThrownBy(
            () -> launch(FaultyLauncher.class, "plainHistogram", 1, Device.checkingCpu()))
        .cause()
        .hasMessageMatching(
            "Data race on s\\[\\d]: it is (read|written) by thread \\(\\d+, 0, 0\\) of block \\(0,"
                + " 0, 0\\) at Faulty.java:\\d+, and (read|written) by thread .* Put"
                + " .*syncThreads\\(\\) between them.*");
    assertThatThrownBy(() -> launch(FaultyLauncher.class, "sumOfAllCalls", 0, Device.checkingCpu()))
        .hasMessageContainingAll("out[0]", "by index", "Atomic");
    assertThatThrownBy(
            () -> launch(FaultyLauncher.class, "readWhileCounting", 1, Device.checkingCpu()))
        .hasMessageContaining("written atomically")
        .hasMessageNotContaining(" from ");
  }

  @CudaKernel
  static void shift(@Index int i, int[] from, int[] to) {
    to[i] = from[i + 1];
  }

  @Test
  void anArrayThatIsPassedTwiceRacesWithItself() {
    Range range = Range.of(3).on(Device.checkingCpu().defaultStream());
    int[] data = {1, 2, 3, 4};
    int[] other = new int[3];

    FindingsTestLauncher.shift(range, data, other);

    assertThat(other).containsExactly(2, 3, 4);
    assertThatThrownBy(() -> FindingsTestLauncher.shift(range, data, data))
        .hasMessageContaining("Data race on from (which is also to)[");
  }

  enum Colour {
    RED,
    GREEN
  }

  record Dot(long x, Colour colour) {}

  static final class Odd extends RuntimeException {
    private static final long serialVersionUID = 1;

    Odd(String message) {
      super(message);
    }
  }

  @CudaKernel
  static void paint(@Index int i, Dot[] in, Dot[] out, Dot step, double[] wide) {
    if (step.x < 0) {
      throw new Odd("negative");
    }
    assert step.x != 5 : "five";
    out[i] = new Dot(in[i].x + step.x, step.colour);
    wide[i] = i;
  }

  @Test
  void recordsExceptionsAndAssertionsAreTheCallersOwn() {
    Range range = Range.of(1).on(Device.checkingCpu().defaultStream());
    Dot[] dots = {new Dot(1, Colour.RED), new Dot(7, Colour.RED)};

    FindingsTestLauncher.paint(range, dots, dots, new Dot(2, Colour.GREEN), new double[1]);

    assertThat(dots).containsExactly(new Dot(3, Colour.GREEN), new Dot(7, Colour.RED));
    assertThatThrownBy(
            () ->
                FindingsTestLauncher.paint(
                    range, dots, dots, new Dot(-1, Colour.RED), new double[1]))
        .hasCauseInstanceOf(Odd.class)
        .hasMessageContaining("FindingsTest.java:");
    assertThatThrownBy(
            () ->
                FindingsTestLauncher.paint(
                    range, dots, dots, new Dot(5, Colour.RED), new double[1]))
        .hasCauseInstanceOf(AssertionError.class);
  }

  @Test
  void theOrdinaryCpuDeviceIsLeftAlone() {
    assertThatCode(() -> launch(FaultyLauncher.class, "allWriteTheSame", 1, Device.cpu()))
        .doesNotThrowAnyException();
  }
}
