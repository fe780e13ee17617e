package dev.cudakernel.suite.differential;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cudakernel.runtime.Device;
import dev.cudakernel.runtime.KernelFaultException;
import dev.cudakernel.runtime.LaunchConfig;
import dev.cudakernel.suite.CpuThreads;
import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/**
 * Kernels that wait must give the same values and faults on JVM threads, in their resumable forms,
 * on the checking device, and on a GPU if there is one.
 */
@Tag("differential")
@Timeout(value = 30, unit = TimeUnit.MINUTES)
class CooperativeDifferentialTest {
  private static final int PROGRAMS = Integer.getInteger("differential.programs", 15);
  private static final long FIRST_SEED = Long.getLong("differential.seed", 0);

  @TempDir(cleanup = CleanupMode.ON_SUCCESS)
  Path folder;

  /** The frames are empty unless the launch faulted. */
  private record Outcome(String text, List<String> frames) {}

  private int faults;
  private boolean wasResumable;

  @Test
  void randomProgramsAgreeOnEveryDevice() throws IOException {
    List<Program> programs =
        LongStream.range(FIRST_SEED, FIRST_SEED + PROGRAMS)
            .mapToObj(CooperativeGenerator::random)
            .toList();
    boolean hasGpu = Device.getDefault().isGpu();
    try (Batch batch =
        new Batch(programs, folder, "-Acudakernel.nvrtc=" + (hasGpu ? "auto" : "off"))) {
      for (int i = 0; i < PROGRAMS; i++) {
        Method launcher =
            batch.method(
                programs.get(i).name() + "Launcher",
                method ->
                    method.getName().equals("run") && method.getParameterTypes()[2] == int[].class);
        for (int bad :
            new int[] {
              -1, (37 * i) % (CooperativeGenerator.BLOCKS * CooperativeGenerator.THREADS)
            }) {
          compare(launcher, bad, !CooperativeGenerator.mayBlock(FIRST_SEED + i), hasGpu);
        }
      }
    }
    assertThat(faults).as("launches that fault").isGreaterThan(PROGRAMS / 10);
  }

  private void compare(Method launcher, int bad, boolean isResumable, boolean hasGpu) {
    String launch = launcher.getDeclaringClass().getName() + " in " + folder + " with bad = " + bad;
    Outcome expected = CpuThreads.with(true, () -> run(launcher, Device.cpu(), bad));
    boolean faulted = !expected.frames.isEmpty();
    faults += faulted ? 1 : 0;
    assertThat(faulted && bad < 0).as("%s: %s", launch, expected).isFalse();
    for (Device device : List.of(Device.cpu(), Device.checkingCpu())) {
      assertThat(CpuThreads.with(false, () -> run(launcher, device, bad)))
          .as("%s on %s", launch, device)
          .isEqualTo(expected);
      assertThat(wasResumable || !faulted || !isResumable)
          .as("%s is resumable on %s", launch, device)
          .isTrue();
    }
    if (hasGpu) {
      assertThat(run(launcher, Device.getDefault(), bad).text)
          .as("%s on a GPU", launch)
          .isEqualTo(expected.text);
    }
  }

  private Outcome run(Method launcher, Device device, int bad) {
    int[] out = new int[CooperativeGenerator.BLOCKS * CooperativeGenerator.THREADS];
    LaunchConfig config =
        LaunchConfig.of(CooperativeGenerator.BLOCKS, CooperativeGenerator.THREADS)
            .on(device.defaultStream());
    Throwable thrown = Batch.invoke(launcher, config, bad, out).orElse(null);
    if (thrown == null) {
      return new Outcome(Arrays.toString(out), List.of());
    }
    assertThat(thrown).isInstanceOf(KernelFaultException.class);
    wasResumable = CpuThreads.isFromResumableForm(thrown.getCause());
    return new Outcome(thrown.getMessage(), CpuThreads.userFrames(thrown.getCause()));
  }
}
