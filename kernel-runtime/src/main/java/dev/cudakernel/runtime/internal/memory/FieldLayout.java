package dev.cudakernel.runtime.internal.memory;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Field;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** Fields in a given order, each at the next multiple of its alignment. */
abstract sealed class FieldLayout implements Layout permits RecordLayout, ObjectLayout {
  /** Fields are read rather than accessors, which a record may override. */
  record Component(Field field, Layout layout, int offset) {}

  final List<Component> components = new ArrayList<>();
  private final int size;
  private final int alignment;

  FieldLayout(List<Field> fields, List<Class<?>> enclosing) {
    int end = 0;
    int strictest = 1;
    for (Field field : fields) {
      Layout layout = InnerArrayLayout.of(field, enclosing);
      int offset = roundUp(end, layout.alignment());
      components.add(new Component(open(field, field.getDeclaringClass()), layout, offset));
      end = Math.addExact(offset, layout.size());
      strictest = Math.max(strictest, layout.alignment());
    }
    alignment = strictest;
    size = Math.max(1, roundUp(end, alignment));
  }

  static <T extends AccessibleObject> T open(T member, Class<?> type) {
    if (!member.trySetAccessible()) {
      throw new IllegalArgumentException(
          "The fields of "
              + type.getName()
              + " cannot be read. Add 'opens "
              + type.getPackageName()
              + ";' to "
              + type.getModule()
              + ".");
    }
    return member;
  }

  private static int roundUp(int offset, int alignment) {
    return (offset + alignment - 1) / alignment * alignment;
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public int alignment() {
    return alignment;
  }

  @Override
  public String describe() {
    return components.stream()
        .map(c -> c.field.getName() + ":" + c.layout.describe())
        .collect(joining(",", "{", "}"));
  }

  /** The name of the component that starts at a byte, as in {@code corner.x}. */
  String nameAt(int offset) {
    Component holder =
        components.stream().filter(c -> c.offset <= offset).reduce((a, b) -> b).orElseThrow();
    return holder.layout instanceof FieldLayout inner
        ? holder.field.getName() + "." + inner.nameAt(offset - holder.offset)
        : holder.field.getName();
  }

  @Override
  public void put(ByteBuffer buffer, int at, Object value) {
    for (int i = 0; i < components.size(); i++) {
      Component component = components.get(i);
      component.layout.put(
          buffer,
          at + component.offset,
          requireNonNull(read(component, value), component.field.getName()));
    }
  }

  boolean hasInnerArrays() {
    return components.stream()
        .anyMatch(
            c ->
                c.layout instanceof InnerArrayLayout
                    || (c.layout instanceof FieldLayout inner && inner.hasInnerArrays()));
  }

  /** Visits the arrays in a value, which starts at an offset. It skips nulls. */
  void forEachInnerArray(Object value, int at, InnerArrayVisitor visitor) {
    for (Component component : components) {
      Object part = component.layout instanceof Primitive ? null : read(component, value);
      if (part != null && component.layout instanceof FieldLayout inner) {
        inner.forEachInnerArray(part, at + component.offset, visitor);
      } else if (part != null && component.layout instanceof InnerArrayLayout layout) {
        visitor.visit(part, layout, at + component.offset);
      }
    }
  }

  /** Takes one inner array, with its place in the outermost record. */
  interface InnerArrayVisitor {
    void visit(Object array, InnerArrayLayout layout, int offset);
  }

  static Object read(Component component, Object owner) {
    try {
      return component.field.get(owner);
    } catch (IllegalAccessException e) {
      throw new LinkageError(component.field + " was opened, but cannot be read", e);
    }
  }
}
