package dev.cudakernel.testing.internal;

import java.lang.reflect.Constructor;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Copies values into the same classes of another loader: a kernel's arguments into the instrumented
 * classes, and its results back.
 */
final class CrossLoaderCopy {
  private CrossLoaderCopy() {}

  /**
   * A record, an enum constant or an array of them is copied. Anything else is the same on both
   * sides.
   */
  static @Nullable Object to(ClassLoader loader, @Nullable Object value) {
    if (value == null || !isInstrumented(value.getClass())) {
      return value;
    }
    try {
      Class<?> type =
          Class.forName(
              (value instanceof Enum<?> constant ? constant.getDeclaringClass() : value.getClass())
                  .getName(),
              false,
              loader);
      if (value instanceof Object[] array) {
        Object[] copy =
            (Object[]) java.lang.reflect.Array.newInstance(type.getComponentType(), array.length);
        Arrays.setAll(copy, i -> to(loader, array[i]));
        return copy;
      }
      return value instanceof Enum<?> constant
          ? constantOf(type, constant.name())
          : copy(value, type, loader);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(
          "The checking device cannot copy "
              + value
              + ". Its canonical constructor must accept its own components.",
          e);
    }
  }

  private static boolean isInstrumented(Class<?> type) {
    return type.isArray()
        ? isInstrumented(type.getComponentType())
        : !type.isPrimitive() && InstrumentingLoader.isInstrumented(type.getName());
  }

  private static Object constantOf(Class<?> type, String name) {
    return Stream.of(type.getEnumConstants())
        .filter(each -> ((Enum<?>) each).name().equals(name))
        .findAny()
        .orElseThrow();
  }

  private static Object copy(Object record, Class<?> type, ClassLoader loader)
      throws ReflectiveOperationException {
    RecordComponent[] components = type.getRecordComponents();
    @Nullable Object[] values = new Object[components.length];
    for (int i = 0; i < values.length; i++) {
      java.lang.reflect.Field field = record.getClass().getDeclaredField(components[i].getName());
      field.setAccessible(true);
      values[i] = to(loader, field.get(record));
    }
    Constructor<?> constructor =
        type.getDeclaredConstructor(
            Stream.of(components).map(RecordComponent::getType).toArray(Class<?>[]::new));
    constructor.setAccessible(true);
    return constructor.newInstance(values);
  }

  /**
   * What a kernel threw, as the class that its caller can catch, and without the checker's frames.
   */
  static Throwable thrown(ClassLoader loader, Throwable thrown) {
    Throwable result = thrown;
    if (thrown.getClass().getClassLoader() instanceof InstrumentingLoader) {
      try {
        String message = thrown.getMessage();
        Class<?> type = Class.forName(thrown.getClass().getName(), false, loader);
        Constructor<?> constructor =
            message == null
                ? type.getDeclaredConstructor()
                : type.getDeclaredConstructor(String.class);
        constructor.setAccessible(true);
        result =
            (Throwable)
                (message == null ? constructor.newInstance() : constructor.newInstance(message));
      } catch (ReflectiveOperationException e) {
        // Keep the instrumented exception, which has the same class name and message.
      }
    }
    result.setStackTrace(
        Stream.of(thrown.getStackTrace())
            .filter(
                frame -> !frame.getClassName().startsWith(CrossLoaderCopy.class.getPackageName()))
            .toArray(StackTraceElement[]::new));
    return result;
  }
}
