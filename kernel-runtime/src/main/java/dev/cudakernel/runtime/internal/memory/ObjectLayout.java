package dev.cudakernel.runtime.internal.memory;

import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The fields of an ordinary class and of its superclasses, in the order of their names. */
final class ObjectLayout extends FieldLayout {
  private final Class<?> type;
  private final @Nullable Constructor<?> constructor;

  ObjectLayout(Class<?> type) {
    super(fieldsOf(type), List.of(type));
    this.type = type;
    this.constructor =
        Arrays.stream(type.getDeclaredConstructors())
            .filter(each -> each.getParameterCount() == 0)
            .map(each -> open(each, type))
            .findAny()
            .orElse(null);
  }

  /** Whether a class is the user's own, and is no record, enum, interface or abstract class. */
  static boolean suits(Class<?> type) {
    return !type.isPrimitive()
        && !type.isRecord()
        && !Enum.class.isAssignableFrom(type)
        && !Modifier.isAbstract(type.getModifiers())
        && !type.getName().matches("(java|javax|jdk)\\..*");
  }

  private static List<Field> fieldsOf(Class<?> type) {
    List<Field> fields = new ArrayList<>();
    for (Class<?> level = type; level != null; level = level.getSuperclass()) {
      Arrays.stream(level.getDeclaredFields())
          .filter(field -> !Modifier.isStatic(field.getModifiers()))
          .forEach(fields::add);
    }
    fields.sort(Comparator.comparing(Field::getName));
    return fields;
  }

  Constructor<?> requireConstructor() {
    if (constructor == null) {
      throw new IllegalArgumentException(
          "A slice that is not the objects themselves must be able to make a "
              + type.getSimpleName()
              + ". Give that class a constructor without parameters, of any visibility.");
    }
    return constructor;
  }

  @Override
  public Object get(ByteBuffer buffer, int at) {
    Object object;
    try {
      object = requireConstructor().newInstance();
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(
          "A new " + type.getSimpleName() + " cannot be made: " + e.getCause(), e);
    }
    getInto(object, buffer, at, true);
    return object;
  }

  /** Sets the fields that differ. A final one may differ only in an object that nobody has seen. */
  void getInto(Object object, ByteBuffer buffer, int at, boolean isNew) {
    for (Component component : components) {
      Object value = component.layout().get(buffer, at + component.offset());
      if (value.equals(read(component, object))) {
        continue;
      }
      if (!isNew && Modifier.isFinal(component.field().getModifiers())) {
        throw new IllegalArgumentException(
            "its final field '" + component.field().getName() + "' would change");
      }
      try {
        component.field().set(object, value);
      } catch (IllegalAccessException e) {
        throw new LinkageError(component.field() + " was opened, but cannot be set", e);
      }
    }
  }
}
