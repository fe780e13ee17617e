package dev.cudakernel.runtime.internal.memory;

import java.nio.ByteBuffer;

/** The type of an array of arrays. Its innermost rows move the elements. */
final class RowElements<A> extends ElementType<A> {
  private final ElementType<?> flat;

  RowElements(Class<A> arrayType, Layout layout, ElementType<?> flat) {
    super(arrayType, layout);
    this.flat = flat;
  }

  @Override
  public ElementType<?> flat() {
    return flat;
  }

  @Override
  public boolean isPlainData() {
    return flat.isPlainData();
  }

  @Override
  public void write(A array, int from, int count, ByteBuffer target) {
    throw new UnsupportedOperationException(this + " moves row by row.");
  }

  @Override
  public void read(ByteBuffer source, A array, int from, int count) {
    throw new UnsupportedOperationException(this + " moves row by row.");
  }

  @Override
  public byte[] encode(Object value) {
    return flat.encode(value);
  }
}
