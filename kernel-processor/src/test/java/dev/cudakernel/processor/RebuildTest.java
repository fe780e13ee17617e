package dev.cudakernel.processor;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An incremental build has the generated classes of the build before it on its class path. */
class RebuildTest {
  @Test
  void theTwinOfARecordIsGeneratedAgain(@TempDir Path folder) throws IOException {
    String source =
        """
        class K {
          @CudaRecord record Image(int width, float[] pixels) {}
          @CudaKernel static void fill(@Index int i, Image image) { image.pixels()[i] = 1; }
          static int widthOf(K_ImageSlices image) { return image.width(); }
        }
        """;
    Project project = new Project(folder).build(source);
    Path twin = project.classes().resolve("demo/K_ImageSlices.class");
    byte[] before = Files.readAllBytes(twin);

    project.build(source.replace("width", "columns"));

    assertThat(Files.readAllBytes(twin)).isNotEqualTo(before);
  }
}
