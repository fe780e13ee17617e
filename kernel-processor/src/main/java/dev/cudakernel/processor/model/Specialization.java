package dev.cudakernel.processor.model;

import java.util.Locale;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.TypeParameterElement;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.type.TypeVariable;
import javax.lang.model.type.WildcardType;
import javax.lang.model.util.Types;

/** One of the records that a generic kernel is compiled for. */
public record Specialization(TypeParameterElement parameter, TypeElement type) {
  /** {@code FP2} for {@code Fp2}, and {@code PRIME_FIELD} for {@code PrimeField}. */
  public String constantName() {
    return type.getSimpleName()
        .toString()
        .replaceAll("(?<=[\\p{Ll}\\d])(?=\\p{Lu})", "_")
        .toUpperCase(Locale.ROOT);
  }

  /** A type with the record in place of the type parameter. */
  public TypeMirror apply(TypeMirror generic, Types types) {
    if (generic instanceof TypeVariable variable && variable.asElement().equals(parameter)) {
      return type.asType();
    }
    if (generic instanceof javax.lang.model.type.ArrayType array) {
      return types.getArrayType(apply(array.getComponentType(), types));
    }
    if (generic instanceof WildcardType wildcard) {
      TypeMirror upper = wildcard.getExtendsBound();
      TypeMirror lower = wildcard.getSuperBound();
      return types.getWildcardType(
          upper == null ? null : apply(upper, types), lower == null ? null : apply(lower, types));
    }
    if (generic instanceof DeclaredType declared && !declared.getTypeArguments().isEmpty()) {
      TypeMirror[] arguments =
          declared.getTypeArguments().stream().map(a -> apply(a, types)).toArray(TypeMirror[]::new);
      return types.getDeclaredType((TypeElement) declared.asElement(), arguments);
    }
    return generic;
  }

  public boolean isWithinBounds(Types types) {
    return parameter.getBounds().stream()
        .allMatch(bound -> types.isSubtype(type.asType(), apply(bound, types)));
  }
}
