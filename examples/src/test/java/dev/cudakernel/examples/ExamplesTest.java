package dev.cudakernel.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Path;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExamplesTest {
  @Test
  void mandelbrotIsBlackInsideTheSetAndColouredOutside(@TempDir Path folder) throws IOException {
    Path file = folder.resolve("set.png");
    Mandelbrot.main(new String[] {file.toString()});

    BufferedImage image = ImageIO.read(file.toFile());
    assertThat(image.getRGB(image.getWidth() * 2 / 3, image.getHeight() / 2) & 0xFFFFFF).isZero();
    assertThat(image.getRGB(0, 0) & 0xFFFFFF).isNotZero();
  }

  @Test
  void blasPassesItsOwnCheck() {
    assertThatCode(() -> Blas.main(new String[0])).doesNotThrowAnyException();
  }

  @Test
  void profiledPassesItsOwnCheck() {
    assertThatCode(() -> Profiled.main(new String[0])).doesNotThrowAnyException();
  }
}
