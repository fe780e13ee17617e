package dev.cudakernel.suite.differential;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/**
 * Enumerates loops by the type, start, test and step of their counter {@code k}, and by their
 * second exit. In all the text here, T is the counter's type, and MAX and MIN are its extremes.
 */
final class LoopShapes {
  private static final List<Kind> COUNTERS =
      List.of(Kind.INT, Kind.LONG, Kind.SHORT, Kind.BYTE, Kind.CHAR);
  private static final List<String> STARTS = List.of("a", "a + 1", "0", "MAX - 2", "MIN + 2");
  private static final List<String> TESTS = List.of("<", "<=", ">", ">=", "!=");
  private static final List<String> LIMITS = List.of("a", "b", "(T) (a + 3)", "0", "MAX", "MIN");
  private static final List<String> STEPS =
      List.of(
          "k++",
          "k--",
          "k += 2",
          "k -= 3",
          "k += c",
          "k += MAX / 3 * 2",
          "k *= 2",
          "k >>= 1",
          "k = (T) (first + n)",
          "k = (T) (first - 2 * n)");

  /** Each bounds the passes, so that every loop ends. */
  private static final List<String> FORMS =
      List.of(
          "for (; TEST && n < 5; STEP) { BODY }",
          "for (; TEST; STEP) { BODY if (n > (d & 15)) break; }",
          "for (; n < (d & 15); STEP) { BODY if (!(TEST)) break; }",
          "do { BODY STEP; } while (TEST && n < 40);",
          "for (int pass = (int) d & 7; pass > 0; pass--, STEP) { if (TEST) { BODY } }");

  /** A loop that only counts, or only leaves its counter behind, may be replaced by a formula. */
  private static final List<String> RESULTS = List.of("n", "n", "k", "sum", "sum + 31 * k + n");

  private final SplittableRandom random;
  private final List<Shape> shapes = new ArrayList<>();

  private LoopShapes(long seed) {
    this.random = new SplittableRandom(seed);
  }

  static List<Shape> all(long seed) {
    LoopShapes loops = new LoopShapes(seed);
    for (Kind counter : COUNTERS) {
      for (String start : STARTS) {
        for (String test : TESTS) {
          LIMITS.forEach(limit -> loops.addBounded(counter, start, "k " + test + " " + limit));
        }
      }
      loops.addWithOneExit(counter);
    }
    return loops.shapes;
  }

  private void addBounded(Kind counter, String start, String test) {
    for (String step : STEPS) {
      for (String form : FORMS) {
        String result = RESULTS.get(random.nextInt(RESULTS.size()));
        add(counter, start, form.replace("TEST", test).replace("STEP", step), result);
      }
    }
  }

  /** These end by themselves within some thousands of passes, though their limits may wrap. */
  private void addWithOneExit(Kind counter) {
    List<String> heads =
        List.of(
            "k < (T) (a + (b & 15)); k++",
            "k != (T) (a + (b & 15)); k++",
            "k > (T) (a - (b & 15)); k--",
            "k != (T) (a - (b & 15)); k--",
            "k != (T) (a + 3 * (b & 15)); k += 3",
            "(T) (k - a) < (b & 63); k += (c & 7) + 1",
            "k >= a && k != (T) (a + 100); k++",
            "k <= a && k != (T) (a - 100); k--",
            "k != 0; k <<= 1",
            "k > 0; k *= 2",
            "k > 0; k >>= 1",
            "k != 0; k /= 2",
            "k != 0; k &= k - 1",
            "k > 0; k += MAX / 20",
            "k < 0; k -= MAX / 20");
    for (String head : heads) {
      addWithEachResult(counter, "for (; " + head + ") { BODY }");
    }
    // A long stride crosses the whole type in few passes, whichever way it goes, and ends in time
    // since the values that leave the loop are more than a stride wide.
    for (String test : List.of("<", "<=", ">", ">=")) {
      for (String limit : List.of("(b >> 1)", "0", "MAX / 2", "MIN / 2 + 1")) {
        for (String stride : List.of("MAX / 5", "MAX / 100", "MAX / 5000 + 1")) {
          for (String step : List.of("k += " + stride, "k -= " + stride)) {
            String goesOn = "k " + test + " " + limit;
            if (counter != Kind.CHAR) {
              addWithEachResult(counter, "for (; " + goesOn + "; " + step + ") { BODY }");
              addWithEachResult(counter, "do { BODY " + step + "; } while (" + goesOn + ");");
            }
          }
        }
      }
    }
  }

  private void addWithEachResult(Kind counter, String loop) {
    RESULTS.stream().distinct().forEach(result -> add(counter, "a", loop, result));
  }

  private void add(Kind counter, String start, String loop, String result) {
    String box =
        switch (counter) {
          case INT -> "Integer";
          case LONG -> "Long";
          case SHORT -> "Short";
          case BYTE -> "Byte";
          default -> "Character";
        };
    String text =
        ("int n = 0; long sum = 0; T k = (T) (" + start + "), first = k; " + loop + " ")
            .replace("BODY", result.contains("sum") ? "n++; sum += k;" : "n++;")
            .replace("T", counter.java)
            .replace("MAX", box + ".MAX_VALUE")
            .replace("MIN", box + ".MIN_VALUE");
    shapes.add(new Shape(counter, result.equals("n") ? Kind.INT : Kind.LONG, text, result));
  }
}
