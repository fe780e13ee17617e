package dev.cudakernel.runtime.internal.memory;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** The elements of an array of ordinary objects. Their fields move, and the objects stay. */
final class MutableElements<A> extends ElementType<A> {
  private final ObjectLayout layout;
  private final byte[] padding;

  MutableElements(Class<A> arrayType, ObjectLayout layout) {
    super(arrayType, layout);
    this.layout = layout;
    this.padding = new byte[layout.size()];
  }

  @Override
  public boolean isPlainData() {
    return false;
  }

  @Override
  public boolean hasIdentity() {
    return true;
  }

  @Override
  public void requireConstructible() {
    var unused = layout.requireConstructor();
  }

  @Override
  public void write(A array, int from, int count, ByteBuffer target) {
    for (int i = from; i < from + count; i++) {
      put(((Object[]) array)[i], i, target);
    }
  }

  private void put(@Nullable Object element, int index, ByteBuffer target) {
    int at = target.position();
    Object object = requireExact(element, index);
    try {
      layout.put(target.put(padding), at, object);
    } catch (NullPointerException e) {
      throw refusal(
          index, "has null in '" + e.getMessage() + "', but a device holds values. Give it one.");
    }
  }

  /** A subclass may have other fields and methods than the kernel was compiled for. */
  private Object requireExact(@Nullable Object element, int index) {
    if (element == null) {
      throw refusal(index, "is null. Give it an object.");
    }
    if (element.getClass() != arrayType().getComponentType()) {
      throw refusal(
          index,
          "is a " + element.getClass().getName() + ". Pass only objects of the array's own class.");
    }
    return element;
  }

  private IllegalArgumentException refusal(int index, String problem) {
    return new IllegalArgumentException(
        (index < 0 ? "The value for a " : "Element " + index + " of the ") + this + " " + problem);
  }

  @Override
  public void read(ByteBuffer source, A array, int from, int count) {
    Object[] objects = (Object[]) array;
    for (int i = from; i < from + count; i++) {
      Object known = objects[i] == null ? null : requireExact(objects[i], i);
      try {
        if (known == null) {
          objects[i] = layout.get(source, source.position());
        } else {
          layout.getInto(known, source, source.position(), false);
        }
      } catch (IllegalArgumentException e) {
        throw new IllegalStateException(
            "Element " + i + " of the " + this + " cannot be set: " + e.getMessage(), e);
      }
      source.position(source.position() + size());
    }
  }

  @Override
  public byte[] encode(Object value) {
    byte[] bytes = new byte[size()];
    put(value, -1, HostMemory.wrap(bytes));
    return bytes;
  }
}
