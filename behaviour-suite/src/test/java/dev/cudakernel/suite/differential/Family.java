package dev.cudakernel.suite.differential;

import java.util.List;
import java.util.stream.Stream;

/**
 * What the enumerated expressions of one type are made of. In an operation, each {@code #} is an
 * operand, and {@code #!} repeats the last operand. All give a value of the type.
 *
 * @param operands the type that the variables are loaded as
 * @param variable turns a variable into a value
 * @param widths the types that a result is stored as
 * @param results each turns a value into a number
 * @param comparisons the conditions of a select
 */
record Family(
    Kind operands,
    String variable,
    List<String> constants,
    List<String> unary,
    List<String> commutative,
    List<String> others,
    List<String> comparisons,
    List<Kind> widths,
    List<String> results) {
  private static final List<Kind> INTEGER_WIDTHS =
      List.of(Kind.BYTE, Kind.SHORT, Kind.INT, Kind.LONG);
  private static final List<String> COMPARISONS = List.of("# < #", "# <= #", "# == #");

  static final List<Family> ALL =
      List.of(
          integers(Kind.INT, "#", "(int) (float) #"),
          integers(Kind.LONG, "#", "(long) (int) #"),
          integers(Kind.SHORT, "(short) (#)", "(int) (float) #"),
          integers(Kind.BYTE, "(byte) (#)", "# & 255"),
          reals(Kind.FLOAT, "(float) Math.sqrt(#)"),
          reals(Kind.DOUBLE, "(double) (float) #"),
          smallFloats("Half"),
          smallFloats("BFloat16"),
          pairs("Half2", "Half"),
          pairs("BFloat16x2", "BFloat16"));

  /** {@code narrowing} follows each operation, so that a compiler may compute in fewer bits. */
  private static Family integers(Kind kind, String narrowing, String ownCast) {
    String wide = kind == Kind.LONG ? "(long) " : "(int) ";
    String box = kind == Kind.LONG ? "Long" : "Integer";
    return new Family(
        kind,
        "#",
        Stream.of("0", "0", "1", "-1", "2", "-2", "3", "7", "8", "16", "31", "255", "-128", "65535")
            .map(constant -> kind == Kind.LONG ? constant + "L" : constant)
            .toList(),
        each(
            narrowing,
            "-#",
            "~#",
            "Math.abs(#)",
            wide + "(byte) #",
            wide + "(short) #",
            wide + "(char) #",
            ownCast),
        each(
            narrowing,
            "# + #",
            "# * #",
            "Math.min(#, #)",
            "Math.max(#, #)",
            "# & #",
            "# | #",
            "# ^ #",
            wide + "(# == # ? 1 : 0)"),
        each(
            narrowing,
            "# - #",
            "# / (# == 0 ? 1 : #!)",
            "# % (# == 0 ? 1 : #!)",
            "# << #",
            "# >> #",
            "# >>> #",
            wide + "(# < # ? 1 : 0)"),
        Stream.concat(COMPARISONS.stream(), Stream.of(box + ".compareUnsigned(#, #) < 0")).toList(),
        INTEGER_WIDTHS,
        List.of("#"));
  }

  private static Family reals(Kind kind, String ownOperation) {
    String cast = "(" + kind.java + ") ";
    return new Family(
        kind,
        "#",
        Stream.of("0.0", "-0.0", "1", "-1", "2", "-2", "0.5", "3", "255", "(1 / 0.0)", "(0 / 0.0)")
            .map(constant -> cast + constant)
            .toList(),
        List.of(
            "-#",
            "Math.abs(#)",
            cast + "(int) #",
            cast + "(long) #",
            cast + "(byte) #",
            ownOperation),
        List.of("# + #", "# * #", "Math.min(#, #)", "Math.max(#, #)", cast + "(# == # ? 1 : 0)"),
        List.of("# - #", "# / #", "# % #", cast + "(# < # ? 1 : 0)", cast + "(# <= # ? 1 : 0)"),
        COMPARISONS,
        List.of(kind, kind, Kind.BYTE, Kind.SHORT, Kind.INT, Kind.LONG, Kind.FLOAT, Kind.DOUBLE),
        List.of("#"));
  }

  private static Family smallFloats(String type) {
    String of = type + ".of(";
    String ofBits = "new " + type + "((short) ";
    return new Family(
        Kind.SHORT,
        "new " + type + "(#)",
        Stream.of("0f", "-0f", "1f", "-1f", "2f", "0.5f").map(value -> of + value + ")").toList(),
        List.of(
            of + "-#.toFloat())",
            of + "Math.abs(#.toFloat()))",
            of + "(int) #.toFloat())",
            of + "#.bits())",
            ofBits + "(#.bits() ^ 0x8000))",
            ofBits + "(#.bits() & 0x7FFF))",
            ofBits + "(byte) #.bits())"),
        List.of(
            "#.plus(#)",
            "#.times(#)",
            of + "Math.min(#.toFloat(), #.toFloat()))",
            of + "Math.max(#.toFloat(), #.toFloat()))",
            of + "#.toFloat() * #.toFloat())",
            ofBits + "Math.max(#.bits(), #.bits()))"),
        List.of("#.minus(#)", "#.fma(#, #!)", of + "#.toFloat() / #.toFloat())"),
        List.of("#.toFloat() < #.toFloat()", "#.toFloat() == #.toFloat()", "#.bits() < #.bits()"),
        List.of(Kind.BYTE, Kind.SHORT, Kind.INT, Kind.LONG, Kind.FLOAT),
        List.of("#.bits()", "#.bits()", "#.bits() >> 8", "#.toFloat()"));
  }

  private static Family pairs(String type, String part) {
    String of = type + ".of(";
    return new Family(
        Kind.INT,
        "new " + type + "(#)",
        Stream.of("0f, -0f", "1f, 1f", "-1f, 2f").map(values -> of + values + ")").toList(),
        List.of(
            of + "#.high(), #!.low())",
            of + "#.low().toFloat(), -#!.high().toFloat())",
            of + "#.low().times(#!.high()), " + part + ".of(1f))",
            "new " + type + "(#.bits() ^ 0x80008000)"),
        List.of("#.plus(#)", "#.times(#)"),
        List.of("#.minus(#)", "#.fma(#, #!)", of + "#.low(), #.high())"),
        List.of("#.low().toFloat() < #.high().toFloat()"),
        INTEGER_WIDTHS,
        List.of("#.bits()", "#.low().bits()", "#.high().bits()", "#.high().toFloat()"));
  }

  private static List<String> each(String around, String... operations) {
    return Stream.of(operations).map(operation -> around.replace("#", operation)).toList();
  }
}
