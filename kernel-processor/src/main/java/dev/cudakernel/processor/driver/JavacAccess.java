package dev.cudakernel.processor.driver;

import java.lang.reflect.Field;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import javax.annotation.processing.ProcessingEnvironment;

/** Finds javac's own processing environment, which IntelliJ and Gradle wrap in theirs. */
public final class JavacAccess {
  private static final int MAX_WRAPPERS = 8;

  private JavacAccess() {}

  /** Empty under another compiler. */
  public static Optional<ProcessingEnvironment> unwrap(ProcessingEnvironment environment) {
    return search(environment, MAX_WRAPPERS);
  }

  private static Optional<ProcessingEnvironment> search(Object candidate, int depth) {
    if (candidate instanceof ProcessingEnvironment environment
        && candidate.getClass().getName().startsWith("com.sun.tools.javac.")) {
      return Optional.of(environment);
    }
    if (depth == 0) {
      return Optional.empty();
    }
    Object wrapper =
        Proxy.isProxyClass(candidate.getClass())
            ? Proxy.getInvocationHandler(candidate)
            : candidate;
    return Stream.<Class<?>>iterate(wrapper.getClass(), Objects::nonNull, Class::getSuperclass)
        .flatMap(type -> Arrays.stream(type.getDeclaredFields()))
        .flatMap(field -> environmentIn(field, wrapper).stream())
        .flatMap(inner -> search(inner, depth - 1).stream())
        .findFirst();
  }

  private static Optional<Object> environmentIn(Field field, Object wrapper) {
    try {
      return field.trySetAccessible()
          ? Optional.ofNullable(field.get(wrapper)).filter(ProcessingEnvironment.class::isInstance)
          : Optional.empty();
    } catch (IllegalAccessException e) {
      return Optional.empty();
    }
  }
}
