package dev.cudakernel.suite.differential;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/**
 * Writes kernels over arrays of arrays, whose indices lie near the ends of each axis. A call writes
 * only elements of its own, so the JVM's result is the only right one.
 */
final class MatrixGenerator {
  private static final String TEMPLATE =
      """
      import dev.cudakernel.*;
      public class NAME {
        record Plane(int[][] rows) { int at(int y, int x) { return rows[y][x]; } }
        static int at(int[] row, int x) { return row[x]; }
        static int[] rowOf(int[][] rows, int y) { return rows[y]; }
        @CudaKernel public static void run(
            @Index int x, @Index int y, int n, int[][] a, byte[][][] b, int[][] out) {
          int s = 0;
      BODY}
      }
      """;

  private final SplittableRandom random;
  private int names;

  private MatrixGenerator(long seed) {
    this.random = new SplittableRandom(seed);
  }

  static Program random(long seed) {
    String name = "Matrix" + seed;
    return new Program(
        name, TEMPLATE.replace("NAME", name).replace("BODY", new MatrixGenerator(seed).body()), 0);
  }

  private String body() {
    List<String> lines = new ArrayList<>();
    lines.add(
        pick(
            "",
            "",
            "if (x < 1 || y < 1) return;",
            "if (x < 2 || y < 2 || y >= a.length - 2 || x >= a[y].length - 2) return;"));
    for (int i = random.nextInt(1, 4); i > 0; i--) {
      lines.add(statement());
    }
    lines.add(
        pick(
            "out[y][x] = s;",
            "out[y][x] += s;",
            "int[] own = out[y]; own[x] = s;",
            "int[] own = out[y]; own[x] = s; out[y][x] += at(own, x);",
            "if (s % 3 != 0) out[y][x + 1] = s;",
            "out[out.length - 1 - y][x] = s;",
            "rowOf(out, y)[x] ^= s;"));
    return String.join("\n", lines) + "\n";
  }

  private String statement() {
    String r = "r" + names++;
    String template =
        pick(
            "s += a[Y][X];",
            "s += a[Y][X] * 3 - a[Y][X];",
            "s += b[Z][Y][X];",
            "int[] R = a[Y];\ns += R[X] - R[X];",
            "byte[][] R = b[Z];\ns += R[Y][X] + R[Y].length;",
            "int[] R = x % 2 == 0 ? a[Y] : a[Y];\ns += R[X];",
            "s += at(a[Y], X) + new Plane(a).at(Y, X);",
            "s += rowOf(a, Y)[X];",
            "for (int k = 0; k < n; k++) s += a[Y][k] * a[k][X];",
            "for (int k = 0; k < Math.min(a[Y].length, n + 20); k++) s = 3 * s + a[y][k];",
            "int[] R = a[Y];\nfor (int k = 0; k < 4 * n; k++) s = 3 * s + R[k];",
            "for (int k = 0; k < 3; k++) s += a[y + k][x + k];",
            "for (byte[][] R : b) s += R[Y][X];",
            "int[] R = a[0];\nfor (int k = 0; k < n; k++) { s += R[X]; R = a[k]; }",
            "int[][] R = n > 2 ? a : out;\ns += R.length + R[Y].length;",
            "s += Int4.load(a[Y], x & ~3).w() + Int4.load(b[Z][Y], (x & 16) + (n & 5)).y();");
    StringBuilder text = new StringBuilder();
    for (String part : template.split("\\b")) {
      text.append(
          switch (part) {
            case "X" ->
                pick(
                    "x",
                    "x",
                    "x",
                    "x + 1",
                    "x + 2",
                    "x - 1",
                    "x + 4",
                    "n",
                    "y",
                    "a[0].length - 1 - x",
                    "(s & 7)");
            case "Y" ->
                pick(
                    "y",
                    "y",
                    "y",
                    "y + 1",
                    "y + 2",
                    "y - 1",
                    "0",
                    "n",
                    "Math.max(y - 1, 0)",
                    "x % a.length",
                    "(s & 3)");
            case "Z" -> pick("0", "1", "(x & 1)", "b.length - 1", "n / 4");
            case "R" -> r;
            default -> part;
          });
    }
    return text.toString();
  }

  private String pick(String... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
