package dev.cudakernel.projects;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Uses what the last release built with the current jars. The sources under {@code release} in the
 * resources stand for users' code, so a change that needs them edited is a break.
 */
@EnabledIfSystemProperty(named = Release.PROPERTY, matches = ".*", disabledReason = Release.ABSENT)
class ReleaseTest {
  private static final Path SOURCES =
      Workspace.ROOT.resolve("project-tests/src/test/resources/release");
  private static final String LIBRARIES = path("curves.jar", "blocks.jar");
  private static final String RUNTIME =
      Artifacts.path(
          "kernel-annotations",
          "kernel-runtime",
          "kernel-algorithms",
          "kernel-nvrtc",
          "jna",
          "jcuda");
  private static final String PROCESSOR =
      Artifacts.path(
          "kernel-annotations",
          "kernel-processor",
          "kernel-nvrtc",
          "jna",
          "javapoet",
          "guessencoding",
          "cuda-redist");

  /** The main classes, each with the lines that it must print. */
  enum Program {
    LIBRARY("UsesCurves", "cubic [1, 10, 49, 142]", "twice [0, 9, 18, 27]", "turned [-4, 3]"),
    BLOCK_FOLD("UsesBlockFold", "totals [2016, 6112]", "scanned [0, 2016, 64, 6112]"),
    LIBRARY_OVER_BLOCK_FOLD("UsesBlocks", "centred [-31.5, 31.5, -31.5, 31.5]", "ranks [0, 21]"),
    FOLD_PASS("UsesFoldPass", "span Span[least=-7.0, most=4992.0]", "counts [1, 5050, 12502500]"),
    PRODUCT(
        "UsesProduct",
        "floats [0.0, 65.0, 39.0, 155.0]",
        "portable [0.0, 65.0, 39.0, 155.0]",
        "hopper [0.0, 65.0, 39.0, 155.0]"),
    FAULT(
        "Faults",
        "java.lang.ArrayIndexOutOfBoundsException: Index 4 out of bounds for length 4",
        "at [Curves.java:32, Faults.java:13]",
        "afterwards [1, 3, 5]");

    private final String mainClass;
    private final List<String> lines;

    Program(String name, String... lines) {
      this.mainClass = "programs." + name;
      this.lines = List.of(lines);
    }
  }

  private static Workspace project;

  @BeforeAll
  static void buildWithTheRelease(@TempDir Path folder) throws IOException {
    project = Workspace.in(folder, Workspace.jdks().get(0));
    String release = String.join(File.pathSeparator, Release.classPath());
    for (String library : List.of("curves", "blocks")) {
      javac(library, library, release, release, "off");
      project.tool("jar", "--create", "--file", library + ".jar", "-C", library, ".").success();
    }
    javac("programs", "released", path(LIBRARIES, release), release, "off");
  }

  @ParameterizedTest
  @EnumSource
  void aProgramThatTheReleaseBuiltRunsUnchanged(Program program) throws IOException {
    assertRuns("released", program);
  }

  @Test
  void theProgramsCompileAgainstTheLibrariesThatTheReleaseBuilt() throws IOException {
    // The CPU device runs bytecode, so only NVRTC shows that the libraries still give valid CUDA C.
    javac("programs", "current", path(LIBRARIES, RUNTIME), PROCESSOR, "require");

    for (Program program : Program.values()) {
      assertRuns("current", program);
    }
  }

  @Test
  void aKernelThatTheReleaseBuiltIsStaleOnceItsHelperChanges() throws IOException {
    project.write("edited/Curves.java", Files.readString(SOURCES.resolve("curves/Curves.java")));
    project.replace("edited/Curves.java", "return sum;", "return sum + 1;");
    project
        .tool("javac", "-proc:none", "-cp", RUNTIME, "-d", "edited", "edited/Curves.java")
        .success();

    assertThat(java(path("edited", "released"), Program.LIBRARY).failure())
        .contains("is stale: curves/Curves.class has changed");
  }

  @Test
  void aModuleThatTheReleaseBuiltRunsUnchanged() throws IOException {
    String release = String.join(File.pathSeparator, Release.classPath());
    project
        .tool(
            "javac",
            List.of("-Acudakernel.nvrtc=off", "-d", "module"),
            List.of("-processorpath", release, "-p", withoutNatives(release)),
            List.of(
                SOURCES.resolve("module/module-info.java"),
                SOURCES.resolve("programs/UsesFoldPass.java")))
        .success();

    assertThat(
            project
                .tool(
                    "java",
                    List.of(
                        "-Dcudakernel.device=cpu", "-p", path("module", withoutNatives(RUNTIME))),
                    List.of("-m", "programs/" + Program.FOLD_PASS.mainClass))
                .success()
                .lines())
        .containsSequence(Program.FOLD_PASS.lines);
  }

  private static String withoutNatives(String path) {
    return path(
        Stream.of(path.split(File.pathSeparator, -1))
            .filter(jar -> !jar.contains("jcuda-natives"))
            .toArray(String[]::new));
  }

  private static void assertRuns(String classes, Program program) throws IOException {
    assertThat(java(classes, program).success().lines())
        .as(program.mainClass)
        .containsSequence(program.lines)
        .noneMatch(line -> line.contains("takes a JVM thread"));
  }

  private static void javac(
      String sources, String output, String classPath, String processorPath, String nvrtc)
      throws IOException {
    try (Stream<Path> files = Files.list(SOURCES.resolve(sources))) {
      project
          .tool(
              "javac",
              "-J--enable-native-access=ALL-UNNAMED",
              "-Acudakernel.nvrtc=" + nvrtc,
              List.of("-d", output, "-cp", classPath, "-processorpath", processorPath),
              files.sorted().toList())
          .success();
    }
  }

  private static Workspace.Outcome java(String classes, Program program) throws IOException {
    return project.tool(
        "java",
        "-ea",
        "-Dcudakernel.device=cpu",
        "-cp",
        path(classes, LIBRARIES, RUNTIME),
        program.mainClass);
  }

  private static String path(String... entries) {
    return String.join(File.pathSeparator, entries);
  }
}
