package dev.cudakernel.suite.differential;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cudakernel.internal.KernelDescriptor;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** Kernels over arrays of arrays must give the JVM's values and faults. */
@Tag("differential")
@Tag("brute-force")
@Timeout(value = 30, unit = TimeUnit.MINUTES)
class MatrixDifferentialTest {
  private static final int PROGRAMS = Integer.getInteger("differential.programs", 30);
  private static final long FIRST_SEED = Long.getLong("differential.seed", 0);

  @TempDir(cleanup = CleanupMode.ON_SUCCESS)
  Path folder;

  @Test
  void randomProgramsAgreeWithTheJvm() throws Exception {
    List<Program> programs =
        LongStream.range(FIRST_SEED, FIRST_SEED + PROGRAMS)
            .mapToObj(MatrixGenerator::random)
            .toList();
    try (WholeLaunches launches = new WholeLaunches(programs, folder)) {
      List<String> arguments = new ArrayList<>(List.of(folder.toString(), ""));
      List<KernelDescriptor.Entry> entries = new ArrayList<>();
      for (Program program : programs) {
        arguments.add(program.name());
        for (KernelDescriptor.Entry entry : launches.descriptorOf(program).entries()) {
          entries.add(entry);
          if (entry.coarse() != null) {
            arguments.set(1, program.name());
          }
        }
      }
      assertThat(entries)
          .anyMatch(entry -> entry.lanes() > 1)
          .anyMatch(KernelDescriptor.Entry::faultless);
      launches.run(MatrixLaunches.class, arguments);
    }
  }
}
