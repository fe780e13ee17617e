package dev.cudakernel.processor.ir;

import dev.cudakernel.TensorMap;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A pointer and a length. Which memory it points into follows from where the value came from. The
 * element of an array of arrays is an array type until linking, and a {@link RowType} after it.
 */
public record ArrayType(Type element) implements Type {
  /** Ends the name of the struct of an object's fields, and no name of a class. */
  private static final String OBJECTS = "#fields";

  @Override
  public boolean isConcrete() {
    return !(element instanceof ArrayType) && element.isConcrete();
  }

  @Override
  public boolean holdsArray() {
    return true;
  }

  /** The linked type of a kernel's parameter, in which an array of arrays has open rows. */
  public static Type ofParameter(Type declared) {
    return declared instanceof ArrayType outer
            && ofParameter(outer.element) instanceof ArrayType row
        ? new ArrayType(new RowType(row.element, RowType.OPEN))
        : declared;
  }

  /** The type of an argument whose objects lie in place, as structs of these fields. */
  public static ArrayType ofObjects(String className, List<StructType.Field> fields) {
    return new ArrayType(new StructType(className + OBJECTS, fields, null, null));
  }

  /** The binary name of the class whose objects lie in it, or null if it holds values. */
  public @Nullable String objectClass() {
    return element instanceof StructType struct && struct.name().endsWith(OBJECTS)
        ? struct.name().substring(0, struct.name().length() - OBJECTS.length())
        : null;
  }

  public boolean hasOpenRows() {
    return element instanceof RowType row && row.isOpen();
  }

  /** How many of its axes have a length that a launch supplies. */
  public int openAxes() {
    return hasOpenRows() ? 1 + row().openAxes() : 1;
  }

  /** The type that loading an element gives, in a rectangular array. */
  public ArrayType row() {
    return new ArrayType(((RowType) element).element());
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

  /**
   * A tensor map is read and written as an array is. Its length is that of a box. Its struct has a
   * field for each dimension of the mapped array, so that maps of different ranks differ in type.
   *
   * @param component the type that one index into the mapped array gives
   */
  public static ArrayType tensorMap(Type component) {
    Type element = new ArrayType(component).leaf();
    List<StructType.Field> fields = new ArrayList<>();
    fields.add(new StructType.Field("element", element));
    for (Type inner = component; inner instanceof ArrayType row; inner = row.element) {
      fields.add(new StructType.Field("axis" + fields.size(), element));
    }
    return new ArrayType(
        new StructType(TensorMap.class.getName(), List.copyOf(fields), null, null));
  }

  public boolean isTensorMap() {
    return element instanceof StructType struct && struct.name().equals(TensorMap.class.getName());
  }
}
