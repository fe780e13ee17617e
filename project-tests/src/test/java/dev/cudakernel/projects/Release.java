package dev.cudakernel.projects;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The jars of the last release, in the folder that {@code .ci/build-release} prints. */
final class Release {
  static final String PROPERTY = "projects.release";
  static final String ABSENT = "They need -D" + PROPERTY + "=\"$(.ci/build-release)\".";

  private Release() {}

  static Path jar(String library) {
    return folder().resolve(library + ".jar");
  }

  /** Its libraries, and the versions of their dependencies that it was released with. */
  static List<String> classPath() throws IOException {
    try (Stream<Path> jars = Files.list(folder())) {
      return jars.map(Path::toString).sorted().toList();
    }
  }

  private static Path folder() {
    Path folder = Workspace.ROOT.resolve(System.getProperty(PROPERTY));
    assertThat(folder.resolve("kernel-runtime.jar"))
        .as("%s must name the folder that .ci/build-release prints", PROPERTY)
        .exists();
    return folder;
  }
}
