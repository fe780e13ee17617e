package dev.cudakernel.suite.differential;

import static java.util.stream.Collectors.joining;

import dev.cudakernel.suite.differential.Scope.Local;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Writes the members of a random, well-typed program. Every loop has a counter of its own and every
 * jump stands under an if, so the program ends and nothing in it is unreachable.
 */
final class StatementGenerator {
  private static final String FIXED_MEMBERS =
      """
        static final int ANSWER = 6 * 7;
        static final double ROOT = Math.sqrt(ANSWER);
        static final IntBinaryOperator MIX = (a, b) -> a * 31 + b;
        private static final short[] TABLE = {4, -5, 32767, ANSWER};
        interface Weighable { long weigh(); }
        enum Colour implements Weighable {
          RED, GREEN, BLUE;
          Colour next() { return switch (this) { case RED -> GREEN; case GREEN -> BLUE; case BLUE -> RED; }; }
          public long weigh() { return ordinal() * 7L; }
        }
        record Mixed(byte tag, double weight, Colour colour) implements Weighable {
          static final Mixed UNIT = new Mixed((byte) 1, 1, Colour.GREEN);
          Mixed { tag |= 1; }
          Mixed plus(Mixed o) { return new Mixed((byte) (tag + o.tag), weight + o.weight(), o.colour.next()); }
          public long weigh() { return tag + Double.doubleToLongBits(weight) * 3 + colour.weigh(); }
        }
        record Pair<A, B>(A first, B second) { Pair<B, A> swap() { return new Pair<>(second, first); } }
        static <T extends Weighable> long weigh(T value) { return value.weigh(); }
        static int[] spread(long n) { return new int[] {(int) n, (short) n, (int) (n >> 32), 1}; }
        static int fold(int[] values, IntBinaryOperator op) { int r = 1; for (int v : values) r = op.applyAsInt(r, v); return r; }
        static long digest(int[] values) { return fold(values, MIX); }
      """;

  private static final int EXPRESSION_DEPTH = 3;
  private static final List<Kind> KINDS = List.of(Kind.values());

  private final Scope scope;
  private final ExpressionGenerator expressions;
  private List<String> jumps = new ArrayList<>();

  /** Inside an expression everything stays on one line, so that a fault's line is not in doubt. */
  private String lineEnd = "\n";

  StatementGenerator(long seed) {
    scope = new Scope(seed);
    expressions = new ExpressionGenerator(scope, this::sealedBlock);
  }

  String members() {
    StringBuilder text = new StringBuilder(FIXED_MEMBERS);
    for (int i = scope.random.nextInt(3); i > 0; i--) {
      List<Kind> parameters =
          Stream.generate(() -> scope.pick(KINDS.subList(0, 11))).limit(3).toList();
      Scope.Helper helper =
          new Scope.Helper("helper" + i, parameters, scope.pick(KINDS.subList(0, 10)));
      text.append(method(helper, 3));
      scope.helpers.add(helper);
    }
    return text
        + method(
            new Scope.Helper(
                "main", List.of(Kind.LONG, Kind.LONG, Kind.DOUBLE, Kind.DOUBLE), Kind.LONG),
            7);
  }

  private String method(Scope.Helper method, int length) {
    scope.locals = new ArrayList<>();
    String parameters = method.parameters().stream().map(this::declare).collect(joining(", "));
    scope.locals.add(new Local("hash", Kind.LONG, true, false));
    Supplier<String> result =
        () ->
            "return "
                + (method.result() == Kind.LONG
                    ? "hash"
                    : expressions.assignable(method.result(), 2))
                + ";";
    jumps = new ArrayList<>(method.result() == Kind.LONG ? List.of("return hash;") : List.of());
    return "static "
        + method.result().java
        + " "
        + method.name()
        + "("
        + parameters
        + ") {\nlong hash = 1;\n"
        + statements(length, 2)
        + digestOf(scope.locals)
        + result.get()
        + "\n}\n";
  }

  /** An array variable keeps its array, since one that outlived its loop would be refused. */
  private String declare(Kind kind) {
    boolean isFinal = kind == Kind.ARRAY || kind == Kind.GRID || scope.chance(30);
    Local local = new Local(scope.freshName(), kind, !isFinal, isFinal);
    scope.locals.add(local);
    return (isFinal ? "final " : "") + kind.java + " " + local.name();
  }

  private String digestOf(List<Local> locals) {
    return locals.stream()
        .map(local -> observe(local.kind().digest(local.name())))
        .collect(joining());
  }

  private String observe(String value) {
    boolean inSight = scope.locals.stream().anyMatch(local -> local.name().equals("hash"));
    return inSight ? "hash = hash * 31 + " + value + ";" + lineEnd : "";
  }

