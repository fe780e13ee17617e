package dev.cudakernel.benchmarks;

import java.util.List;

/** The kernels' times as a bar chart in SVG. */
final class Chart {
  private static final int LEFT = 230;
  private static final int TOP = 50;
  private static final int ROW = 26;

  /** The length of CUDA C's time. */
  private static final int UNIT = 380;

  private Chart() {}

  static String of(List<Kernels.Row> rows) {
    int bottom = TOP + ROW * rows.size();
    double longest =
        rows.stream()
            .mapToDouble(row -> Math.max(row.checked(), row.unchecked()) / row.twin())
            .reduce(1, Math::max);
    StringBuilder svg =
        new StringBuilder(
            Results.format(
                "<svg xmlns='http://www.w3.org/2000/svg' width='%.0f' height='%d'"
                    + " font-family='sans-serif' font-size='12'>%n<rect width='100%%'"
                    + " height='100%%' fill='white'/>%n",
                LEFT + UNIT * longest + 60, bottom + 25));
    svg.append(
        text(10, 20, "start", "Time of the Java kernel ÷ time of CUDA C (shorter is faster)"));
    svg.append(bar(LEFT, 30, 12, 10, "#1f6fb2")).append(text(LEFT + 18, 39, "start", "checked"));
    svg.append(bar(LEFT + 100, 32, 12, 6, "#a9c7e0"))
        .append(text(LEFT + 118, 39, "start", "unchecked"));
    for (int i = 0; i < rows.size(); i++) {
      Kernels.Row row = rows.get(i);
      int y = TOP + ROW * i;
      double checked = row.checked() / row.twin();
      svg.append(text(LEFT - 8, y + 13, "end", row.title()));
      svg.append(bar(LEFT, y, UNIT * checked, 14, "#1f6fb2"))
          .append(bar(LEFT, y + 15, UNIT * row.unchecked() / row.twin(), 6, "#a9c7e0"));
      svg.append(
          text(LEFT + UNIT * longest + 12, y + 12, "start", Results.format("%.2f", checked)));
    }
    svg.append(bar(LEFT + UNIT, TOP - 4, 1, bottom - TOP + 6, "black"))
        .append(text(LEFT + UNIT, bottom + 16, "middle", "CUDA C"));
    return svg + "</svg>\n";
  }

  private static String bar(double x, int y, double width, int height, String colour) {
    return Results.format(
        "<rect x='%.0f' y='%d' width='%.0f' height='%d' fill='%s'/>%n",
        x, y, width, height, colour);
  }

  private static String text(double x, int y, String anchor, String words) {
    return Results.format(
        "<text x='%.0f' y='%d' text-anchor='%s'>%s</text>%n", x, y, anchor, words);
  }
}
