package dev.cudakernel.projects;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** The jars that this build has packaged. */
final class Artifacts {
  static final List<String> LIBRARIES =
      List.of(
          "kernel-annotations",
          "kernel-nvrtc",
          "kernel-runtime",
          "kernel-processor",
          "kernel-algorithms",
          "kernel-testing");

  private static final String VERSION = System.getProperty("projects.version");

  private Artifacts() {}

  static Path jar(String library, String suffix) {
    Path jar =
        Workspace.ROOT.resolve(library + "/target/" + library + "-" + VERSION + suffix + ".jar");
    assertThat(jar).as("these tests need 'mvn verify', which packages the jars").exists();
    return jar;
  }

  /**
   * Makes a local Maven repository that holds them. All else in it is a link into the user's, which
   * so serves as a cache and gets nothing installed.
   */
  static Path repositoryIn(Path folder) throws IOException {
    Path own = Path.of(System.getProperty("projects.repository"));
    Path repository = folder.resolve("repository");
    linkAllBut("dev", own, repository);
    linkAllBut("cudakernel", own.resolve("dev"), repository.resolve("dev"));
    install(repository, "cudakernel-parent", Workspace.ROOT.resolve("pom.xml"), ".pom");
    for (String library : LIBRARIES) {
      install(repository, library, Workspace.ROOT.resolve(library + "/pom.xml"), ".pom");
      install(repository, library, jar(library, ""), ".jar");
    }
    return repository;
  }

  private static void linkAllBut(String name, Path from, Path to) throws IOException {
    Files.createDirectories(to);
    for (String entry : Objects.requireNonNullElse(from.toFile().list(), new String[0])) {
      if (!entry.equals(name)) {
        Files.createSymbolicLink(to.resolve(entry), from.resolve(entry));
      }
    }
  }

  private static void install(Path repository, String artifact, Path file, String ending)
      throws IOException {
    Path folder =
        Files.createDirectories(repository.resolve("dev/cudakernel/" + artifact + "/" + VERSION));
    Files.copy(file, folder.resolve(artifact + "-" + VERSION + ending));
  }

  /** The entries of the tests' class path whose file names start with any of these. */
  static String path(String... prefixes) {
    return Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
        .filter(
            entry ->
                Stream.of(prefixes).anyMatch(Path.of(entry).getFileName().toString()::startsWith))
        .collect(joining(File.pathSeparator));
  }
}
