package dev.cudakernel.runtime.internal.memory;

import static java.util.Objects.requireNonNull;

import java.nio.ByteBuffer;

/** The elements of a primitive array, which move in bulk. */
final class PrimitiveElements<A> extends ElementType<A> {
  private final Primitive primitive;

  PrimitiveElements(Class<A> arrayType, Primitive primitive) {
    super(arrayType, primitive);
    this.primitive = primitive;
  }

  @Override
  public boolean isPlainData() {
    return primitive != Primitive.BOOLEAN;
  }

  @Override
  public void write(A array, int from, int count, ByteBuffer target) {
    int start = target.position();
    switch (primitive) {
      case BOOLEAN -> {
        for (int i = 0; i < count; i++) {
          target.put(start + i, (byte) (((boolean[]) array)[from + i] ? 1 : 0));
        }
      }
      case BYTE -> target.put(start, (byte[]) array, from, count);
      case SHORT -> target.asShortBuffer().put((short[]) array, from, count);
      case CHAR -> target.asCharBuffer().put((char[]) array, from, count);
      case INT -> target.asIntBuffer().put((int[]) array, from, count);
      case LONG -> target.asLongBuffer().put((long[]) array, from, count);
      case FLOAT -> target.asFloatBuffer().put((float[]) array, from, count);
      case DOUBLE -> target.asDoubleBuffer().put((double[]) array, from, count);
    }
    target.position(start + count * size());
  }

  @Override
  public void read(ByteBuffer source, A array, int from, int count) {
    int start = source.position();
    switch (primitive) {
      case BOOLEAN -> {
        for (int i = 0; i < count; i++) {
          ((boolean[]) array)[from + i] = source.get(start + i) != 0;
        }
      }
      case BYTE -> source.get(start, (byte[]) array, from, count);
      case SHORT -> source.asShortBuffer().get((short[]) array, from, count);
      case CHAR -> source.asCharBuffer().get((char[]) array, from, count);
      case INT -> source.asIntBuffer().get((int[]) array, from, count);
      case LONG -> source.asLongBuffer().get((long[]) array, from, count);
      case FLOAT -> source.asFloatBuffer().get((float[]) array, from, count);
      case DOUBLE -> source.asDoubleBuffer().get((double[]) array, from, count);
    }
    source.position(start + count * size());
  }

  @Override
  public byte[] encode(Object value) {
    Object element = primitive.exactly(requireNonNull(value, "value"));
    if (element == null) {
      throw new IllegalArgumentException(
          "A "
              + this
              + " cannot hold the "
              + value.getClass().getSimpleName()
              + " "
              + value
              + " exactly. Pass a value of type "
              + arrayType().getComponentType()
              + ".");
    }

    byte[] bytes = new byte[size()];
    primitive.put(HostMemory.wrap(bytes), 0, element);
    return bytes;
  }
}
