package dev.cudakernel.projects;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Compiles and runs a named module with the JDK's tools. The example project covers Surefire. */
class ModulesTest {
  private static final Path SOURCES = Path.of("src/test/resources/modules").toAbsolutePath();
  private static final String LIBRARIES =
      Artifacts.path(
          "kernel-annotations", "kernel-nvrtc", "kernel-runtime", "kernel-algorithms", "jna-5");
  private static final String TESTING = Artifacts.path("kernel-testing", "asm-9", "asm-tree");
  private static final String PROCESSOR =
      Artifacts.path(
          "kernel-annotations",
          "kernel-nvrtc",
          "kernel-processor",
          "jna-5",
          "javapoet",
          "guessencoding");

  @TempDir static Path folder;
  private static Workspace project;

  @BeforeAll
  static void compile() throws IOException {
    project = Workspace.in(folder, Workspace.jdks().get(0));
    project
        .tool(
            "javac",
            "-J--enable-native-access=ALL-UNNAMED",
            List.of("-Xlint:all", "-Werror", "-Acudakernel.nvrtc=off"),
            List.of("-d", "out", "-p", LIBRARIES, "--processor-module-path", PROCESSOR),
            List.of(SOURCES.resolve("module-info.java"), SOURCES.resolve("Tour.java")))
        .success();
  }

  private static String path(String... entries) {
    return String.join(File.pathSeparator, entries);
  }

  private static String tour(Object... options) throws IOException {
    return project
        .runWith(
            Map.of("LD_LIBRARY_PATH", project.folder().toString()),
            project.jdk().resolve("bin/java"),
            Workspace.QUICK_START,
            List.of(options),
            List.of("-m", "com.example/com.example.Tour"))
        .success();
  }

  @Test
  void theAlgorithmsRunOnTheCheckingDeviceWithoutJUnitAndInternalIsClosed() throws IOException {
    String output =
        tour(
            "-Dcudakernel.device=cpu-check",
            List.of("-p", path("out", LIBRARIES, TESTING)),
            List.of("--add-modules", "dev.cudakernel.testing"));

    assertThat(output)
        .contains("summed Sample[value=Half[bits=16896], total=496]", "sorted [1, 2, 3]")
        .contains("Data race on out[0]", "internal is closed", "reads module com.sun.jna")
        .doesNotContain("takes a JVM thread");
  }

  @Test
  void aKernelThatWaitsIsResumableInAModuleThatOpensNothing() throws IOException {
    project
        .write("closed/module-info.java", "module closed { requires dev.cudakernel.algorithms; }")
        .write(
            "closed/Sum.java",
            """
            package sum;
            import dev.cudakernel.*;
            public class Sum {
              private static int twice(int n) { return 2 * n; }
              @CudaKernel static void sum(int[] out) {
                int[] scratch = Shared.ints(2);
                int total = dev.cudakernel.algorithms.BlockFold.reduceInt(twice(1), scratch, (p, q) -> p + q);
                if (Gpu.threadIdx.x() == 0) out[0] = total + Warp.SIZE;
              }
              public static void main(String[] args) {
                int[] out = new int[1];
                SumLauncher.sum(dev.cudakernel.runtime.LaunchConfig.of(1, 64), out);
                System.out.println("total " + out[0]);
              }
            }
            """)
        .tool(
            "javac",
            List.of(
                "-Acudakernel.nvrtc=off",
                "-d",
                "closed",
                "-p",
                LIBRARIES,
                "--processor-module-path",
                PROCESSOR),
            List.of("closed/module-info.java", "closed/Sum.java"))
        .success();

    assertThat(
            project
                .tool(
                    "java",
                    "-Dcudakernel.device=cpu",
                    "-p",
                    path("closed", LIBRARIES),
                    "-m",
                    "closed/sum.Sum")
                .success())
        .contains("total 160")
        .doesNotContain("takes a JVM thread");
  }

  /** That is where Gradle puts it. The kernels of the mock driver do nothing. */
  @Test
  void theDriverIsCalledThroughJCudaOnTheClassPath() throws IOException {
    Path headers = Path.of(System.getenv().getOrDefault("CUDA_HOME", "/usr/local/cuda"), "include");
    assumeTrue(
        System.getProperty("os.name").equals("Linux") && Files.exists(headers.resolve("cuda.h")),
        "needs Linux and cuda.h");
    project
        .run(
            List.of("g++", "-std=c++17", "-shared", "-fPIC", "-pthread", "-I" + headers),
            List.of("-Wl,-soname,libcuda.so.1", "-o", "libcuda.so.1"),
            Workspace.ROOT.resolve(
                "behaviour-suite/src/test/resources/dev/cudakernel/suite/mock-driver.cpp"))
        .success();

    assertThat(
            tour(
                List.of("-Dcudakernel.device=cuda", "-Dcudakernel.binding=jcuda"),
                List.of("-p", path("out", LIBRARIES)),
                List.of("-cp", Artifacts.path("jcuda", "cuda-redist"))))
        .contains("on cuda:0", "called back");
  }

  @Test
  void javacRefusesAnInternalPackage() throws IOException {
    project
        .write("intruder/module-info.java", "module intruder { requires dev.cudakernel.runtime; }")
        .write(
            "intruder/In.java",
            "package in; class In { dev.cudakernel.runtime.internal.api.Devices devices; }");

    assertThat(
            project
                .tool(
                    "javac",
                    List.of("-d", "intruder", "-p", LIBRARIES),
                    List.of("intruder/module-info.java", "intruder/In.java"))
                .failure())
        .contains("package dev.cudakernel.runtime.internal.api is not visible");
  }
}
