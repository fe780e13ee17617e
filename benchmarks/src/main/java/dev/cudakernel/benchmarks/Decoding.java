package dev.cudakernel.benchmarks;

import dev.cudakernel.CudaKernel;
import dev.cudakernel.Index;
import dev.cudakernel.Reduce;
import dev.cudakernel.examples.llama.Decoder;
import dev.cudakernel.examples.llama.Format;
import dev.cudakernel.examples.llama.Model;
import dev.cudakernel.examples.llama.RandomSource;
import dev.cudakernel.examples.llama.Reference;
import dev.cudakernel.examples.llama.Shape;
import dev.cudakernel.examples.llama.Source;
import dev.cudakernel.examples.llama.Tensor;
import dev.cudakernel.runtime.CudaEvent;
import dev.cudakernel.runtime.CudaStream;
import dev.cudakernel.runtime.Device;
import dev.cudakernel.runtime.DeviceSlice;
import dev.cudakernel.runtime.Range;
import java.io.PrintStream;
import java.util.Arrays;
import java.util.Locale;
import java.util.function.DoubleSupplier;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** Times the decoder of the example Llama on random weights, beside the memory's bandwidth. */
public final class Decoding {
  /** The sizes of Llama 3.2 1B, with as much of its context as is timed. */
  static final Shape LLAMA_1B = new Shape(2048, 8192, 16, 32, 8, 128_256, 2048, true);

  private static final int CHECKED_STEPS = 3;
  private static final int PASSES = 10;

  private final Device device;
  private final Shape shape;
  private final int steps;
  private final int samples;

  /** Each sample has so many steps, at the start of the shape's context or at its end. */
  Decoding(Device device, Shape shape, int steps, int samples) {
    this.device = device;
    this.shape = shape;
    this.steps = steps;
    this.samples = samples;
  }

  /** Prints the table, for the default device. */
  public static void main(String[] args) {
    Device device = Device.getDefault();
    if (!device.isGpu()) {
      System.err.println("This needs a GPU with 5 GB. Without one, run the example Llama instead.");
      System.exit(1);
    }
    new Decoding(device, LLAMA_1B, 256, 7).print(1 << 30, System.out);
  }

  @CudaKernel(reduce = Reduce.SUM)
  static int sum(@Index int i, int[] words) {
    return words[i];
  }

  /**
   * The bytes of the matrices that a step reads whole. Gains, scales and the cache are left out, so
   * the share of the bandwidth errs on the low side.
   */
  static long matrixBytes(Shape shape, Format<?> format) {
    Tensor unread = shape.sharedClassifier() ? Tensor.CLASSIFIER : Tensor.EMBEDDING;
    return format.weightBytes()
        * Arrays.stream(Tensor.values())
            .filter(tensor -> tensor != unread && tensor.rows(shape) > 1)
            .mapToLong(tensor -> tensor.count(shape) * tensor.length(shape))
            .sum();
  }

  /** Measures the bandwidth on so many bytes, and then each format. */
  void print(int probeBytes, PrintStream out) {
    out.println(device);
    double bandwidth = bandwidth(probeBytes, out);
    out.println(
        "| weights | GB | positions | tokens/s | GB/s | share of the bandwidth |"
            + " tokens/s if the host waits for each |\n|---|---|---|---|---|---|---|");
    printRows("halves", Format.HALVES, bandwidth, out);
    printRows("bytes", Format.BYTES, bandwidth, out);
  }

  /** In bytes a second. A decoder only reads, which may be faster than a copy. */
  private double bandwidth(int bytes, PrintStream out) {
    CudaStream stream = device.defaultStream();
    try (DeviceSlice<int[]> from = device.allocate(int[].class, bytes / Integer.BYTES);
        DeviceSlice<int[]> to = device.allocate(int[].class, from.length());
        DeviceSlice<int[]> total = device.allocate(int[].class, 1)) {
      Range all = Range.of(from.length()).on(stream);
      double copy = 2.0 * bytes * perSecond(stream, () -> to.copyFromAsync(from, stream));
      double read = bytes * perSecond(stream, () -> DecodingLauncher.sumInto(all, from, total));
      out.printf(
          Locale.ROOT,
          "The bandwidth is the higher of a copy's %.0f GB/s and a sum's %.0f GB/s.%n%n",
          copy / 1e9,
          read / 1e9);
      return Math.max(copy, read);
    }
  }

  private <W> void printRows(String name, Format<W> format, double bandwidth, PrintStream out) {
    Source source = new RandomSource(device, shape);
    long bytes = matrixBytes(shape, format);
    try (Model<W> model = new Model<>(device, source, format);
        Decoder<W> decoder = new Decoder<>(model, shape.context())) {
      Reference.check(decoder, source, CHECKED_STEPS, 1, shape.vocabulary() - 1);
      // This warms up, and fills the cache for the samples that start late.
      decoder.start(1);
      decode(decoder, shape.context(), false);
      for (int first : new int[] {0, shape.context() - steps}) {
        double rate = tokensPerSecond(decoder, first, false);
        out.printf(
            Locale.ROOT,
            "| %s | %.2f | %d to %d | %.0f | %.0f | %.1f%% | %.0f |%n",
            name,
            bytes / 1e9,
            first,
            first + steps - 1,
            rate,
            rate * bytes / 1e9,
            100 * rate * bytes / bandwidth,
            tokensPerSecond(decoder, first, true));
      }
    }
  }

  private double tokensPerSecond(Decoder<?> decoder, int first, boolean waitsForEach) {
    int[] prompt = IntStream.rangeClosed(0, first).map(i -> i % shape.vocabulary()).toArray();
    return steps
        / medianSeconds(
            () -> decoder.resume(first, prompt), () -> decode(decoder, steps, waitsForEach));
  }

  private static void decode(Decoder<?> decoder, int steps, boolean waitsForEach) {
    for (int step = 1; step <= steps; step++) {
      decoder.step();
      if (waitsForEach || step == steps) {
        decoder.next();
      }
    }
  }

  /** By the device's clock, since these passes are too short for the host's. */
  private double perSecond(CudaStream stream, Runnable pass) {
    try (CudaEvent start = device.createEvent();
        CudaEvent end = device.createEvent()) {
      return PASSES
          / median(
              () -> {
                pass.run();
                start.record(stream);
                for (int i = 0; i < PASSES; i++) {
                  pass.run();
                }
                end.record(stream);
                return start.elapsedTime(end).toNanos() / 1e9;
              });
    }
  }

  private double medianSeconds(Runnable preparation, Runnable work) {
    return median(
        () -> {
          preparation.run();
          long start = System.nanoTime();
          work.run();
          return (System.nanoTime() - start) / 1e9;
        });
  }

  private double median(DoubleSupplier sample) {
    return DoubleStream.generate(sample).limit(samples).sorted().toArray()[samples / 2];
  }
}
