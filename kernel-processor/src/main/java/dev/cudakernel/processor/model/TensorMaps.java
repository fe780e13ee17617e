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

  private TensorMaps() {}

  /** Its type argument. Empty for any other type, and for an argument that no copy can move. */
  public static Optional<javax.lang.model.type.ArrayType> arrayOf(TypeMirror type) {
    return type instanceof DeclaredType declared
            && declared.asElement() instanceof TypeElement element
            && element.getQualifiedName().contentEquals(TensorMap.class.getName())
            && declared.getTypeArguments().size() == 1
            && declared.getTypeArguments().get(0) instanceof javax.lang.model.type.ArrayType array
            && ELEMENTS.contains(array.getComponentType().getKind())
        ? Optional.of(array)
        : Optional.empty();
  }
}
