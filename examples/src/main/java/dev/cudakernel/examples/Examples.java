package dev.cudakernel.examples;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** Lists the examples, or runs one or all of them. */
public final class Examples {
  private interface Program {
    void run(String[] args) throws IOException;
  }

  private record Example(String name, String idea, Program program) {}

  private static final List<Example> ALL =
      List.of(
          new Example(
              "Blas",
              "saxpy and a sum: the two kinds of kernel, and three ways to launch",
              Blas::main),
          new Example(
              "Mandelbrot", "a two-dimensional range; writes mandelbrot.png", Mandelbrot::main),
          new Example(
              "Blur",
              "an image filter; takes your PNG or JPEG, and writes NAME-blurred.png",
              Blur::main),
          new Example("Tiles", "a matrix product through tiles of shared memory", Tiles::main),
          new Example("Galaxy", "records: an n-body simulation; writes galaxy.png", Galaxy::main),
          new Example(
              "Planet",
              "a library's vectors and noise, from its plain jar; writes planet.png",
              Planet::main),
          new Example("Activations", "one signature for many kernels", Activations::main),
          new Example("Powers", "a generic kernel, compiled for two records", Powers::main),
          new Example("Foreign", "a kernel from an existing .cu file; needs a GPU", Foreign::main),
          new Example(
              "Overlap", "copies and kernels side by side on several streams", Overlap::main),
          new Example("Heat", "a graph of many launches, replayed; writes heat.png", Heat::main),
          new Example(
              "Llama",
              "a language model in fused kernels; takes MODEL TOKENIZER STEPS [PROMPT]",
              Llama::main),
          new Example("Profiled", "NVTX ranges for a profiler", Profiled::main));

  private Examples() {}

  /** Takes an example's name and then its arguments, or {@code all}, or {@code list}. */
  public static void main(String[] args) {
    try {
      run(args);
    } catch (IOException e) {
      System.err.println(e.getMessage());
      System.exit(1);
    }
  }

  static void run(String... args) throws IOException {
    // Maven gives "true" for a -Dexample without a value.
    String name = args.length == 0 || args[0].equals("true") ? "list" : args[0];
    if (name.equals("list")) {
      System.out.print(list());
    } else if (name.equals("all")) {
      for (int i = 0; i < ALL.size(); i++) {
        System.out.println("[" + (i + 1) + "/" + ALL.size() + "] " + ALL.get(i).name);
        ALL.get(i).program.run(new String[0]);
      }
    } else {
      ALL.stream()
          .filter(example -> example.name.equalsIgnoreCase(name))
          .findAny()
          .orElseThrow(
              () ->
                  new IOException(
                      "There is no example '"
                          + name
                          + "'. Name one of these, or 'all':\n"
                          + list()))
          .program
          .run(Arrays.copyOfRange(args, 1, args.length));
    }
  }

  static String list() {
    return ALL.stream()
        .map(example -> String.format(Locale.ROOT, "%-12s %s%n", example.name, example.idea))
        .collect(joining());
  }
}
