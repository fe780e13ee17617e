package dev.cudakernel.suite.differential;

import java.util.SplittableRandom;

/**
 * Writes kernels over records of arrays, inner arrays, objects and a constant. A call writes only
 * what lies at its own index, and reads nothing that another writes.
 */
final class ParameterGenerator {
  private static final String TEMPLATE =
      """
      import dev.cudakernel.*;
      import java.util.*;
      import java.util.stream.*;
      public class NAME {
        public record Pair(byte low, long high) {}
        public record Core(boolean on, @Length(5) int[] values) {}
        public record Cell(byte tag, @Length(3) short[] small, Core core, @Length(3) short[] spare, @Length(2) Pair[] pairs) {
          int first() { return small[0] + core.values[0]; }
        }
        @CudaRecord public record Layer(int[] own, int bias) {}
        @CudaRecord public record Model(byte scale, int[] weights, int[][] table, Layer layer, Cell[] cells) {}
        public static class Body {
          int count; byte level; Pair pair;
          void add(int n) { count += n; level ^= n; }
        }
        static int sum(short[] values) { int s = 0; for (short v : values) s += v; return s; }
        static int[] valuesOf(Cell cell) { return cell.core().values(); }
        static short[] three(int n) { return new short[] {(short) n, 1, (short) -n}; }
        static void set(int[] values, int k, int n) { values[k] = n; }
        @CudaKernel public static void run(
            @Index int i, @Constant(WIDTH) int width, int n, Model m, Cell[] own, Body[] bodies, int[] out) {
          int s = i;
      BODY}

        static int[] ints(Random r, int n) { return r.ints(n).toArray(); }
        static Pair pair(Random r) { return new Pair((byte) r.nextInt(), r.nextLong()); }
        static Cell[] cells(Random r, int n) {
          return Stream.generate(() -> new Cell((byte) r.nextInt(), three(r.nextInt()), new Core(r.nextBoolean(), ints(r, 5)),
              three(r.nextInt()), new Pair[] {pair(r), pair(r)})).limit(n).toArray(Cell[]::new);
        }
        public static Object[] inputs(int seed, int size) {
          Random r = new Random(seed);
          java.util.function.IntSupplier length = () -> size + (seed < 8 ? 8 : r.nextInt(4) - 1);
          int[] out = ints(r, length.getAsInt());
          Body[] bodies = Stream.generate(Body::new).limit(length.getAsInt()).toArray(Body[]::new);
          for (Body body : bodies) { body.add(r.nextInt()); body.pair = pair(r); }
          Layer layer = new Layer(seed % 3 == 0 ? out : ints(r, length.getAsInt()), r.nextInt());
          Model m = new Model((byte) r.nextInt(), ints(r, length.getAsInt()), new int[][] {ints(r, 4), ints(r, 4)}, layer, cells(r, length.getAsInt()));
          return new Object[] {null, WIDTH, seed % 3 + seed / 9 * 2, m, cells(r, length.getAsInt()), bodies, out};
        }
        public static String describe(Object[] all) {
          return Arrays.deepToString(new Object[] {((Model) all[3]).layer.own, all[6],
              Stream.of((Cell[]) all[4]).map(c -> new Object[] {c.tag, c.small, c.core.on, c.core.values, c.spare, c.pairs}).toArray(),
              Stream.of((Body[]) all[5]).map(b -> List.of(b.count, b.level, b.pair)).toArray()});
        }
      }
      """;

