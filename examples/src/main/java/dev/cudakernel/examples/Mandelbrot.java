package dev.cudakernel.examples;

import dev.cudakernel.CudaKernel;
import dev.cudakernel.Index;
import dev.cudakernel.runtime.Device;
import dev.cudakernel.runtime.Range;
import java.awt.Color;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.util.Arrays;
import java.util.Locale;
import java.util.stream.IntStream;

/** Renders the Mandelbrot set with a kernel, checks it against plain Java, and writes a PNG. */
public final class Mandelbrot {
  private static final int WIDTH = 1920;
  private static final int HEIGHT = 1440;
  private static final int LIMIT = 500;

  private Mandelbrot() {}

  /** Counts, for each pixel, the steps that its point takes to escape. */
  @CudaKernel
  static void render(@Index int x, @Index int y, int[][] steps) {
    double scale = 3.4 / WIDTH;
    steps[y][x] = escape(-0.7 + (x - WIDTH / 2.0) * scale, (y - HEIGHT / 2.0) * scale);
  }

  private static int escape(double real, double imaginary) {
    double a = 0;
    double b = 0;
    int step = 0;
    while (step < LIMIT && a * a + b * b <= 4) {
      double next = a * a - b * b + real;
      b = 2 * a * b + imaginary;
      a = next;
      step++;
    }
    return step;
  }

  /** Writes the picture to the file that the argument names, or else to mandelbrot.png. */
  public static void main(String[] args) throws IOException {
    Device device = Device.getDefault();
    int[][] steps = new int[HEIGHT][WIDTH];
    Range pixels = Range.of(WIDTH, HEIGHT);
    // The first call also loads the kernel, so it is the second that is timed.
    MandelbrotLauncher.render(pixels, new int[HEIGHT][WIDTH]);
    double kernelMillis = millis(() -> MandelbrotLauncher.render(pixels, steps));

    // A kernel is an ordinary method, and gives the same bits when it is called as one.
    int[][] expected = new int[HEIGHT][WIDTH];
    double javaMillis =
        millis(
            () ->
                IntStream.range(0, WIDTH * HEIGHT)
                    .forEach(i -> render(i % WIDTH, i / WIDTH, expected)));
    if (!Arrays.deepEquals(steps, expected)) {
      throw new AssertionError("The picture differs from plain Java's.");
    }

    System.out.println("Device   " + device);
    System.out.printf(
        Locale.ROOT,
        "Time     %.1f ms with copies; plain Java on one core takes %.1f ms%n",
        kernelMillis,
        javaMillis);
    System.out.println("Checked  all " + WIDTH + " x " + HEIGHT + " pixels equal plain Java's");
    Pictures.write(paint(steps), args.length > 0 ? args[0] : "mandelbrot.png");
    System.out.println("CUDA C   " + Mandelbrot.class.getResource("Mandelbrot.render.cu"));
  }

  private static double millis(Runnable work) {
    long start = System.nanoTime();
    work.run();
    return (System.nanoTime() - start) / 1e6;
  }

  private static BufferedImage paint(int[][] steps) {
    BufferedImage image = new BufferedImage(WIDTH, HEIGHT, BufferedImage.TYPE_INT_RGB);
    for (int y = 0; y < HEIGHT; y++) {
      for (int x = 0; x < WIDTH; x++) {
        image.setRGB(x, y, steps[y][x] == LIMIT ? 0 : colourOf(steps[y][x]));
      }
    }
    return image;
  }

  private static int colourOf(int steps) {
    float depth = (float) (Math.log(steps) / Math.log(LIMIT));
    return Color.HSBtoRGB(
        0.72f - 0.65f * depth * depth, 1 - 0.5f * depth, Math.min(1, 1.9f * depth * depth + 0.1f));
  }
}
