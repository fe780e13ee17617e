package dev.cudakernel.examples;

import dev.cudakernel.CudaKernel;
import dev.cudakernel.Index;
import dev.cudakernel.runtime.CudaGraph;
import dev.cudakernel.runtime.CudaStream;
import dev.cudakernel.runtime.Device;
import dev.cudakernel.runtime.DeviceSlice;
import dev.cudakernel.runtime.Range;
import java.awt.Color;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.Random;
import java.util.stream.IntStream;

/** A graph: many small launches are captured once, and then replayed with one call. */
public final class Heat {
  private static final int SIDE = 256;
  private static final int STEPS_IN_GRAPH = 20;
  private static final int REPLAYS = 30;

  private Heat() {}

  /** Lets heat flow for one step, on a plate whose opposite edges are joined. */
  @CudaKernel
  static void spread(@Index int x, @Index int y, float[][] now, float[][] next) {
    next[y][x] =
        0.2f
            * (at(now, x, y)
                + at(now, x - 1, y)
                + at(now, x + 1, y)
                + at(now, x, y - 1)
                + at(now, x, y + 1));
  }

  private static float at(float[][] plate, int x, int y) {
    return plate[y & (SIDE - 1)][x & (SIDE - 1)];
  }

  /** Writes the picture to the file that the argument names, or else to heat.png. */
  public static void main(String[] args) throws IOException {
    float[] plate = new float[SIDE * SIDE];
    new Random(1).ints(0, plate.length).distinct().limit(25).forEach(spot -> plate[spot] = 1000);

    Device device = Device.getDefault();
    try (CudaStream stream = device.createStream();
        DeviceSlice<float[][]> even = device.allocate(float[][].class, SIDE, SIDE);
        DeviceSlice<float[][]> odd = device.allocate(float[][].class, SIDE, SIDE)) {
      even.flatten(float[].class).copyFrom(plate);
      Range range = Range.of(SIDE, SIDE).on(stream);
      Runnable steps =
          () -> {
            for (int step = 0; step < STEPS_IN_GRAPH; step += 2) {
              HeatLauncher.spread(range, even, odd);
              HeatLauncher.spread(range, odd, even);
            }
          };
      try (CudaGraph graph = stream.capture(steps)) {
        for (int replay = 0; replay < REPLAYS; replay++) {
          graph.launch(stream);
        }
      }
      even.flatten(float[].class).copyTo(plate);
    }

    DoubleSummaryStatistics heat =
        IntStream.range(0, plate.length).mapToDouble(i -> plate[i]).summaryStatistics();
    if (Math.abs(heat.getSum() - 25_000) > 1 || heat.getMax() > 10) {
      throw new AssertionError("The heat should have spread, and none be lost: " + heat);
    }
    BufferedImage image = Pictures.square(SIDE);
    Arrays.setAll(Pictures.pixels(image), i -> glow((float) (plate[i] / heat.getMax())));
    Pictures.write(image, args.length > 0 ? args[0] : "heat.png");
  }

  private static int glow(float warmth) {
    return Color.HSBtoRGB(0.17f * warmth, 1 - warmth * warmth, Math.min(1, 2 * warmth));
  }
}
