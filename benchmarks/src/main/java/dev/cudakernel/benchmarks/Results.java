package dev.cudakernel.benchmarks;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.ToDoubleFunction;

/** One run's figures, as Markdown and as JSON. */
final class Results {
  private final StringBuilder kernelTable = new StringBuilder();
  private final StringBuilder hostTable = new StringBuilder();
  private final List<String> members = new ArrayList<>();
  private final List<String> comparisons = new ArrayList<>();
  private final String machine;
  private String allocation = "";
  private List<Kernels.Row> rows = List.of();

  Results(String machine) {
    this.machine = machine;
    members.add("\"machine\": " + quote(machine));
  }

  @SuppressWarnings("AnnotateFormatMethod")
  static String format(String pattern, Object... values) {
    return String.format(Locale.ROOT, pattern, values);
  }

  private static String quote(String text) {
    return '"' + text.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
  }

  void kernels(String compiler, Kernels.Ceilings ceilings, List<Kernels.Row> measured) {
    rows = measured;
    kernelTable.append(
        format(
            "CUDA C by %s. Ceilings: %.0f GB/s, %.1f TFLOP/s.%n%n",
            compiler, ceilings.bytes() / 1e9, ceilings.flops() / 1e12));
    kernelTable.append(
        "| workload | CUDA C, ms | unchecked ÷ CUDA C | checked ÷ CUDA C | checked, share of"
            + " ceiling |\n"
            + "|---|---|---|---|---|\n");
    rows.forEach(
        row ->
            kernelTable.append(
                format(
                    "| %s | %.3f | %.3f | %.3f | %.0f%% %s |%n",
                    row.title(),
                    row.twin(),
                    row.unchecked() / row.twin(),
                    row.checked() / row.twin(),
                    100 * row.share(),
                    row.ceiling())));
    kernelTable.append(
        format(
            "| geometric mean | | %.3f | %.3f | |%n%n",
            meanRatio(Kernels.Row::unchecked), meanRatio(Kernels.Row::checked)));
    members.add(
        format(
            "\"compiler\": %s, \"bytesPerSecond\": %.4g, \"flopsPerSecond\": %.4g",
            quote(compiler), ceilings.bytes(), ceilings.flops()));
    members.add(
        array(
            "kernels",
            rows.stream()
                .map(
                    row ->
                        format(
                            "{\"workload\": %s, \"cudaMillis\": %.4f, \"uncheckedMillis\": %.4f,"
                                + " \"checkedMillis\": %.4f, \"ceiling\": %s, \"share\": %.3f}",
                            quote(row.title()),
                            row.twin(),
                            row.unchecked(),
                            row.checked(),
                            quote(row.ceiling()),
                            row.share()))
                .toList()));
  }

  private double meanRatio(ToDoubleFunction<Kernels.Row> millis) {
    return Math.exp(
        rows.stream()
            .mapToDouble(row -> Math.log(millis.applyAsDouble(row) / row.twin()))
            .average()
            .orElseThrow());
  }

  void compare(String what, double ours, String baseline, double theirs) {
    hostTable.append(
        format("| %s | %.4g | %s | %.4g | %.2f |%n", what, ours, baseline, theirs, ours / theirs));
    comparisons.add(
        format(
            "{\"what\": %s, \"ours\": %.5g, \"baseline\": %s, \"theirs\": %.5g}",
            quote(what), ours, quote(baseline), theirs));
  }

  void allocation(double bytesPerLaunch) {
    allocation = format("%nA launch allocates %.2f bytes.%n", bytesPerLaunch);
    members.add(format("\"bytesPerLaunch\": %.4f", bytesPerLaunch));
  }

  List<Kernels.Row> rows() {
    return rows;
  }

  String tables() {
    return machine
        + "\n"
        + kernelTable
        + (comparisons.isEmpty()
            ? ""
            : "| host cost | ours | beside | theirs | ratio |\n|---|---|---|---|---|\n" + hostTable)
        + allocation;
  }

  String json() {
    return "{\n  " + String.join(",\n  ", members) + ",\n  " + array("host", comparisons) + "\n}\n";
  }

  private static String array(String name, List<String> objects) {
    return quote(name) + ": [\n    " + String.join(",\n    ", objects) + "\n  ]";
  }
}
