package dev.cudakernel.processor.model;

import dev.cudakernel.TensorMap;
import java.util.Optional;
import java.util.Set;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;

/** Recognises the type of a tensor map. */
public final class TensorMaps {
  private static final Set<TypeKind> ELEMENTS =
      Set.of(TypeKind.SHORT, TypeKind.INT, TypeKind.FLOAT);
  private static final Set<Integer> DIMENSIONS = Set.of(1, 3, 4);

  private TensorMaps() {}

  /** Its type argument. Empty for any other type, and for an argument that no copy can move. */
  public static Optional<javax.lang.model.type.ArrayType> arrayOf(TypeMirror type) {
    return type instanceof DeclaredType declared
            && declared.asElement() instanceof TypeElement element
            && element.getQualifiedName().contentEquals(TensorMap.class.getName())
            && declared.getTypeArguments().size() == 1
            && declared.getTypeArguments().get(0) instanceof javax.lang.model.type.ArrayType array
            && isCopied(array)
        ? Optional.of(array)
        : Optional.empty();
  }

  /** A matrix is an array of one dimension, since its columns are given with the launch. */
  private static boolean isCopied(TypeMirror array) {
    TypeMirror element = array;
    int dimensions = 0;
    while (element instanceof javax.lang.model.type.ArrayType outer) {
      element = outer.getComponentType();
      dimensions++;
    }
    return ELEMENTS.contains(element.getKind()) && DIMENSIONS.contains(dimensions);
  }
}
