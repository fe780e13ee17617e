package dev.cudakernel.examples;

import dev.cudakernel.CudaKernel;
import dev.cudakernel.Index;
import dev.cudakernel.runtime.Device;
import dev.cudakernel.runtime.DeviceSlice;
import dev.cudakernel.runtime.Range;
import dev.cudakernel.runtime.Slice;
import java.awt.image.BufferedImage;
import java.io.File;
import java.io.IOException;
import java.util.Arrays;
import java.util.stream.IntStream;

/** An image filter: a Gaussian blur, with its weights in a table. */
public final class Blur {
  private static final int[] WEIGHTS = {1, 8, 28, 56, 70, 56, 28, 8, 1};
  private static final int RADIUS = 4;

  private Blur() {}

  /** Blurs along one direction. Pixels past the edge count as the nearest one. */
  @CudaKernel
  static void pass(@Index int x, @Index int y, int[][] in, int[][] out, boolean across) {
    int[] channels = new int[4];
    for (int step = -RADIUS; step <= RADIUS; step++) {
      int column = across ? Math.max(0, Math.min(in[y].length - 1, x + step)) : x;
      int row = across ? y : Math.max(0, Math.min(in.length - 1, y + step));
      int pixel = in[row][column];
      for (int c = 0; c < 4; c++) {
        channels[c] += WEIGHTS[step + RADIUS] * ((pixel >>> (8 * c)) & 0xFF);
      }
    }
    int blurred = 0;
    for (int c = 0; c < 4; c++) {
      blurred |= ((channels[c] + 128) / 256) << (8 * c);
    }
    out[y][x] = blurred;
  }

  /** Takes a PNG or JPEG file, and where to write the result. Without one, it blurs a pattern. */
  public static void main(String[] args) throws IOException {
    File source = new File(args.length > 0 ? args[0] : "pattern");
    BufferedImage image = args.length > 0 ? Pictures.read(source) : pattern();
    int width = image.getWidth();
    int height = image.getHeight();
    // The picture has its pixels in one array, which a slice can see as rows.
    Slice<int[][]> pixels =
        Slice.onHost(Pictures.pixels(image)).reshape(int[][].class, height, width);

    // A kernel is an ordinary method, so plain Java can say what it must give.
    int[][] expected = pixels.toArray();
    int[][] between = new int[height][width];
    IntStream.range(0, width * height)
        .parallel()
        .forEach(i -> pass(i % width, i / width, expected, between, true));
    IntStream.range(0, width * height)
        .parallel()
        .forEach(i -> pass(i % width, i / width, between, expected, false));

    try (DeviceSlice<int[][]> scratch =
        Device.getDefault().allocate(int[][].class, height, width)) {
      BlurLauncher.pass(Range.of(width, height), pixels, scratch, true);
      BlurLauncher.pass(Range.of(width, height), scratch, pixels, false);
    }
    if (!Arrays.deepEquals(pixels.toArray(), expected)) {
      throw new AssertionError("The blur differs from plain Java's.");
    }
    Pictures.write(
        image,
        args.length > 1 ? args[1] : source.getName().replaceFirst("\\.\\w+$", "") + "-blurred.png");
  }

  private static BufferedImage pattern() {
    BufferedImage image = Pictures.square(256);
    Arrays.setAll(
        Pictures.pixels(image), i -> ((i / 32 + i / (32 * 256)) % 2 == 0) ? 0x76B900 : 0x102040);
    return image;
  }
}
