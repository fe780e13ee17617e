package dev.cudakernel.processor.ir;

import org.jspecify.annotations.Nullable;

/**
 * An exception.
 *
 * @param type the binary name of its class
 * @param message in which {0} and {1} stand for the fault's values, if it has any
 */
public record Thrown(String type, @Nullable String message) {
  public static final Thrown BAD_INDEX =
      new Thrown(
          ArrayIndexOutOfBoundsException.class.getName(), "Index {0} out of bounds for length {1}");
  public static final Thrown DIVISION_BY_ZERO = arithmetic("/ by zero");

  public static Thrown arithmetic(String message) {
    return new Thrown(ArithmeticException.class.getName(), message);
  }
}
