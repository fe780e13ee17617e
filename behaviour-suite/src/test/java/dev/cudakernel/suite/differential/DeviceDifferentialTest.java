package dev.cudakernel.suite.differential;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.cudakernel.nvrtc.Nvrtc;
import dev.cudakernel.nvrtc.NvrtcException;
import dev.cudakernel.runtime.Device;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** Generated programs must do on a GPU what they do on the JVM, by each {@link Road}. */
@Tag("differential")
@Timeout(value = 30, unit = TimeUnit.MINUTES)
class DeviceDifferentialTest {
  private static final int PROGRAMS = Integer.getInteger("differential.programs", 50);
  private static final long FIRST_SEED = Long.getLong("differential.seed", 0);
  private static final int BATCH = 10;

  /** Each faulting row takes a launch of its own. */
  private static final int FAULTS_PER_PROGRAM = 8;

  @TempDir(cleanup = CleanupMode.ON_SUCCESS)
  Path folder;

  @BeforeEach
  void needsGpu() throws NvrtcException {
    assumeTrue(Device.getDefault().isGpu(), "the CPU device is the JVM");
    assumeTrue(Nvrtc.find(getClass().getClassLoader()).isPresent(), "this host has no NVRTC");
  }

  @Test
  void randomProgramsAgreeWithTheJvm() {
    check(
        "random programs",
        LongStream.range(FIRST_SEED, FIRST_SEED + PROGRAMS).mapToObj(Program::random).toList());
  }

  @Test
  void randomProgramsWithObjectsAgreeWithTheJvm() {
    long end = FIRST_SEED + PROGRAMS / 2;
    check(
        "programs with objects",
        LongStream.range(FIRST_SEED, end).mapToObj(Program::withObjects).toList());
  }

  @Test
  void writtenCasesAgreeWithTheJvm() {
    check("written cases", Program.writtenCases());
  }

  @Test
  void everyExactMethodOfTheJdkAgreesWithTheJvm() {
    check("methods of the JDK", Program.forJdkMethods());
  }

  private void check(String what, List<Program> programs) {
    Shards.Outcome outcome =
        Shards.compare(what, Shards.batches(programs, BATCH), List::size, this::mismatches);
    List<String> mismatches = outcome.mismatches();
    System.out.println(
        outcome.compared()
            + " "
            + what
            + " ran on "
            + Device.getDefault()
            + " by "
            + Road.CHOSEN
            + ", with "
            + mismatches.size()
            + " mismatches");
    assertThat(mismatches).as("in %s", folder).isEmpty();
  }

  private List<String> mismatches(List<Program> programs) {
    List<String> mismatches = new ArrayList<>();
    try (Batch batch =
        new Batch(programs, folder.resolve(programs.get(0).name()), Road.buildOptions())) {
      for (Batch road : batch.onEachRoad()) {
        programs.forEach(program -> firstMismatch(road, program).ifPresent(mismatches::add));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return mismatches;
  }

  private static Optional<String> firstMismatch(Batch batch, Program program) {
    List<String> expected = batch.onJvm(program);
    Map<Boolean, List<Integer>> byFault =
        IntStream.range(0, program.rows())
            .boxed()
            .collect(Collectors.partitioningBy(row -> Batch.isFault(expected.get(row))));
    List<List<Integer>> launches = new ArrayList<>(List.of(byFault.get(false)));
    byFault.get(true).stream().limit(FAULTS_PER_PROGRAM).forEach(row -> launches.add(List.of(row)));
    for (List<Integer> rows : launches) {
      List<String> actual = batch.onDevice(program, rows);
      for (int i = 0; i < Math.max(rows.size(), actual.size()); i++) {
        if (rows.isEmpty() || !expected.get(rows.get(i)).equals(actual.get(i))) {
          String wanted =
              rows.isEmpty()
                  ? ""
                  : ", row " + rows.get(i) + ": the JVM gives " + expected.get(rows.get(i));
          return Optional.of(
              batch + ": " + program.name() + wanted + ", and the GPU " + actual.get(i));
        }
      }
    }
    return Optional.empty();
  }
}
