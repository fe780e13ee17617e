package dev.cudakernel.examples;

import java.awt.image.BufferedImage;
import java.awt.image.DataBufferInt;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import javax.imageio.ImageIO;
import net.coobird.thumbnailator.Thumbnails;

/** Reads and writes the examples' pictures. */
final class Pictures {
  private Pictures() {}

  /** Upright, whatever its EXIF orientation, and as colours multiplied by their alpha. */
  static BufferedImage read(File file) throws IOException {
    if (!file.isFile()) {
      throw new IOException(
          "There is no file " + file.getAbsolutePath() + ". Name a PNG or a JPEG.");
    }
    try {
      return Thumbnails.of(file)
          .scale(1)
          .imageType(BufferedImage.TYPE_INT_ARGB_PRE)
          .asBufferedImage();
    } catch (IOException | IllegalArgumentException e) {
      throw new IOException(
          file
              + " cannot be read as a picture ("
              + e.getMessage()
              + "). Save it again as a PNG or a JPEG.",
          e);
    }
  }

  /** The picture's own pixels, row by row. */
  static int[] pixels(BufferedImage image) {
    return ((DataBufferInt) image.getRaster().getDataBuffer()).getData();
  }

  /** A square picture of opaque colours. */
  static BufferedImage square(int side) {
    return new BufferedImage(side, side, BufferedImage.TYPE_INT_RGB);
  }

  static void write(BufferedImage image, String name) throws IOException {
    File file = new File(name).getAbsoluteFile();
    try (OutputStream out = new FileOutputStream(file)) {
      ImageIO.write(image, "png", out);
    }
    System.out.println("Picture  " + file);
  }
}
