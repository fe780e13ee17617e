package dev.cudakernel.suite.differential;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.cudakernel.internal.DescriptorFormat;
import dev.cudakernel.internal.KernelDescriptor;
import dev.cudakernel.nvrtc.Nvrtc;
import dev.cudakernel.nvrtc.NvrtcException;
import dev.cudakernel.runtime.Device;
import dev.cudakernel.suite.MockDriver;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * Programs that are launched through their launchers. Without a GPU, the mock driver runs their
 * CUDA C, so the runtime still picks the entries, passes the arguments and copies.
 */
final class WholeLaunches implements AutoCloseable {
  private final Batch batch;

  WholeLaunches(List<Program> programs, Path folder) throws IOException, NvrtcException {
    assumeTrue(Nvrtc.find(getClass().getClassLoader()).isPresent(), "this host has no NVRTC");
    this.batch = new Batch(programs, folder, "-Acudakernel.nvrtc=require");
  }

  KernelDescriptor descriptorOf(Program program) throws IOException {
    return DescriptorFormat.read(read(program, "kernel"));
  }

  /** A kernel with a constant parameter has the value in its files' names. */
  private String read(Program program, String extension) throws IOException {
    try (DirectoryStream<Path> files =
        Files.newDirectoryStream(batch.folder, program.name() + ".run*." + extension)) {
      return Files.readString(files.iterator().next());
    }
  }

  /** Runs a main class that makes the launches. */
  void run(Class<?> main, List<String> arguments) throws IOException, ReflectiveOperationException {
    String[] all = arguments.toArray(String[]::new);
    if (Device.getDefault().isGpu()) {
      main.getMethod("main", String[].class).invoke(null, (Object) all);
      return;
    }
    StringBuilder source = new StringBuilder(resource("shim.h") + resource("mock-launch.h"));
    for (Program program : batch.programs) {
      source.append(HostBuild.inNamespace(program, read(program, "cu")));
      for (KernelDescriptor.Entry entry : descriptorOf(program).entries()) {
        source.append("EXPORT(of_" + program.name() + ", " + entry.symbol() + ")\n");
      }
    }
    System.out.print(
        MockDriver.runWithKernels(
            Files.writeString(batch.folder.resolve("kernels.cpp"), source), main, all));
  }

  static String resource(String name) throws IOException {
    try (InputStream in = WholeLaunches.class.getResourceAsStream(name)) {
      return new String(in.readAllBytes(), UTF_8);
    }
  }

  @Override
  public void close() throws IOException {
    batch.close();
  }
}
