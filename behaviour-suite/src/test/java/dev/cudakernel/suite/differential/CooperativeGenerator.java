package dev.cudakernel.suite.differential;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/**
 * Writes grid kernels with barriers, warp calls and spin loops, in loops, branches and helpers.
 * They have no races, so each has one right result. The thread that {@code bad} names may fault.
 */
final class CooperativeGenerator {
  static final int BLOCKS = 3;
  static final int THREADS = 96;

  private static final String TEMPLATE =
      """
      import static dev.cudakernel.Gpu.*;
      import dev.cudakernel.*;
      import java.util.function.*;
      public class NAME {
        private static final int[] TABLE = {3, 1, 4, 1, 5};
        private record Pair(int low, long high) {
          private Pair turned(int by) { return new Pair(Warp.shuffleXor(low, by), high + low); }
        }
        static class Mixer {
          private double sum;
          int mix(int[] tile, int value) { sum += value & 255; return pass(tile, value, 5) + (int) sum; }
        }
        static final class Twice extends Mixer {
          @Override int mix(int[] tile, int value) { return super.mix(tile, super.mix(tile, value)); }
        }
        private static int pass(int[] tile, int value, int distance) {
          tile[threadIdx.x()] = value;
          syncThreads();
          int other = tile[(threadIdx.x() + distance) % tile.length];
          syncThreads();
          return other;
        }
        static int halve(int[] tile, int value, int depth) {
          return depth == 0 ? value : 1 + halve(tile, pass(tile, value, depth), depth - 1);
        }
        static int apply(IntUnaryOperator step, int value) { return step.applyAsInt(value) + 1; }
        static <T> T twice(T value, UnaryOperator<T> step) { return step.apply(step.apply(value)); }
        private static final IntUnaryOperator ROTATE = x -> Warp.shuffleXor(x, 9);
        static final class Sample {
          final int value;
          Sample(int[] tile, int own) { value = pass(tile, own, 1); }
        }
        static int even(int[] tile, int value, int n) { return n == 0 ? pass(tile, value, 1) : 1 + odd(tile, value, n - 1); }
        static int odd(int[] tile, int value, int n) { return 2 * even(tile, value, n - 1); }
        static void until(BooleanSupplier done) { while (!done.getAsBoolean()) {} }
        enum Way {
          UP { int go(int[] tile, int value) { return pass(tile, value, 1); } },
          ACROSS { int go(int[] tile, int value) { return Warp.shuffleXor(value, 16); } };
          abstract int go(int[] tile, int value);
        }
      HELPERS
        @CudaKernel(blockDim = 96, maxDepth = 4) public static void run(int bad, int[] out) {
          int[] tile = Shared.ints(96);
          int[] turn = Shared.ints(1);
          int t = threadIdx.x();
          int s = t * 31 + blockIdx.x();
          long w = s;
          float f = t;
          tile[t] = 0;
          if (t == 0) turn[0] = 0;
          syncThreads();
      BODY    out[blockIdx.x() * 96 + t] = s + (int) (w ^ w >>> 32) + Float.floatToIntBits(f);
        }
      }
      """;

