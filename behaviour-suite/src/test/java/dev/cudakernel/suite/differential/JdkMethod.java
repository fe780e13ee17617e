package dev.cudakernel.suite.differential;

import static java.util.stream.Collectors.joining;

import dev.cudakernel.processor.front.JdkMethods;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A method of the processor's table whose result is exactly defined. */
record JdkMethod(String name, List<Kind> parameters, Kind result) {
  /** Approximations, and what would let the payload or the sign of a NaN show. */
  private static final Pattern INEXACT =
      Pattern.compile(
          "Math\\.(a?sinh?|a?cosh?|a?tan[h2]?|exp(m1)?|log(10|1p)?|cbrt|hypot|pow|copySign)\\(.*|.*Raw.*");

  static final List<JdkMethod> ALL =
      JdkMethods.signatures().stream()
          .filter(s -> !INEXACT.matcher(s).matches())
          .flatMap(JdkMethod::resolve)
          .toList();

  /** Nothing for a method that this JDK lacks. */
  private static Stream<JdkMethod> resolve(String signature) {
    try {
      String owner = signature.substring(0, signature.indexOf('.'));
      return Arrays.stream(Class.forName("java.lang." + owner).getMethods())
          .filter(
              m ->
                  signature.equals(
                      owner
                          + "."
                          + m.getName()
                          + Arrays.stream(m.getParameterTypes())
                              .map(Class::getName)
                              .collect(joining(",", "(", ")"))))
          .map(
              m ->
                  new JdkMethod(
                      owner + "." + m.getName(),
                      Arrays.stream(m.getParameterTypes())
                          .map(p -> Kind.named(p.getName()))
                          .toList(),
                      Kind.named(m.getReturnType().getName())));
    } catch (ClassNotFoundException e) {
      throw new AssertionError(e);
    }
  }
}
