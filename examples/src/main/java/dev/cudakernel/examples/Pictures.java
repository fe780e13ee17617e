package dev.cudakernel.examples;

import java.awt.color.ColorSpace;
import java.awt.image.BufferedImage;
import java.awt.image.DataBufferInt;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import javax.imageio.ImageIO;
import javax.imageio.ImageReader;
import javax.imageio.stream.FileImageInputStream;
import javax.imageio.stream.ImageInputStream;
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
      BufferedImage raw = decode(file);
      int space = raw.getColorModel().getColorSpace().getType();
      if (space == ColorSpace.TYPE_CMYK) {
        throw new IOException("its colours are CMYK, not RGB");
      }
      return space == ColorSpace.TYPE_GRAY && raw.getColorModel().hasAlpha()
          ? fromGreyAndAlpha(raw)
          : Thumbnails.of(file)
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

  /** The JPEG reader only warns of a file that ends early, and makes up the rest. */
  private static BufferedImage decode(File file) throws IOException {
    try (ImageInputStream in = new FileImageInputStream(file)) {
      Iterator<ImageReader> readers = ImageIO.getImageReaders(in);
      if (!readers.hasNext()) {
        throw new IOException("its format is unknown");
      }
      ImageReader reader = readers.next();
      List<String> warnings = new ArrayList<>();
      reader.addIIOReadWarningListener((source, warning) -> warnings.add(warning));
      reader.setInput(in);
      BufferedImage image = reader.read(0);
      if (warnings.stream()
          .anyMatch(warning -> warning.matches("(?is).*(truncated|premature).*"))) {
        throw new IOException("it is cut short");
      }
      return image;
    }
  }

  /** Java 2D would take these samples for linear light, and brighten them. */
  private static BufferedImage fromGreyAndAlpha(BufferedImage raw) {
    BufferedImage image =
        new BufferedImage(raw.getWidth(), raw.getHeight(), BufferedImage.TYPE_INT_ARGB_PRE);
    int shift = raw.getSampleModel().getSampleSize(0) - 8;
    for (int y = 0; y < raw.getHeight(); y++) {
      for (int x = 0; x < raw.getWidth(); x++) {
        int[] samples = raw.getRaster().getPixel(x, y, new int[2]);
        image.setRGB(x, y, (samples[1] >> shift) << 24 | (samples[0] >> shift) * 0x010101);
      }
    }
    return image;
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
