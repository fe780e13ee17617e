package dev.cudakernel.runtime.internal.cuda.module;

import static dev.cudakernel.runtime.internal.cuda.driver.Cuda.CUDA_ERROR_UNSUPPORTED_PTX_VERSION;
import static dev.cudakernel.runtime.internal.cuda.driver.Cuda.CUDA_SUCCESS;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.cudakernel.internal.Architecture;
import dev.cudakernel.internal.DescriptorFormat;
import dev.cudakernel.internal.FaultTable;
import dev.cudakernel.internal.KernelDescriptor;
import dev.cudakernel.nvrtc.Nvrtc;
import dev.cudakernel.nvrtc.NvrtcException;
import dev.cudakernel.runtime.internal.backend.KernelCode;
import dev.cudakernel.runtime.spi.CpuCall;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.function.ToIntFunction;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The driver is a function here, so the search runs without a GPU. */
class ImageSearchTest {
  private static final String SOURCE = "extern \"C\" __global__ void k() {}";

  private final List<String> offered = new ArrayList<>();
  private final Properties original = (Properties) System.getProperties().clone();
  @TempDir Path cache;

  @BeforeEach
  void useOwnCache() {
    System.setProperty("cudakernel.cache", cache.toString());
  }

  @AfterEach
  void restore() {
    System.setProperties(original);
  }

  private void load(int ptx, List<Integer> cubins, int architecture, String refused) {
    load(new KernelDescriptor.Build(List.of(), ptx, cubins), architecture, refused);
  }

  private void load(KernelDescriptor.Build build, int architecture, String refused) {
    KernelDescriptor descriptor =
        new KernelDescriptor(
            "K.k",
            0,
            List.of(),
            0,
            Set.of(),
            List.of(),
            List.of(),
            List.of(),
            new FaultTable(List.of()),
            List.of(),
            List.of(),
            build,
            null);
    Map<String, String> files =
        Map.of("K.k.kernel", DescriptorFormat.write(descriptor), "K.k.cu", SOURCE);
    KernelCode.Launcher launcher =
        new KernelCode.Launcher() {
          @Override
          public InputStream open(String name) {
            return new ByteArrayInputStream(files.getOrDefault(name, name).getBytes(UTF_8));
          }

          @Override
          public void run(CpuCall call) {}

          @Override
          public Object link() {
            return this;
          }

          @Override
          public MethodHandles.Lookup lookup() {
            return MethodHandles.lookup();
          }
        };
    ToIntFunction<byte[]> driver =
        image -> {
          String name = image[1] == 'E' ? "compiled" : new String(image, UTF_8).replace("\0", "");
          offered.add(name);
          return name.equals(refused) ? CUDA_ERROR_UNSUPPORTED_PTX_VERSION : CUDA_SUCCESS;
        };
    new ImageSearch(KernelCode.read(launcher, 1, "K.k"), architecture, 13000, driver).load();
  }

  @ParameterizedTest
  @CsvSource({"80,K.k.sm_80.cubin", "89,K.k.sm_86.cubin", "90,K.k.ptx", "75,K.k.ptx"})
  void aFittingCubinComesBeforeThePtx(int architecture, String expected) {
    load(75, List.of(80, 86), architecture, "");
    assertThat(offered).containsExactly(expected);
  }

  @ParameterizedTest
  @CsvSource({
    "75,'',K.k.ptx",
    "80,'',K.k.compute_80.ptx",
    "90,'',K.k.sm_90.cubin",
    "120,'',K.k.compute_80.ptx",
    "86,K.k.compute_80.ptx,K.k.compute_80.ptx K.k.ptx"
  })
  void theNewerPtxComesBetweenThemWhereItFits(int architecture, String refused, String expected) {
    load(
        new KernelDescriptor.Build(List.of(), 75, 80, List.of(90), Architecture.ANY),
        architecture,
        refused);
    assertThat(String.join(" ", offered)).isEqualTo(expected);
  }

  @Test
  void withNothingLeftTheErrorListsWhatWasTried() {
    System.setProperty("cudakernel.nvrtc", "off");
    assertThatThrownBy(() -> load(75, List.of(), 90, "K.k.ptx"))
        .hasMessageContainingAll("UNSUPPORTED_PTX_VERSION", "no NVRTC", "-Acudakernel.arch=sm_90");
  }

  @Test
  void theSourceIsCompiledOnceAndATruncatedEntryIsNotLoaded() throws IOException, NvrtcException {
    assumeTrue(
        !"off".equals(System.getProperty("cudakernel.nvrtc"))
            && Nvrtc.find(getClass().getClassLoader()).isPresent());
    load(75, List.of(), 90, "K.k.ptx");
    System.setProperty("cudakernel.nvrtc", "off");
    load(0, List.of(), 90, "");
    assertThat(offered).containsExactly("K.k.ptx", "compiled", "compiled");

    Path entry = cache.resolve("kernels").toFile().listFiles()[0].toPath();
    Files.write(entry, Arrays.copyOf(Files.readAllBytes(entry), 100));
    assertThatThrownBy(() -> load(0, List.of(), 90, "")).hasMessageContaining("no NVRTC");
    assertThat(offered).hasSize(3);
  }
}
