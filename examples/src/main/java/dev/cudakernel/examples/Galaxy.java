package dev.cudakernel.examples;

import dev.cudakernel.CudaKernel;
import dev.cudakernel.FloatMath;
import dev.cudakernel.Index;
import dev.cudakernel.runtime.Device;
import dev.cudakernel.runtime.DeviceSlice;
import dev.cudakernel.runtime.Range;
import java.awt.Color;
import java.awt.Graphics2D;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.util.Random;

/** Records, with their methods, in a kernel: a disc of stars that pull on each other. */
public final class Galaxy {
  private static final int STEPS = 200;
  private static final float TIME_STEP = 0.005f;
  private static final int SIDE = 800;

  private Galaxy() {}

  record Vector(float x, float y) {
    Vector plus(Vector other, float times) {
      return new Vector(x + times * other.x, y + times * other.y);
    }
  }

  record Star(Vector position, Vector velocity) {}

  /** Moves each star on by one step. All stars together have a mass of 1. */
  @CudaKernel
  static void step(@Index int i, Star[] now, Star[] next) {
    Star star = now[i];
    Vector pull = new Vector(0, 0);
    for (Star other : now) {
      Vector way = other.position.plus(star.position, -1);
      float square = way.x * way.x + way.y * way.y + 0.002f;
      pull = pull.plus(way, 1 / (square * FloatMath.sqrt(square)));
    }
    Vector velocity = star.velocity.plus(pull, TIME_STEP / now.length);
    next[i] = new Star(star.position.plus(velocity, TIME_STEP), velocity);
  }

  /** Writes the picture to the file that the argument names, or else to galaxy.png. */
  public static void main(String[] args) throws IOException {
    Device device = Device.getDefault();
    Star[] stars = disc(device.isGpu() ? 50_000 : 1500);
    Range range = Range.of(stars.length);
    try (DeviceSlice<Star[]> even = device.copyOf(stars);
        DeviceSlice<Star[]> odd = device.allocate(Star[].class, stars.length)) {
      for (int done = 2; done <= STEPS; done += 2) {
        GalaxyLauncher.step(range, even, odd);
        GalaxyLauncher.step(range, odd, even);
        if (done % 40 == 0) {
          device.defaultStream().synchronize();
          System.out.println("Step " + done + " of " + STEPS);
        }
      }
      stars = even.toArray();
      Star[] expected = new Star[stars.length];
      step(0, odd.toArray(), expected);
      if (!stars[0].equals(expected[0])) {
        throw new AssertionError("The last step gives " + stars[0] + ", not " + expected[0]);
      }
    }
    Pictures.write(paint(stars), args.length > 0 ? args[0] : "galaxy.png");
  }

  private static Star[] disc(int count) {
    Random random = new Random(1);
    Star[] stars = new Star[count];
    for (int i = 0; i < count; i++) {
      double radius = Math.sqrt(random.nextDouble());
      double angle = 2 * Math.PI * random.nextDouble();
      Vector place =
          new Vector((float) (radius * Math.cos(angle)), (float) (radius * Math.sin(angle)));
      stars[i] = new Star(place, new Vector(-1.2f * place.y, 1.2f * place.x));
    }
    return stars;
  }

  private static BufferedImage paint(Star[] stars) {
    BufferedImage image = Pictures.square(SIDE);
    Graphics2D canvas = image.createGraphics();
    canvas.setColor(new Color(190, 210, 255, stars.length > 10_000 ? 70 : 255));
    for (Star star : stars) {
      canvas.fillRect(
          (int) (SIDE * (0.5 + star.position.x / 3)),
          (int) (SIDE * (0.5 + star.position.y / 3)),
          2,
          2);
    }
    canvas.dispose();
    return image;
  }
}
