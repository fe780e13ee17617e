package dev.cudakernel.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.awt.image.BufferedImage;
import java.awt.image.DataBuffer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import javax.imageio.ImageIO;
import javax.imageio.ImageTypeSpecifier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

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
  void everyExamplePassesItsOwnCheck() {
    assertThatCode(() -> Examples.run("all")).doesNotThrowAnyException();
  }

  @Test
  void anUnknownNameGetsTheList() {
    assertThatIOException()
        .isThrownBy(() -> Examples.run("Saxpi"))
        .withMessageContainingAll("Saxpi", "Blas", "Galaxy");
  }

  @ParameterizedTest
  @CsvSource({
    "png, 1",
    "png, 2",
    "png, 10",
    "png, 11",
    "png, 12",
    "png, 13",
    "jpeg, 1",
    "jpeg, 10"
  })
  void blurKeepsFlatAreasAndSoftensEdges(String format, int imageType, @TempDir Path folder)
      throws IOException {
    BufferedImage halves = new BufferedImage(64, 3, imageType);
    halves.createGraphics().clearRect(0, 0, 64, 3);
    halves.createGraphics().fillRect(32, 0, 32, 3);
    Path source = folder.resolve("my photo." + format);
    ImageIO.write(halves, format, source.toFile());

    BufferedImage blurred = blur(source);

    assertThat(blurred.getRGB(0, 1)).isEqualTo(0xFF000000);
    assertThat(blurred.getRGB(63, 1)).isEqualTo(0xFFFFFFFF);
    assertThat(blurred.getRGB(32, 1) & 0xFF).isBetween(160, 164);
  }

  @Test
  void aPhotoIsTurnedUpright(@TempDir Path folder) throws IOException {
    ByteArrayOutputStream jpeg = new ByteArrayOutputStream();
    ImageIO.write(new BufferedImage(40, 10, BufferedImage.TYPE_INT_RGB), "jpeg", jpeg);
    byte[] plain = jpeg.toByteArray();
    int afterJfif = 20;
    jpeg.reset();
    jpeg.write(plain, 0, afterJfif);
    // An EXIF segment with orientation 6: a quarter turn.
    jpeg.write(
        HexFormat.of()
            .parseHex(
                "ffe10022457869660000"
                    + "4d4d002a00000008"
                    + "0001011200030000000100060000"
                    + "00000000"));
    jpeg.write(plain, afterJfif, plain.length - afterJfif);

    assertThat(blur(Files.write(folder.resolve("phone.JPG"), jpeg.toByteArray())).getHeight())
        .isEqualTo(40);
  }

  @Test
  void greyWithAlphaKeepsItsBrightness(@TempDir Path folder) throws IOException {
    BufferedImage grey =
        ImageTypeSpecifier.createGrayscale(8, DataBuffer.TYPE_BYTE, false, false)
            .createBufferedImage(1, 1);
    grey.getRaster().setPixel(0, 0, new int[] {100, 128});
    ImageIO.write(grey, "png", folder.resolve("grey.png").toFile());

    assertThat(blur(folder.resolve("grey.png")).getRGB(0, 0)).isEqualTo(0x80646464);
  }

  @Test
  void aJpegThatIsCutShortIsRefused(@TempDir Path folder) throws IOException {
    BufferedImage noise = Pictures.square(128);
    Arrays.setAll(Pictures.pixels(noise), i -> i * 0x9E3779B9);
    ByteArrayOutputStream jpeg = new ByteArrayOutputStream();
    ImageIO.write(noise, "jpeg", jpeg);
    Path half =
        Files.write(folder.resolve("half.jpg"), Arrays.copyOf(jpeg.toByteArray(), jpeg.size() / 2));

    assertThatIOException().isThrownBy(() -> blur(half)).withMessageContaining("cut short");
  }

  @Test
  void whatIsNoPictureIsRefusedByName(@TempDir Path folder) throws IOException {
    Path text = Files.writeString(folder.resolve("notes.png"), "no picture");

    assertThatIOException()
        .isThrownBy(() -> blur(text))
        .withMessageContainingAll("notes.png", "PNG or a JPEG");
    assertThatIOException()
        .isThrownBy(() -> blur(folder.resolve("lost.png")))
        .withMessageContainingAll("no file", "lost.png");
  }

  private static BufferedImage blur(Path source) throws IOException {
    Path result = source.resolveSibling("result.png");
    Examples.run("blur", source.toString(), result.toString());
    return ImageIO.read(result.toFile());
  }
}
