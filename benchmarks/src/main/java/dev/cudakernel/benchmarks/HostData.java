package dev.cudakernel.benchmarks;

import static java.nio.file.StandardOpenOption.WRITE;

import dev.cudakernel.Half;
import dev.cudakernel.runtime.Device;
import dev.cudakernel.runtime.DeviceSlice;
import dev.cudakernel.runtime.Slice;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** Times the copies of matrices, mapped files and records, beside those of plain arrays. */
public final class HostData {
  private static final int SAMPLES = 7;
  private static final int WARM_UPS = 3;

  private final Device device = Device.getDefault();

  private record Body(float x, float y, float z, float mass) {}

  private HostData() {}

  /** Prints the table, for the default device. An argument divides all sizes. */
  public static void main(String[] args) throws IOException {
    int divisor = args.length == 0 ? 1 : Integer.parseInt(args[0]);
    HostData data = new HostData();
    System.out.println(data.device);
    System.out.println("| copy | ms | GB/s | beside | ms | ratio |\n|---|---|---|---|---|---|");
    data.matrix(16384 / divisor, 16384);
    data.file((1 << 29) / divisor);
    data.records(10_000_000 / divisor);
    data.halves((1 << 25) / divisor);
  }

  private void matrix(int rows, int columns) {
    float[] flat = Arguments.floats(new SplittableRandom(), rows * columns);
    float[][] matrix = Slice.onHost(flat).reshape(float[][].class, rows, columns).toArray();
    try (DeviceSlice<float[]> slice = device.allocate(float[].class, flat.length)) {
      Slice<float[][]> shaped = slice.reshape(float[][].class, rows, columns);
      compare(
          "upload of a float[][]",
          slice,
          () -> shaped.copyFrom(matrix),
          "a float[]",
          () -> slice.copyFrom(flat));
      compare(
          "download of a float[][]",
          slice,
          () -> shaped.copyTo(matrix),
          "a float[]",
          () -> slice.copyTo(flat));
      require(Arrays.equals(Slice.onHost(matrix).flatten(float[].class).toArray(), flat));
    }
  }

  private void file(int length) throws IOException {
    float[] flat = Arguments.floats(new SplittableRandom(), length);
    Path file = Files.createTempFile("weights", null);
    try (FileChannel channel = FileChannel.open(file, WRITE);
        DeviceSlice<float[]> slice = device.allocate(float[].class, length)) {
      Slice.onHost(flat).writeTo(channel);
      // A program loads its weights once, so each sample maps the file anew and pays for its pages.
      Runnable load =
          () -> {
            try {
              slice.copyFrom(Slice.map(file, 0, float[].class, length));
            } catch (IOException e) {
              throw new UncheckedIOException(e);
            }
          };
      load.run();
      require(Arrays.equals(slice.toArray(), flat));
      compare("upload of a mapped file", slice, load, "a float[]", () -> slice.copyFrom(flat));
    } finally {
      Files.delete(file);
    }
  }

  private void records(int count) {
    Body[] bodies = new Body[count];
    Arrays.parallelSetAll(bodies, i -> new Body(i, -i, 0.5f * i, 1));
    Body[] back = new Body[count];
    float[] flat = new float[4 * count];
    try (DeviceSlice<Body[]> slice = device.allocate(Body[].class, count)) {
      Slice<float[]> floats = slice.reinterpret(float[].class);
      Runnable ours =
          () -> {
            slice.copyFrom(bodies);
            slice.copyTo(back);
          };
      Runnable byHand =
          () -> {
            IntStream.range(0, count).parallel().forEach(i -> unpack(bodies[i], flat, 4 * i));
            floats.copyFrom(flat);
            floats.copyTo(flat);
            Arrays.parallelSetAll(
                back,
                i -> new Body(flat[4 * i], flat[4 * i + 1], flat[4 * i + 2], flat[4 * i + 3]));
          };
      ours.run();
      require(Arrays.equals(bodies, back));
      compare(
          "records of four floats, there and back",
          slice,
          ours,
          "parallel loops and a float[]",
          byHand);
    }
  }

  private static void unpack(Body body, float[] flat, int at) {
    flat[at] = body.x;
    flat[at + 1] = body.y;
    flat[at + 2] = body.z;
    flat[at + 3] = body.mass;
  }

  private void halves(int count) {
    Half[] halves = new Half[count];
    Arrays.parallelSetAll(halves, i -> new Half((short) i));
    try (DeviceSlice<Half[]> slice = device.copyOf(halves)) {
      Slice<short[]> bits = slice.reinterpret(short[].class);
      short[] shorts = bits.toArray();
      require(IntStream.range(0, count).allMatch(i -> shorts[i] == (short) i));
      compare(
          "upload of a Half[]",
          slice,
          () -> slice.copyFrom(halves),
          "a short[]",
          () -> bits.copyFrom(shorts));
    }
  }

  private static void require(boolean right) {
    if (!right) {
      throw new AssertionError("A copy differs from its source.");
    }
  }

  private static void compare(
      String what, Slice<?> moved, Runnable ours, String baseline, Runnable theirs) {
    Runnable[] versions = {ours, theirs};
    double[][] samples = new double[versions.length][SAMPLES];
    for (int sample = -WARM_UPS; sample < SAMPLES; sample++) {
      for (int i = 0; i < versions.length; i++) {
        long start = System.nanoTime();
        versions[i].run();
        samples[i][Math.max(0, sample)] = (System.nanoTime() - start) / 1e6;
      }
    }
    double[] millis =
        Arrays.stream(samples)
            .mapToDouble(times -> Arrays.stream(times).sorted().toArray()[SAMPLES / 2])
            .toArray();
    System.out.print(
        Results.format(
            "| %s, %d MB | %.1f | %.1f | %s | %.1f | %.2f |%n",
            what,
            moved.sizeInBytes() / 1_000_000,
            millis[0],
            moved.sizeInBytes() / millis[0] / 1e6,
            baseline,
            millis[1],
            millis[0] / millis[1]));
  }
}
