package dev.cudakernel.suite.differential;

/**
 * A few lines of Java that turn operands into one stored value.
 *
 * @param operands the type of the variables {@code a}, {@code b}, {@code c} and so on that it reads
 * @param stored the type that {@code result} is stored as
 * @param statements what comes before the result
 */
record Shape(Kind operands, Kind stored, String statements, String result) {
  static final String VARIABLES = "abcde";

  @Override
  public String toString() {
    return "%s: %s(%s) (%s)".formatted(operands.java, statements, stored.java, result);
  }
}
