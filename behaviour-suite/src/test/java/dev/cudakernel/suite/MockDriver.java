package dev.cudakernel.suite;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.sun.jna.NativeLibrary;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Builds mock-driver.cpp, which a child JVM takes for the NVIDIA driver. Its kernels do nothing,
 * unless it is given them.
 */
public final class MockDriver {
  /** The kinds of handle that it counts, in its own order. */
  enum Handle {
    CONTEXT,
    STREAM,
    EVENT,
    MODULE
  }

  static final Path HEADERS =
      Path.of(System.getenv().getOrDefault("CUDA_HOME", "/usr/local/cuda"), "include");

  private final Path folder;

  private MockDriver(Path folder) {
    this.folder = folder;
  }

  /** Skips the test where it cannot be built. */
  static MockDriver build(Path folder) throws IOException {
    assumeTrue(
        System.getProperty("os.name").equals("Linux") && Files.exists(HEADERS.resolve("cuda.h")),
        "needs Linux and cuda.h");
    Path source = folder.resolve("mock-driver.cpp");
    try (InputStream text = MockDriver.class.getResourceAsStream("mock-driver.cpp")) {
      Files.copy(text, source);
    }
    compile(
        source,
        "-shared",
        "-fPIC",
        "-pthread",
        "-Wl,-soname,libcuda.so.1",
        "-o",
        folder.resolve("libcuda.so.1").toString());
    return new MockDriver(folder);
  }

  /** Runs a program on a mock that has the kernels of a C++ file, and gives what it printed. */
  public static String runWithKernels(Path source, Class<?> main, String... arguments)
      throws IOException {
    Path library = source.resolveSibling("kernels.so");
    compile(
        source,
        "-w",
        "-shared",
        "-fPIC",
        "-fsanitize=undefined",
        "-fno-sanitize-recover=all",
        "-o",
        library.toString());
    return build(source.getParent())
        .jvm()
        .with("MOCK_DRIVER_KERNELS", library.toString())
        .run(main, arguments)
        .successfulOutput();
  }

  static void compile(Path source, String... options) {
    List<String> command =
        new ArrayList<>(List.of("g++", "-std=c++17", "-I" + HEADERS, source.toString()));
    command.addAll(List.of(options));
    Optional<ChildJvm.Outcome> build = ChildJvm.execute(command, Map.of());
    assumeTrue(
        build.isPresent() || System.getProperty("differential.require") != null, "needs g++");
    build.orElseThrow().successfulOutput();
  }

  ChildJvm jvm(String... options) {
    return new ChildJvm(
            Stream.concat(
                    Stream.of("-Dcudakernel.device=cuda", "-XX:TieredStopAtLevel=1"),
                    Stream.of(options))
                .toArray(String[]::new))
        .with("LD_LIBRARY_PATH", folder.toString());
  }

  // These are for the child.

  static int live(Handle kind) {
    return call("mockLive", kind.ordinal());
  }

  static int peak(Handle kind) {
    return call("mockPeak", kind.ordinal());
  }

  static void failNextLaunch(int code) {
    call("mockFailNextLaunch", code);
  }

  /** From now on, each launch that runs leaves so many parameters for {@link #parameter}. */
  static void watchParameters(int count) {
    call("mockWatchParameters", count);
  }

  static long parameter(int position) {
    return NativeLibrary.getInstance("libcuda.so.1")
        .getFunction("mockParameter")
        .invokeLong(new Object[] {position});
  }

  /** Describes the last tensor map that this thread encoded, from its innermost axis on. */
  static String tensorMap() {
    return NativeLibrary.getInstance("libcuda.so.1")
        .getFunction("mockTensorMap")
        .invokeString(new Object[0], false);
  }

  /** How many attributes the latest launch had. */
  static int launchAttributes() {
    return NativeLibrary.getInstance("libcuda.so.1")
        .getFunction("mockLaunchAttributes")
        .invokeInt(new Object[0]);
  }

  private static int call(String name, int argument) {
    return NativeLibrary.getInstance("libcuda.so.1")
        .getFunction(name)
        .invokeInt(new Object[] {argument});
  }
}
