package dev.cudakernel.suite.differential;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import dev.cudakernel.internal.DescriptorFormat;
import dev.cudakernel.internal.KernelDescriptor;
import dev.cudakernel.runtime.Device;
import dev.cudakernel.suite.MockDriver;
import dev.cudakernel.suite.ReducingKernelTest;
import java.io.IOException;
import java.io.PrintWriter;
import java.net.URISyntaxException;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;

/** Where there is no GPU, runs the CUDA C of {@link ReducingKernelTest} on the mock driver. */
class ReducingOnMockTest {
  @Test
  void theCudaCPassesTheSameTests(@TempDir Path folder) throws IOException, URISyntaxException {
    assumeFalse(Device.getDefault().isGpu(), "the GPU itself runs them");
    URL kernels = ReducingKernelTest.class.getResource("Reducing.class");
    assumeTrue(kernels.getProtocol().equals("file"), "needs the classes in a folder");
    StringBuilder source =
        new StringBuilder(
            WholeLaunches.resource("shim.h") + WholeLaunches.resource("mock-blocks.h"));
    try (DirectoryStream<Path> files =
        Files.newDirectoryStream(Path.of(kernels.toURI()).getParent(), "Reducing.*.kernel")) {
      for (Path file : files) {
        source.append(exported(file));
      }
    }
    String output =
        MockDriver.runWithKernels(
            Files.writeString(folder.resolve("kernels.cpp"), source), Child.class);
    assertThat(output).containsPattern("[1-9]\\d* passed, and 0 failed");
  }

  private static String exported(Path descriptor) throws IOException {
    KernelDescriptor kernel = DescriptorFormat.read(Files.readString(descriptor));
    assumeTrue(kernel.build().ptx() != 0, "the build had no NVRTC");
    String stem = descriptor.getFileName().toString().replaceFirst("\\.kernel$", "");
    String name = stem.replace('.', '_');
    StringBuilder text =
        new StringBuilder(
            HostBuild.inNamespace(name, Files.readString(descriptor.resolveSibling(stem + ".cu"))));
    kernel
        .entries()
        .forEach(entry -> text.append("EXPORT(of_" + name + ", " + entry.symbol() + ")\n"));
    return text + "EXPORT(of_" + name + ", " + kernel.reduction().total() + ")\n";
  }

  static final class Child {
    private Child() {}

    public static void main(String[] arguments) {
      SummaryGeneratingListener listener = new SummaryGeneratingListener();
      LauncherFactory.create()
          .execute(
              LauncherDiscoveryRequestBuilder.request()
                  .selectors(selectClass(ReducingKernelTest.class))
                  .build(),
              listener);
      PrintWriter out = new PrintWriter(System.out, true, StandardCharsets.UTF_8);
      listener.getSummary().printFailuresTo(out, 8);
      out.println(
          listener.getSummary().getTestsSucceededCount()
              + " passed, and "
              + listener.getSummary().getTotalFailureCount()
              + " failed");
    }
  }
}
