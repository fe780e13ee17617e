package dev.cudakernel.examples;

import dev.cudakernel.examples.llama.Checkpoint;
import dev.cudakernel.examples.llama.Decoder;
import dev.cudakernel.examples.llama.Format;
import dev.cudakernel.examples.llama.Model;
import dev.cudakernel.examples.llama.RandomSource;
import dev.cudakernel.examples.llama.Reference;
import dev.cudakernel.examples.llama.Shape;
import dev.cudakernel.examples.llama.Source;
import dev.cudakernel.examples.llama.TextPrinter;
import dev.cudakernel.examples.llama.Tokenizer;
import dev.cudakernel.examples.llama.TokenizerFile;
import dev.cudakernel.runtime.Device;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.Locale;

/** A language model that writes text. Its kernels are in the package {@code llama}. */
public final class Llama {
  private static final String USAGE =
      "Llama takes MODEL TOKENIZER STEPS [PROMPT], with quotes around a prompt of several words,"
          + " as in: stories15M.bin tokenizer.bin 200 'Once upon a time'";

  private Llama() {}

  /**
   * Takes {@code MODEL TOKENIZER STEPS [PROMPT]}, with files in llama2.c's formats. With no
   * arguments, it checks a small random model.
   */
  public static void main(String[] args) throws IOException {
    if (args.length == 0) {
      checkRandomModel();
    } else {
      run(Device.getDefault(), System.out, System.err, args);
    }
  }

  private static void checkRandomModel() {
    // The context is long enough for the attention to split it.
    Shape shape = new Shape(16, 22, 2, 2, 1, 37, 132, false);
    Device device = Device.getDefault();
    Source source = new RandomSource(device, shape);
    try (var model = new Model<>(device, source, Format.FLOATS);
        var decoder = new Decoder<>(model, shape.context())) {
      Reference.check(decoder, source, shape.context(), Tokenizer.BOS, 20, 7);
    }
    System.out.println(shape.context() + " steps of a random model agree with plain Java.");
    System.out.println(USAGE);
  }

  /** Checks all the arguments before it loads a weight. */
  static void run(Device device, PrintStream out, PrintStream log, String... args)
      throws IOException {
    if (args.length < 3 || args.length > 4) {
      throw new IOException(USAGE);
    }
    Checkpoint checkpoint;
    Tokenizer tokenizer;
    int[] prompt;
    try {
      checkpoint = Checkpoint.read(Path.of(args[0]));
      Decoder.requireSupported(checkpoint.shape());
      tokenizer = TokenizerFile.read(Path.of(args[1]), checkpoint.shape().vocabulary());
      prompt = tokenizer.encode(args.length == 4 ? intact(args[3]) : "");
    } catch (IllegalArgumentException e) {
      throw new IOException(e.getMessage(), e);
    }
    int steps = steps(args[2], prompt.length, checkpoint.shape().context());
    requireRoom(device, checkpoint, steps);

    try (var model = new Model<>(device, checkpoint, Format.FLOATS);
        var decoder = new Decoder<>(model, steps)) {
      decoder.start(prompt);
      log.println(write(decoder, tokenizer, steps, out) + " on " + device.name());
    }
  }

  /** Prints the prompt and what follows it, and tells how fast that went. */
  private static String write(Decoder<?> decoder, Tokenizer tokenizer, int steps, PrintStream out) {
    TextPrinter printer = new TextPrinter(out);
    long start = System.nanoTime();
    int taken = 0;
    int token = Tokenizer.BOS;
    do {
      decoder.step();
      int previous = token;
      token = decoder.next();
      if (token != Tokenizer.BOS) {
        printer.print(tokenizer.decode(previous, token));
      }
      // The first step also loads the kernels, so it counts only if it is the only one.
      if (++taken == 1 && steps > 1 && token != Tokenizer.BOS) {
        start = System.nanoTime();
      }
    } while (taken < steps && token != Tokenizer.BOS);
    double rate = Math.max(1, taken - 1) * 1e9 / (System.nanoTime() - start);
    printer.finish();
    return String.format(Locale.ROOT, "%d of %d steps, at %.1f tokens/s", taken, steps, rate);
  }

  /** The JVM replaces the bytes of an argument that the locale's encoding does not have. */
  private static String intact(String prompt) throws IOException {
    String encoding = System.getProperty("native.encoding", "UTF-8");
    if (prompt.indexOf('\uFFFD') >= 0 && !encoding.equals("UTF-8")) {
      throw new IOException(
          "The prompt has characters that the locale's encoding, "
              + encoding
              + ", lacks. Run with LC_ALL=C.UTF-8.");
    }
    return prompt;
  }

  private static int steps(String argument, int promptTokens, int context) throws IOException {
    if (promptTokens > context) {
      throw new IOException(
          "The prompt has "
              + promptTokens
              + " tokens, and the model takes "
              + context
              + ". Shorten it.");
    }
    int steps = argument.matches("[0-9]{1,9}") ? Integer.parseInt(argument) : 0;
    if (steps < 1 || steps > context) {
      throw new IOException(
          "STEPS is '"
              + argument
              + "'. Give a whole number from 1 to "
              + context
              + ", the length of the model's context.");
    }
    if (steps < promptTokens) {
      throw new IOException(
          "The prompt has "
              + promptTokens
              + " tokens, each of which takes a step, but STEPS is "
              + steps
              + ". Raise that, or shorten the prompt.");
    }
    return steps;
  }

  private static void requireRoom(Device device, Checkpoint checkpoint, int steps)
      throws IOException {
    Shape shape = checkpoint.shape();
    long cache = 2L * shape.layers() * steps * shape.keyWidth() * Float.BYTES;
    // The CPU device also copies the matrices of each launch, and the collector needs room too.
    long needed = (checkpoint.sizeInBytes() + cache) * (device.isGpu() ? 1 : 2);
    long free = device.freeMemory();
    if (needed > free) {
      throw new IOException(
          String.format(
              Locale.ROOT,
              "The model and its cache need %,d bytes, but %s has %,d free. Use a smaller"
                  + " model or fewer steps%s.",
              needed,
              device.name(),
              free,
              device.isGpu() ? "" : ", or give the JVM a larger heap with -Xmx"));
    }
  }
}
