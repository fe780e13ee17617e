package dev.cudakernel.suite.differential;

import java.util.Arrays;
import java.util.List;

/** The types of generated programs. The numeric ones stand in the order of their promotion. */
enum Kind {
  BYTE("byte"),
  SHORT("short"),
  CHAR("char"),
  INT("int"),
  LONG("long"),
  FLOAT("float"),
  DOUBLE("double"),
  BOOLEAN("boolean"),
  RECORD("Mixed"),
  ENUM("Colour"),
  ARRAY("int[]"),
  GRID("long[][]");

  static final List<Kind> INTEGERS = List.of(BYTE, SHORT, CHAR, INT, LONG);
  static final List<Kind> NUMBERS = List.of(BYTE, SHORT, CHAR, INT, LONG, FLOAT, DOUBLE);

  final String java;

  Kind(String java) {
    this.java = java;
  }

  static Kind named(String java) {
    return Arrays.stream(values()).filter(kind -> kind.java.equals(java)).findAny().orElseThrow();
  }

  /** The types that convert to this one without a cast. */
  List<Kind> narrower() {
    return compareTo(INT) < 0 || !NUMBERS.contains(this)
        ? List.of(this)
        : NUMBERS.subList(0, NUMBERS.indexOf(this) + 1);
  }

  /** A long that tells a value from others, with all NaNs alike. */
  String digest(String value) {
    return switch (this) {
      case FLOAT, DOUBLE -> "Double.doubleToLongBits(" + value + ")";
      case BOOLEAN -> "(" + value + " ? 3 : 5)";
      case RECORD -> value + ".weigh()";
      case ENUM -> value + ".ordinal()";
      case ARRAY -> "digest(" + value + ")";
      case GRID -> "(" + value + "[0][0] + 3 * " + value + "[1][1] + 5 * " + value + "[0][1])";
      default -> value;
    };
  }
}
