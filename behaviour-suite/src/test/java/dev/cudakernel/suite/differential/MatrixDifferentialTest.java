package dev.cudakernel.suite.differential;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.cudakernel.internal.DescriptorFormat;
import dev.cudakernel.internal.KernelDescriptor;
import dev.cudakernel.nvrtc.Nvrtc;
import dev.cudakernel.runtime.Device;
import dev.cudakernel.suite.MockDriver;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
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

/**
 * Kernels over arrays of arrays must give the JVM's values and faults. Without a GPU, the mock
 * driver runs their CUDA C, so the runtime still picks the entries, passes the axes and copies.
 */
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
    assumeTrue(Nvrtc.find(getClass().getClassLoader()).isPresent(), "this host has no NVRTC");
    List<Program> programs =
        LongStream.range(FIRST_SEED, FIRST_SEED + PROGRAMS)
            .mapToObj(MatrixGenerator::random)
            .toList();
    try (Batch batch = new Batch(programs, folder, "-Acudakernel.nvrtc=require")) {
      List<String> arguments = new ArrayList<>(List.of(folder.toString(), ""));
      List<KernelDescriptor.Entry> entries = new ArrayList<>();
      StringBuilder source = new StringBuilder(resource("shim.h") + resource("mock-launch.h"));
      for (Program program : programs) {
        arguments.add(program.name());
        source.append(HostBuild.inNamespace(program, new HostBuild(batch).cuda(program)));
        for (KernelDescriptor.Entry entry : descriptorOf(program).entries()) {
          source.append("EXPORT(of_" + program.name() + ", " + entry.symbol() + ")\n");
          entries.add(entry);
          if (entry.coarse() != null) {
            arguments.set(1, program.name());
          }
        }
      }
      assertThat(entries)
          .anyMatch(entry -> entry.lanes() > 1)
          .anyMatch(KernelDescriptor.Entry::faultless);

      String[] all = arguments.toArray(String[]::new);
      if (Device.getDefault().isGpu()) {
        MatrixLaunches.main(all);
      } else {
        System.out.print(
            MockDriver.runWithKernels(
                Files.writeString(folder.resolve("kernels.cpp"), source),
                MatrixLaunches.class,
                all));
      }
    }
  }

  private KernelDescriptor descriptorOf(Program program) throws IOException {
    return DescriptorFormat.read(Files.readString(folder.resolve(program.name() + ".run.kernel")));
  }

  private static String resource(String name) throws IOException {
    try (InputStream in = MatrixDifferentialTest.class.getResourceAsStream(name)) {
      return new String(in.readAllBytes(), UTF_8);
    }
  }
}