  private String sealedBlock(int depth) {
    List<String> outerJumps = jumps;
    String outerEnd = lineEnd;
    jumps = new ArrayList<>();
    lineEnd = " ";
    String text = depth > 1 ? statements(1, 1) : "";
    jumps = outerJumps;
    lineEnd = outerEnd;
    return text;
  }

  private String statements(int count, int depth) {
    return IntStream.range(0, count).mapToObj(i -> statement(depth) + lineEnd).collect(joining());
  }

  private String block(int depth, String... newJumps) {
    List<String> outer = jumps;
    jumps = Stream.concat(outer.stream(), Stream.of(newJumps)).toList();
    int known = scope.locals.size();
    String text =
        scope.nested(
            l -> true,
            () ->
                statements(1 + scope.random.nextInt(2), depth - 1)
                    + digestOf(scope.locals.subList(known, scope.locals.size())));
    jumps = outer;
    return "{" + lineEnd + text + "}";
  }

  private String value(Kind kind) {
    return expressions.of(kind, lineEnd.equals(" ") ? 1 : EXPRESSION_DEPTH);
  }

  private String statement(int depth) {
    Kind kind = scope.pick(KINDS);
    return switch (scope.random.nextInt(depth > 0 ? 14 : 8)) {
      case 0, 1, 2 -> declaration(kind);
      case 3, 4 -> expressions.effect(scope.pick(KINDS.subList(0, 10)), 2).orElse("") + ";";
      case 5 -> observe(Kind.DOUBLE.digest(expressions.assignable(Kind.DOUBLE, 2))).strip() + ";";
      case 6 -> jumps.isEmpty() ? ";" : "if (" + value(Kind.BOOLEAN) + ") " + scope.pick(jumps);
      case 7 -> fault();
      case 8, 9 ->
          "if ("
              + value(Kind.BOOLEAN)
              + ") "
              + block(depth)
              + (scope.chance(50) ? " else " + block(depth) : "");
      case 10, 11 -> scope.nested(l -> true, () -> loop(depth));
      case 12 -> scope.nested(l -> true, () -> choice(depth));
      default -> {
        String label = scope.freshName();
        yield label + ": " + block(depth, "break " + label + ";");
      }
    };
  }

  private String declaration(Kind kind) {
    boolean inferred = scope.chance(15);
    String value =
        inferred
            ? value(kind)
            : expressions.assignable(kind, lineEnd.equals(" ") ? 1 : EXPRESSION_DEPTH);
    String declaration = declare(kind);
    return (inferred ? declaration.replace(kind.java + " ", "var ") : declaration)
        + " = "
        + value
        + ";";
  }

  private String fault() {
    String rare = "(" + value(Kind.INT) + " & 15) == 1";
    return scope.chance(50)
        ? "assert !(" + rare + ");"
        : "if (" + rare + ") throw new IllegalStateException(\"got \" + " + value(Kind.LONG) + ");";
  }

  private String loop(int depth) {
    String label = scope.freshName();
    String counter = scope.freshName();
    String[] exits = {"break;", "continue;", "break " + label + ";", "continue " + label + ";"};
    int form = scope.random.nextInt(4);
    String array = form == 3 ? value(Kind.ARRAY) : "";
    scope.locals.add(new Local(counter, Kind.INT, false, false));
    Supplier<String> more =
        () -> " < 3 && (" + expressions.of(Kind.BOOLEAN, 1) + " || " + counter + " < 2)";
    return switch (form) {
      case 0 ->
          label
              + ": for (int "
              + counter
              + " = 0; "
              + counter
              + more.get()
              + "; "
              + counter
              + "++"
              + expressions.effect(Kind.INT, 1).map(effect -> ", " + effect).orElse("")
              + ") "
              + block(depth, exits);
      case 1 ->
          "{ int "
              + counter
              + " = 0; "
              + label
              + ": while ("
              + counter
              + "++"
              + more.get()
              + ") "
              + block(depth, exits)
              + " }";
      case 2 ->
          "{ int "
              + counter
              + " = 0; "
              + label
              + ": do "
              + block(depth, exits)
              + " while (++"
              + counter
              + more.get()
              + "); }";
      default -> label + ": for (int " + counter + " : " + array + ") " + block(depth, exits);
    };
  }

  private String choice(int depth) {
    boolean onEnum = scope.chance(30);
    boolean arrows = scope.chance(40);
    List<String> labels =
        new ArrayList<>(
            onEnum ? List.of("case RED", "case BLUE") : List.of("case 0", "case 1, 3", "case -1"));
    labels.add(scope.random.nextInt(labels.size() + 1), "default");
    StringBuilder text =
        new StringBuilder(
            "switch (" + (onEnum ? value(Kind.ENUM) : value(Kind.INT) + " % 4") + ") {" + lineEnd);
    for (String label : labels) {
      text.append(label).append(arrows ? " -> " : ": ").append(block(depth, "break;"));
      text.append(!arrows && scope.chance(50) ? " break;" : "").append(lineEnd);
    }
    return text + "}";
  }
}
