package dev.cudakernel.processor.ir;

/**
 * An element of a rectangular array: the row's elements themselves. Loading one gives an array.
 *
 * @param length the same for all rows; {@link #OPEN} in a kernel's argument
 */
public record RowType(Type element, int length) implements Type {
  /** The length of rows that a launch supplies, together with the distance between them. */
  public static final int OPEN = -1;

  public boolean isOpen() {
    return length == OPEN;
  }

  @Override
  public boolean isConcrete() {
    return element.isConcrete();
  }

  @Override
  public boolean holdsArray() {
    return element.holdsArray();
  }

  @Override
  public String toString() {
    return element + (isOpen() ? "[]" : "[" + length + "]");
  }
}
