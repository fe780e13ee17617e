package dev.cudakernel.benchmarks;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.tools.ToolProvider;

/** Times javac with the processor on a tenth of a large input and on all of it. It needs no GPU. */
public final class CompileTime {
  private static final int RUNS = 3;
  private static final int HELPER_LINES = 10;
  private static final String KERNEL =
      """
      class K%d {
        @dev.cudakernel.CudaKernel
        static void run(@dev.cudakernel.Index int i, float[] data, float[] out) {
          float sum = 0;
      %s    out[i] = sum;
        }
      %s}
      """;
  private static final String HELPER =
      """
        static float step%1$d(float[] data, int i, float sum) {
          int at = (i * %1$d + 7) %% data.length;
          for (int k = 0; k < i; k++) {
            if (data[at] > k) {
              sum = Math.fma(sum, 0.5f, data[at] * %1$d);
            }
          }
          return sum + Math.max(sum, i >>> 3);
        }
      """;

  private CompileTime() {}

  /** Prints a table. */
  public static void main(String[] args) throws IOException {
    Map<String, IntFunction<List<String>>> inputs = new LinkedHashMap<>();
    inputs.put(
        "one kernel, in a class of 5,000 lines",
        tenths -> List.of(kernelClass(0, tenths * 500 / HELPER_LINES)));
    inputs.put(
        "200 kernels",
        tenths -> IntStream.range(0, tenths * 20).mapToObj(i -> kernelClass(i, 2)).toList());
    System.out.println("| input | NVRTC | a tenth, s | all, s | ratio |\n|---|---|---|---|---|");
    for (Map.Entry<String, IntFunction<List<String>>> input : inputs.entrySet()) {
      for (String nvrtc : List.of("off", "require")) {
        // The large one comes first, so that the JIT is warm for both.
        double all = bestSeconds(input.getValue().apply(10), nvrtc);
        double tenth = bestSeconds(input.getValue().apply(1), nvrtc);
        System.out.printf(
            Locale.ROOT,
            "| %s | %s | %.2f | %.2f | %.1f |%n",
            input.getKey(),
            nvrtc.equals("off") ? "off" : "on",
            tenth,
            all,
            all / tenth);
      }
    }
  }

  private static String kernelClass(int number, int helpers) {
    String calls =
        IntStream.range(0, helpers)
            .mapToObj(i -> "    sum = step" + i + "(data, i, sum);\n")
            .collect(joining());
    return KERNEL.formatted(
        number, calls, IntStream.range(0, helpers).mapToObj(HELPER::formatted).collect(joining()));
  }

  private static double bestSeconds(List<String> sources, String nvrtc) throws IOException {
    double best = Double.POSITIVE_INFINITY;
    for (int run = 0; run < RUNS; run++) {
      Path folder = Files.createTempDirectory("compile-time");
      List<String> arguments =
          new ArrayList<>(
              List.of("-proc:full", "-Acudakernel.nvrtc=" + nvrtc, "-d", folder.toString()));
      for (int i = 0; i < sources.size(); i++) {
        arguments.add(
            Files.writeString(folder.resolve("K" + i + ".java"), sources.get(i)).toString());
      }
      long start = System.nanoTime();
      if (ToolProvider.getSystemJavaCompiler()
              .run(null, null, null, arguments.toArray(String[]::new))
          != 0) {
        throw new IOException("javac failed in " + folder);
      }
      best = Math.min(best, (System.nanoTime() - start) / 1e9);
      try (Stream<Path> files = Files.walk(folder)) {
        files.sorted(Comparator.reverseOrder()).forEach(file -> file.toFile().delete());
      }
    }
    return best;
  }
}