  private static final String[] READS = {
    "s += m.weights()[J] * m.scale() + m.layer().bias();",
    "s += m.table()[n & 1][K];",
    "Layer R = m.layer();\ns += R.own()[i] + R.own().length;",
    "s += C.small()[K] - C.core().values()[K];",
    "s += sum(C.spare()) + C.first() + C.tag();",
    "s += valuesOf(C)[K] + valuesOf(C).length;",
    "s += (int) C.pairs()[K].high() + C.pairs()[n & 1].low();",
    "Cell R = C;\ns += (R.core().on() ? R.small() : R.spare())[K];",
    "Cell R = n > 0 ? C : null;\nif (R != null) s += R.small()[K];",
    "Cell R = C;\n"
        + "for (int k = 0; k < n; k++) if (m.cells()[k].tag() > R.tag()) R = m.cells()[k];\n"
        + "s += R.first();",
    "int[] R = C.core().values().clone();\nR[n] = 7;\ns += R[K];",
    "int[] R = new int[width];\nR[i % width] = s;\ns += R[K];",
    "for (int k = 0; k < width; k++) s = 3 * s + C.core().values()[k];",
    "short[] R = s > 0 ? C.small() : three(s);\ns += R[K] + R.length + sum(R);",
    "int[] R = n > 0 ? m.weights() : valuesOf(C);\ns += R[K];",
    "bodies[i].add(s);\ns += bodies[i].level;",
    "Body R = bodies[i];\nR.pair = new Pair(R.level, R.pair.high() + s);\nR.count--;",
    "m.layer().own()[i] += s;\ns += out[i];"
  };

  private static final String[] CHANGES = {
    "own[i].small()[K] += s;",
    "set(valuesOf(own[i]), K, s);",
    "short[] R = own[i].spare();\nR[K] = (short) s;\ns += own[i].spare()[K];",
    "short[] R = s > 0 ? own[i].small() : three(s);\nR[K]++;\ns += R[1];",
    "own[i].pairs()[K] = bodies[i].pair;",
    "Arrays.fill(own[i].small(), (short) s);",
    "System.arraycopy(C.core().values(), n % 3, own[i].core().values(), 1, 3);"
  };

  private static final String[] REPLACEMENTS = {
    "own[i] = m.cells()[J];",
    "own[i] = s > 0 ? C : new Cell((byte) 2, three(s), C.core(), n > 0 ? three(i) : C.small(),"
        + " C.pairs());",
    "Cell R = own[i];\nown[i] = m.cells()[J];\ns += R.small()[K];",
    "Cell R = C;\nown[i] = new Cell((byte) s, R.spare(), R.core(), three(s), R.pairs());",
    "int[] R = new int[5];\n"
        + "set(R, K, s);\n"
        + "own[i] = new Cell((byte) 1, three(n), new Core(s > 0, R), C.small(), new Pair[]"
        + " {bodies[i].pair, C.pairs()[1]});"
  };

  private final SplittableRandom random;
  private int names;

  private ParameterGenerator(long seed) {
    this.random = new SplittableRandom(seed);
  }

  static Program random(long seed) {
    String name = "Parameters" + seed;
    String body = new ParameterGenerator(seed).body();
    return new Program(
        name,
        TEMPLATE.replace("NAME", name).replace("WIDTH", "" + (3 + seed % 3)).replace("BODY", body),
        0);
  }

  private String body() {
    // A kernel may change inner arrays or replace their records, but not both.
    String[] writes = random.nextBoolean() ? CHANGES : REPLACEMENTS;
    StringBuilder text = new StringBuilder();
    for (int i = random.nextInt(3, 8); i > 0; i--) {
      text.append(fill(pick(random.nextInt(3) == 0 ? writes : READS))).append('\n');
    }
    return text + "out[i] += s;\n";
  }

  private String fill(String template) {
    String name = "r" + names++;
    StringBuilder text = new StringBuilder();
    for (String part : template.split("\\b")) {
      text.append(
          switch (part) {
            case "C" -> fill(pick("own[i]", "m.cells()[J]"));
            case "J" -> pick("i", "i", "i + 1", "i / 2", "n");
            case "K" -> pick("0", "1", "(i & 1)", "(s & 1)", "n / 2", "n");
            case "R" -> name;
            default -> part;
          });
    }
    return text.toString();
  }

  private String pick(String... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
