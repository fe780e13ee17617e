package dev.cudakernel.suite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.cudakernel.nvrtc.Nvrtc;
import dev.cudakernel.nvrtc.NvrtcException;
import dev.cudakernel.runtime.CudaEvent;
import dev.cudakernel.runtime.CudaException;
import dev.cudakernel.runtime.CudaGraph;
import dev.cudakernel.runtime.CudaModule;
import dev.cudakernel.runtime.CudaStream;
import dev.cudakernel.runtime.Device;
import dev.cudakernel.runtime.DeviceSlice;
import dev.cudakernel.runtime.Doctor;
import dev.cudakernel.runtime.LaunchConfig;
import dev.cudakernel.runtime.Range;
import dev.cudakernel.runtime.RawKernelArguments;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What takes a whole process: starting up, being diagnosed, and losing the GPU. */
@Tag("processes")
class ProcessTest {
  private final Device device = Device.getDefault();

  @TempDir Path cache;

  @Test
  void theDoctorReportsWhatItFinds() {
    String report = new ChildJvm("-Dcudakernel.nvrtc=off").run(Doctor.class).successfulOutput();

    assertThat(report)
        .containsPattern("default +" + Pattern.quote(device.toString().split(" ")[0]))
        .containsPattern("NVRTC +none.*Install the CUDA toolkit");
    assertThat(report)
        .containsPattern(
            Device.all().size() > 1
                ? "(?s)driver +for CUDA 1\\d.*cuda:0 .*sm_\\d+.* MiB free"
                : "driver +no GPU.*nvidia-smi");
  }

  @Test
  void theDoctorFailsOnWhatIsBrokenAndGoesOn() {
    ChildJvm.Outcome outcome =
        new ChildJvm("-Dcudakernel.device=gpu", "-Dcudakernel.nvrtc=" + cache).run(Doctor.class);

    assertThat(outcome.status()).isOne();
    assertThat(outcome.output())
        .containsPattern("default +FAILS.*cuda:N, cpu or cpu-check")
        .containsPattern("NVRTC +FAILS.*Name the folder")
        .contains("NVTX");
  }

  @Test
  void eightJvmsStartAtOnceOnAnEmptyCacheAndMendATruncatedOne() throws IOException, NvrtcException {
    assumeTrue(
        !"off".equals(System.getProperty("cudakernel.nvrtc"))
            && Nvrtc.find(getClass().getClassLoader()).isPresent(),
        "needs NVRTC");
    Supplier<String> start =
        () ->
            new ChildJvm("-Dcudakernel.cache=" + cache, ChildJvm.DEFAULT_BINDING)
                .run(FromSource.class)
                .successfulOutput();
    Stream.generate(() -> CompletableFuture.supplyAsync(start, task -> new Thread(task).start()))
        .limit(8)
        .toList()
        .forEach(CompletableFuture::join);

    Map<Path, Long> whole = sizes();
    for (Path entry : whole.keySet()) {
      try (FileChannel file = FileChannel.open(entry, StandardOpenOption.WRITE)) {
        file.truncate(file.size() / 2);
      }
    }
    start.get();
    assertThat(sizes()).isEqualTo(whole);
    assertThat(whole.keySet()).noneMatch(entry -> entry.toString().contains("partial"));
    if (device.isGpu()) {
      assertThat(whole.keySet().toString()).contains("JCudaDriver", "kernels");
    }
  }

  private Map<Path, Long> sizes() throws IOException {
    try (Stream<Path> files = Files.walk(cache)) {
      return files
          .filter(Files::isRegularFile)
          .collect(Collectors.toMap(file -> file, file -> file.toFile().length()));
    }
  }

  /** Needs everything that the cache holds: NVRTC, and on a GPU JCuda and a compiled kernel. */
  static final class FromSource {
    public static void main(String[] arguments) throws NvrtcException {
      Nvrtc nvrtc = Nvrtc.find(FromSource.class.getClassLoader()).orElseThrow();
      assertThat(nvrtc.toPtx("k.cu", "__global__ void k() {}", 75, List.of())).contains(".entry");
      LoadingTest.assertRuns(LoadingTest.withoutPtx());
    }
  }

  @Test
  void afterAStickyErrorEveryCallNamesTheFirstCause() {
    assumeTrue(device.isGpu(), "needs a GPU");
    assertThat(new ChildJvm().run(Crash.class).successfulOutput()).doesNotContain("Exception");
  }

  /** Stores through a null pointer, which ends its own process's context and nothing else. */
  static final class Crash {
    public static void main(String[] arguments) {
      Device device = Device.getDefault();
      CudaStream stream = device.createStream();
      CudaStream idle = device.createStream();
      DeviceSlice<int[]> data = device.copyOf(new int[1]);
      CudaEvent event = device.createEvent();
      event.record(idle);
      CudaGraph graph = idle.capture(() -> OnDevice.set(idle, 1, data));
      CudaModule module =
          device.loadPtx(
              ".version 6.0\n"
                  + ".target sm_70\n"
                  + ".address_size 64\n"
                  + ".entry stray(.param .u64 p) { .reg .u64 %p; ld.param.u64 %p, [p];"
                  + " st.global.u32 [%p], 1; }");
      CompletableFuture<RuntimeException> status = new CompletableFuture<>();
      Gate gate = Gate.on(stream);
      module.kernel("stray").launch(LaunchConfig.of(1, 1).on(stream), RawKernelArguments.of(0L));
      stream.addCallback((same, failure) -> status.complete(failure));
      CompletableFuture<Void> done = stream.whenFinished();
      gate.open();

      assertThat(status.join())
          .hasMessageContainingAll("ILLEGAL_ADDRESS", "In flight: stray", "Restart");
      assertThatThrownBy(done::join).hasCauseInstanceOf(CudaException.class);
      List<Runnable> calls =
          List.of(
              stream::synchronize,
              idle::synchronize,
              idle::isFinished,
              data::toArray,
              event::synchronize,
              event::record,
              graph::launch,
              device::createStream,
              device::createEvent,
              device::freeMemory,
              () -> device.allocate(int[].class, 1),
              () -> OnDevice.set(idle, 1, data),
              () -> BasicsLauncher.set(Range.of(1), 1, new int[1]),
              stream::close,
              idle::close);
      for (Runnable call : calls) {
        assertThatThrownBy(call::run)
            .isInstanceOf(CudaException.class)
            .hasMessageContainingAll("lost since an earlier error", "ILLEGAL_ADDRESS", "stray");
      }
      data.close();
      graph.close();
      module.close();
      event.close();

      Gate.pause();
      assertThat(Device.cpu().copyOf(new int[] {4}).toArray()).containsExactly(4);
    }
  }
}