  private static final String[] STEPS = {
    "s = 3 * s + pass(tile, s, N);",
    "s += syncThreadsCount((s & N) == 0);",
    "w = w * 7 + Warp.shuffleDown(w + s, N) - Warp.shuffleUp(-1, s, N, 8);",
    "f = f / 2 + Warp.reduceAdd(f) / 64;",
    "s ^= Warp.ballot(s % 3 == 0) + Warp.matchBit(s, 4) + Warp.matchByte(s & 0x183) +"
        + " Warp.reduceMax(s);",
    "if ((t & 2) == 0) s += Warp.shuffleXor(0x33333333, s, 1, 32); else s -="
        + " Warp.ballot(0xCCCCCCCC, s > w);",
    "if (t / 32 == N % 3) s = Warp.shuffle(s, N) + TABLE[N % 5];",
    "Pair V = new Pair(Warp.shuffle(s, N), w).turned(N);\n"
        + "w += Warp.shuffleUp(V, 1).high() + V.low;",
    "int[] V = {s, Warp.shuffleXor(s, N), pass(tile, t, N)};\ns = V[t % 3];",
    "s += new Mixer().mix(tile, s) + new Twice().mix(tile, t);",
    "w += switch (blockIdx.x()) { case 0 -> pass(tile, s, N); case 1 -> Warp.reduceAdd(w); default"
        + " -> 9L; };",
    "if (t == 64) Atomic.setRelease(turn, 0, 1);\n"
        + "if (t == 3) while (Atomic.getAcquire(turn, 0) == 0) {}\n"
        + "syncThreads();\n"
        + "if (t == 0) Atomic.setOpaque(turn, 0, 0);\n"
        + "syncThreads();",
    "int V = t;\n"
        + "s = apply(x -> pass(tile, x + V, N) + TABLE[V + blockIdx.x() * 96 == bad ? -1 : 0], s);",
    "s += halve(tile, s, 2) + even(tile, s, 2);",
    "s += Way.values()[blockIdx.x() % 2].go(tile, s) + Way.UP.go(tile, t);",
    "if (t == 70) Atomic.setRelease(turn, 0, 1);\n"
        + "if (t < 2) until(() -> Atomic.getAcquire(turn, 0) == 1);\n"
        + "syncThreads();\n"
        + "if (t == 0) Atomic.setOpaque(turn, 0, 0);\n"
        + "syncThreads();",
    "if (blockIdx.x() == 0) {"
        + "w = w * 3 + Warp.shuffleXor(s++, N); f += Warp.shuffle(f, N) / 8;".repeat(20)
        + "}",
    "Mixer V = blockIdx.x() == 1 ? new Twice() : new Mixer();\ns += V.mix(tile, s);",
    "w += twice(new Pair(s, w), p -> p.turned(N)).high() + apply(Warp::reduceOr, s) + apply(x ->"
        + " -x, s);",
    "s += TABLE[blockIdx.x() * 96 + t == bad ? 5 + N : 0];",
    "s += 100 / (blockIdx.x() * 96 + t - bad);",
    "if (blockIdx.x() * 96 + t == bad) throw new IllegalStateException(\"thread \" + t);"
  };

  /** These wait in code that has no resumable form. */
  private static final String[] BLOCKING_STEPS = {
    "s += new Sample(tile, s).value;", "s = apply(ROTATE, s);"
  };

  private final SplittableRandom random;
  private final boolean mayBlock;
  private final List<String> helpers = new ArrayList<>();
  private int names;

  private CooperativeGenerator(long seed) {
    this.random = new SplittableRandom(seed);
    this.mayBlock = mayBlock(seed);
  }

  static boolean mayBlock(long seed) {
    return seed % 5 == 4;
  }

  static Program random(long seed) {
    CooperativeGenerator generator = new CooperativeGenerator(seed);
    // Whole warps leave, since a shuffle from a lane that has returned gives anything.
    String body =
        generator.block(0)
            + (seed % 2 == 0 ? "if (t / 32 == 1 && blockIdx.x() != 1) return;\n" : "")
            + generator.block(0);
    String name = "Cooperative" + seed;
    return new Program(
        name,
        TEMPLATE
            .replace("NAME", name)
            .replace("HELPERS", String.join("", generator.helpers))
            .replace("BODY", body),
        0);
  }

  private String block(int depth) {
    StringBuilder text = new StringBuilder();
    for (int i = random.nextInt(1, 4); i > 0; i--) {
      text.append(statement(depth)).append('\n');
    }
    return text.toString();
  }

  private String statement(int depth) {
    String name = "v" + names++;
    return switch (depth < 3 ? random.nextInt(10) : 9) {
      case 0 ->
          "for (int %1$s = 0; %1$s <= blockIdx.x(); %1$s++) {\n%2$s}"
              .formatted(name, block(depth + 1));
      case 1 ->
          "for (long %1$s = 0; ; %1$s++) {\n%2$sif (%1$s == 1 || syncThreadsOr(s %% 97 == 0)) break;\n}"
              .formatted(name, block(depth + 1));
      case 2 ->
          "if (blockIdx.x() == 1) {\n%s} else {\n%s}".formatted(block(depth + 1), block(depth + 1));
      case 3, 4 -> callOfNewHelper(name, depth);
      default ->
          pick(mayBlock && random.nextInt(4) == 0 ? BLOCKING_STEPS : STEPS)
              .replaceAll("\\bV\\b", name)
              .replaceAll("\\bN\\b", "" + random.nextInt(1, 20));
    };
  }

  private String callOfNewHelper(String name, int depth) {
    // A long helper is not inlined, and so gets a form of its own.
    String padding = random.nextBoolean() ? "s = s * 5 + t; w ^= s;".repeat(90) : "";
    String body = block(depth + 1);
    helpers.add(
        "%s static long %s(int[] tile, int[] turn, int bad, int t, int s, long w, float f) {\n%s\n%sif (blockIdx.x() == 2) return w;\n%sreturn s + w + (long) f;\n}\n"
            .formatted(pick("private", "", "public"), name, padding, body, block(3)));
    return "w = w / 3 + " + name + "(tile, turn, bad, t, s, w, f);";
  }

  private String pick(String... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
