package dev.cudakernel.suite.differential;

import static dev.cudakernel.suite.differential.Kind.ARRAY;
import static dev.cudakernel.suite.differential.Kind.BOOLEAN;
import static dev.cudakernel.suite.differential.Kind.BYTE;
import static dev.cudakernel.suite.differential.Kind.DOUBLE;
import static dev.cudakernel.suite.differential.Kind.ENUM;
import static dev.cudakernel.suite.differential.Kind.GRID;
import static dev.cudakernel.suite.differential.Kind.INT;
import static dev.cudakernel.suite.differential.Kind.INTEGERS;
import static dev.cudakernel.suite.differential.Kind.LONG;
import static dev.cudakernel.suite.differential.Kind.NUMBERS;
import static dev.cudakernel.suite.differential.Kind.RECORD;
import static java.util.stream.Collectors.joining;

import dev.cudakernel.suite.differential.Scope.Local;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;

/**
 * Writes random expressions. Each has exactly the type that is asked for, and binds as a primary.
 */
final class ExpressionGenerator {
  /** How often an index or a divisor is left free to fault. */
  private static final int RISK_PERCENT = 10;

  private final Scope scope;
  private final IntFunction<String> sealedBlock;

  /** {@code sealedBlock} writes statements that no jump leaves, for a switch expression. */
  ExpressionGenerator(Scope scope, IntFunction<String> sealedBlock) {
    this.scope = scope;
    this.sealedBlock = sealedBlock;
  }

  /**
   * A value that can be assigned to the type. It may be narrower, or a choice without parentheses.
   */
  String assignable(Kind kind, int depth) {
    if (kind.narrower().size() > 1 && scope.chance(15)) {
      return of(BOOLEAN, depth - 1)
          + " ? "
          + of(scope.pick(kind.narrower()), depth - 1)
          + " : "
          + assignable(kind, depth - 1);
    }
    return of(scope.chance(70) ? kind : scope.pick(kind.narrower()), depth);
  }

  String of(Kind kind, int depth) {
    if (depth <= 0 || kind == GRID || scope.chance(12)) {
      return leaf(kind);
    }
    int next = depth - 1;
    return switch (scope.random.nextInt(16)) {
      case 0 -> "(" + of(BOOLEAN, next) + " ? " + of(kind, next) + " : " + of(kind, next) + ")";
      case 1 -> scope.chance(50) ? choice(kind, next) : leaf(kind);
      case 2 -> helperCall(kind, next);
      case 3, 4 ->
          kind == ARRAY
              ? leaf(kind)
              : effect(kind, next).map(text -> "(" + text + ")").orElseGet(() -> leaf(kind));
      case 5, 6 -> jdkCall(kind, next);
      default -> operation(kind, next);
    };
  }

  private String leaf(Kind kind) {
    Optional<Local> local = scope.find(l -> l.kind() == kind);
    if (local.isPresent() && (scope.chance(80) || kind == ARRAY)) {
      return local.get().name();
    }
    Optional<Local> number = scope.find(l -> NUMBERS.contains(l.kind()));
    return NUMBERS.contains(kind) && number.isPresent() && scope.chance(40)
        ? cast(kind, number.get().name())
        : literal(kind);
  }

  String literal(Kind kind) {
    return switch (kind) {
      case BOOLEAN -> scope.pick("true false");
      case INT ->
          "("
              + scope.pick(
                  "0 1 -1 2 3 7 31 32 33 255 -128 65536 16777217 Integer.MAX_VALUE"
                      + " Integer.MIN_VALUE ANSWER")
              + ")";
      case LONG ->
          "("
              + scope.pick(
                  "0L 1L -1L 63L 64L 4294967296L 9007199254740993L Long.MAX_VALUE Long.MIN_VALUE")
              + ")";
      case FLOAT ->
          "("
              + scope.pick(
                  "0f -0f 1f 0.1f -2.5f 1e30f Float.NaN Float.MIN_VALUE Float.NEGATIVE_INFINITY")
              + ")";
      case DOUBLE ->
          "("
              + scope.pick(
                  "0.0 -0.0 0.5 3.0 -0.1 1e19 Double.NaN Double.MIN_VALUE Double.MAX_VALUE ROOT")
              + ")";
      case RECORD -> "Mixed.UNIT";
      case ENUM -> "Colour." + scope.pick("RED GREEN BLUE");
      case ARRAY -> "new int[4]";
      case GRID -> "new long[2][2]";
      default -> cast(kind, literal(INT));
    };
  }

