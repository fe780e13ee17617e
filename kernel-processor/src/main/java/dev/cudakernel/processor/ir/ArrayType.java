package dev.cudakernel.processor.ir;

import dev.cudakernel.TensorMap;
import java.util.List;

/**
 * A pointer and a length. Which memory it points into follows from where the value came from. The
 * element of an array of arrays is an array type until linking, and a {@link RowType} after it.
 */
public record ArrayType(Type element) implements Type {
  @Override
  public boolean isConcrete() {
    return !(element instanceof ArrayType) && element.isConcrete();
  }

  @Override
  public boolean holdsArray() {
    return true;
  }

  /** What is left when every index has been applied. */
  public Type leaf() {
    Type inner = element;
    while (inner instanceof ArrayType || inner instanceof RowType) {
      inner = inner instanceof RowType row ? row.element() : ((ArrayType) inner).element();
    }
    return inner;
  }

  @Override
  public String toString() {
    return element + "[]";
  }

  /** A tensor map is read and written as an array is. Its length is that of a box. */
  public static ArrayType tensorMap(Type element) {
    return new ArrayType(
        new StructType(
            TensorMap.class.getName(),
            List.of(new StructType.Field("element", element)),
            null,
            null));
  }

  public boolean isTensorMap() {
    return element instanceof StructType struct && struct.name().equals(TensorMap.class.getName());
  }
}
