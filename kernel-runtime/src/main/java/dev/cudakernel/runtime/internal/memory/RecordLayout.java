package dev.cudakernel.runtime.internal.memory;

import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.RecordComponent;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/** A record's components in their order. */
final class RecordLayout extends FieldLayout {
  final Constructor<?> constructor;

  RecordLayout(Class<?> type, List<Class<?>> enclosing) {
    super(fieldsOf(type), enclosing);
    try {
      constructor =
          open(
              type.getDeclaredConstructor(
                  components.stream().map(c -> c.field().getType()).toArray(Class<?>[]::new)),
              type);
    } catch (NoSuchMethodException e) {
      throw shrunk(type, e);
    }
  }

  private static List<Field> fieldsOf(Class<?> type) {
    List<Field> fields = new ArrayList<>();
    try {
      for (RecordComponent component : type.getRecordComponents()) {
        fields.add(type.getDeclaredField(component.getName()));
      }
    } catch (NoSuchFieldException e) {
      throw shrunk(type, e);
    }
    return fields;
  }

  private static IllegalArgumentException shrunk(Class<?> type, Exception cause) {
    return new IllegalArgumentException(
        type + " lacks a member that every record has. Do not shrink it.", cause);
  }

  /** A record can be made only through its constructor, so this checks that it kept the values. */
  @Override
  public Object get(ByteBuffer buffer, int at) {
    Object[] values = new Object[components.size()];
    Arrays.setAll(
        values, i -> components.get(i).layout().get(buffer, at + components.get(i).offset()));
    Object record;
    try {
      record = constructor.newInstance(values);
    } catch (InvocationTargetException e) {
      throw new IllegalArgumentException("its constructor threw " + e.getCause(), e.getCause());
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(constructor + " was opened, but cannot be called", e);
    }
    for (int i = 0; i < values.length; i++) {
      Object kept = read(components.get(i), record);
      if (!Objects.deepEquals(values[i], kept)) {
        throw new IllegalStateException(
            "The constructor of "
                + constructor.getName()
                + " turns "
                + components.get(i).field().getName()
                + " = "
                + values[i]
                + " into "
                + kept
                + ", so a device's value cannot be rebuilt. Move that change to a static factory.");
      }
    }
    return record;
  }
}