  private static String cast(Kind kind, String value) {
    return "((" + kind.java + ") " + value + ")";
  }

  private String operation(Kind kind, int depth) {
    return switch (kind) {
      case BOOLEAN -> condition(depth);
      case RECORD -> record(depth);
      case ENUM ->
          switch (scope.random.nextInt(3)) {
            case 0 -> of(ENUM, depth) + ".next()";
            case 1 -> "Colour.values()[" + index(depth, 1) + "]";
            default -> of(RECORD, depth) + ".colour()";
          };
      case ARRAY ->
          scope.chance(50)
              ? "spread(" + of(LONG, depth) + ")"
              : "new int[] {" + list(List.of(INT, INT, INT, INT), depth) + "}";
      default -> scope.chance(75) ? arithmetic(kind, depth) : cast(kind, part(depth));
    };
  }

  private String arithmetic(Kind kind, int depth) {
    if (kind.compareTo(INT) < 0 || scope.chance(15)) {
      return cast(kind, of(scope.pick(NUMBERS), depth));
    }
    boolean integer = INTEGERS.contains(kind);
    if (scope.chance(15)) {
      return "(" + scope.pick(integer ? "- + ~" : "- +") + of(kind, depth) + ")";
    }
    String op = scope.pick(integer ? "+ - * / % & | ^ << >> >>>" : "+ - * / %");
    boolean shift = op.startsWith("<") || op.startsWith(">");
    String own = of(kind, depth);
    String other = of(scope.pick(shift ? INTEGERS : kind.narrower()), depth);
    boolean swap = !shift && scope.chance(50);
    return "("
        + (swap ? other : own)
        + " "
        + op
        + " "
        + divisor(op, integer, swap ? own : other)
        + ")";
  }

  private String divisor(String op, boolean integer, String value) {
    return integer && "/%".contains(op) && !scope.chance(RISK_PERCENT)
        ? "(" + value + " | " + scope.pick("1 2") + ")"
        : value;
  }

  private String condition(int depth) {
    return switch (scope.random.nextInt(8)) {
      case 0 -> "(!" + of(BOOLEAN, depth) + ")";
      case 1, 2 ->
          "("
              + of(BOOLEAN, depth)
              + " "
              + scope.pick("&& || && || & | ^ == !=")
              + " "
              + of(BOOLEAN, depth)
              + ")";
      case 3 ->
          scope.chance(50)
              ? "(" + of(ENUM, depth) + " == " + of(ENUM, depth) + ")"
              : of(RECORD, depth) + ".equals(" + of(RECORD, depth) + ")";
      default ->
          "("
              + of(scope.pick(NUMBERS), depth)
              + " "
              + scope.pick("< <= > >= == !=")
              + " "
              + of(scope.pick(NUMBERS), depth)
              + ")";
    };
  }

  private String record(int depth) {
    return switch (scope.random.nextInt(4)) {
      case 0 -> of(RECORD, depth) + ".plus(" + of(RECORD, depth) + ")";
      case 1 -> "new Pair<>(" + of(ENUM, depth) + ", " + of(RECORD, depth) + ").swap().first()";
      default -> "new Mixed(" + list(List.of(BYTE, DOUBLE, ENUM), depth) + ")";
    };
  }

  /** A number that comes out of something else. */
  private String part(int depth) {
    return switch (scope.random.nextInt(9)) {
      case 0 -> of(RECORD, depth) + "." + scope.pick("tag() weight() weight");
      case 1 -> "TABLE[" + index(depth, 3) + "]";
      case 2 ->
          "weigh("
              + (scope.chance(50)
                  ? of(RECORD, depth)
                  : scope.chance(50)
                      ? of(ENUM, depth)
                      : "() -> " + captured(LONG, depth, List.of()))
              + ")";
      case 3 -> "fold(" + of(ARRAY, depth) + ", " + operator(depth) + ")";
      case 4 ->
          scope
              .find(l -> l.kind() == GRID)
              .map(grid -> gridElement(grid, depth))
              .orElse("TABLE.length");
      default -> "(" + of(ARRAY, depth) + ")[" + index(depth, 3) + "]";
    };
  }

