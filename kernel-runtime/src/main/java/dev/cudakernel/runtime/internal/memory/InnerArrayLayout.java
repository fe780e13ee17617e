package dev.cudakernel.runtime.internal.memory;

import dev.cudakernel.Length;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.RecordComponent;
import java.nio.ByteBuffer;
import java.util.List;

/** An array that lies within a record, since {@link Length} has fixed its size. */
final class InnerArrayLayout implements Layout {
  /** Thrown for an array whose length is not the declared one. */
  static final class WrongLength extends IllegalArgumentException {
    private static final long serialVersionUID = 1;

    WrongLength(String message) {
      super(message);
    }
  }

  private final String name;
  private final Class<?> elementClass;
  private final Layout element;
  private final int length;
  private final int size;

  private InnerArrayLayout(Field field, int length, List<Class<?>> enclosing) {
    this.name = field.getName();
    this.elementClass = field.getType().getComponentType();
    this.element = Layout.of(elementClass, enclosing);
    this.length = length;
    this.size = Math.multiplyExact(length, element.size());
    if (length < 1 || (element instanceof FieldLayout record && record.hasInnerArrays())) {
      throw new IllegalArgumentException(
          "A device cannot hold "
              + field
              + ". Give it a positive @Length, and elements without arrays.");
    }
  }

  /** The layout of any field. */
  static Layout of(Field field, List<Class<?>> enclosing) {
    if (field.getType().isArray() && enclosing.get(0).isRecord()) {
      for (RecordComponent component : field.getDeclaringClass().getRecordComponents()) {
        Length length = component.getAnnotation(Length.class);
        if (length != null && component.getName().equals(field.getName())) {
          return new InnerArrayLayout(field, length.value(), enclosing);
        }
      }
    }
    return Layout.of(field.getType(), enclosing);
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public int alignment() {
    return element.alignment();
  }

  @Override
  public String describe() {
    return element.describe() + "[" + length + "]";
  }

  @Override
  public void put(ByteBuffer buffer, int at, Object array) {
    requireLength(array);
    if (array instanceof byte[] bytes) {
      buffer.put(at, bytes);
      return;
    }
    for (int i = 0; i < length; i++) {
      Object value = Array.get(array, i);
      if (value == null) {
        throw new NullPointerException(name + "[" + i + "]");
      }
      element.put(buffer, at + i * element.size(), value);
    }
  }

  @Override
  public Object get(ByteBuffer buffer, int at) {
    Object array = Array.newInstance(elementClass, length);
    getInto(array, buffer, at);
    return array;
  }

  void getInto(Object array, ByteBuffer buffer, int at) {
    requireLength(array);
    if (array instanceof byte[] bytes) {
      buffer.get(at, bytes);
      return;
    }
    for (int i = 0; i < length; i++) {
      Array.set(array, i, element.get(buffer, at + i * element.size()));
    }
  }

  private void requireLength(Object array) {
    if (Array.getLength(array) != length) {
      throw new WrongLength(
          "'" + name + "' has length " + Array.getLength(array) + ", but its @Length is " + length);
    }
  }
}