  private String operator(int depth) {
    if (scope.chance(30)) {
      return scope.pick("Math::max Integer::sum Integer::rotateLeft MIX");
    }
    List<String> parameters = List.of(scope.freshName(), scope.freshName());
    return "(" + String.join(", ", parameters) + ") -> " + captured(INT, depth, parameters);
  }

  private String captured(Kind kind, int depth, List<String> parameters) {
    return scope.nested(
        Local::capturable,
        () -> {
          parameters.forEach(name -> scope.locals.add(new Local(name, INT, true, false)));
          return assignable(kind, depth);
        });
  }

  private String index(int depth, int mask) {
    return of(INT, depth) + " & " + (scope.chance(RISK_PERCENT) ? 2 * mask + 1 : mask);
  }

  private String gridElement(Local grid, int depth) {
    return grid.name() + "[" + index(depth, 1) + "][" + index(depth, 1) + "]";
  }

  /** An assignment, increment or decrement of this type, without parentheses. */
  Optional<String> effect(Kind kind, int depth) {
    Optional<String> place = scope.find(l -> l.kind() == kind && l.assignable()).map(Local::name);
    if (kind == INT && scope.chance(40)) {
      place =
          scope
              .find(l -> l.kind() == ARRAY)
              .map(array -> array.name() + "[" + index(depth - 1, 3) + "]");
    } else if (kind == LONG && scope.chance(30)) {
      place = scope.find(l -> l.kind() == GRID).map(grid -> gridElement(grid, depth - 1));
    }
    return place.map(target -> change(target, kind, depth));
  }

  private String change(String target, Kind kind, int depth) {
    if (kind == BOOLEAN && scope.chance(50)) {
      return target + " " + scope.pick("&= |= ^=") + " " + of(BOOLEAN, depth);
    }
    if (!NUMBERS.contains(kind) || scope.chance(30)) {
      return target + " = " + assignable(kind, depth);
    }
    if (scope.chance(30)) {
      return scope.chance(50) ? target + scope.pick("++ --") : scope.pick("++ --") + target;
    }
    Kind other = scope.pick(NUMBERS);
    boolean integer = INTEGERS.contains(kind) && INTEGERS.contains(other);
    String op = scope.pick(integer ? "+ - * / % & | ^ << >> >>>" : "+ - * / %");
    return target + " " + op + "= " + divisor(op, integer, of(other, depth));
  }

  private String choice(Kind kind, int depth) {
    boolean onEnum = scope.chance(30);
    String selector = onEnum ? of(ENUM, depth) : of(INT, depth) + " & 3";
    // javac takes a yield of some values in parentheses for a call.
    String name = scope.freshName();
    String block =
        scope.nested(
            l -> true,
            () ->
                "{ "
                    + sealedBlock.apply(depth)
                    + " var "
                    + name
                    + " = "
                    + of(kind, depth)
                    + "; yield "
                    + name
                    + "; }");
    return "(("
        + kind.java
        + ") switch ("
        + selector
        + ") { case "
        + (onEnum ? "RED" : "0, 2")
        + " -> "
        + of(scope.pick(kind.narrower()), depth)
        + "; "
        + (onEnum ? "case GREEN, BLUE" : "default")
        + " -> "
        + block
        + " })";
  }

  private String helperCall(Kind kind, int depth) {
    List<Scope.Helper> helpers =
        scope.helpers.stream().filter(helper -> helper.result() == kind).toList();
    if (helpers.isEmpty()) {
      return operation(kind, depth);
    }
    Scope.Helper helper = scope.pick(helpers);
    return helper.name() + "(" + list(helper.parameters(), depth) + ")";
  }

  private String jdkCall(Kind kind, int depth) {
    // Those that throw have programs of their own, and would end too many of these early.
    List<JdkMethod> methods =
        JdkMethod.ALL.stream()
            .filter(
                m ->
                    m.result() == kind
                        && !m.name().matches(".*(Exact|floor[DM].*|(divide|remainder)Unsigned)"))
            .toList();
    if (methods.isEmpty()) {
      return operation(kind, depth);
    }
    JdkMethod method = scope.pick(methods);
    return method.name()
        + method.parameters().stream().map(p -> of(p, depth)).collect(joining(", ", "(", ")"));
  }

  private String list(List<Kind> kinds, int depth) {
    return kinds.stream().map(kind -> assignable(kind, depth)).collect(joining(", "));
  }
}
