package dev.cudakernel.processor.model;

import dev.cudakernel.Index;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.Types;

/** The parameters of a kernel, or of the method of a signature interface. */
public record ParameterList(List<? extends VariableElement> all) {
  private static boolean isIndex(VariableElement parameter) {
    return parameter.getAnnotation(Index.class) != null;
  }

  /** An array's element type, and any other type itself. */
  public static TypeMirror elementOf(TypeMirror type) {
    return type instanceof javax.lang.model.type.ArrayType array
        ? elementOf(array.getComponentType())
        : type;
  }

  /** How many indices lead from a type to its {@linkplain #elementOf element}. */
  public static int dimensionsOf(TypeMirror type) {
    return type instanceof javax.lang.model.type.ArrayType array
        ? 1 + dimensionsOf(array.getComponentType())
        : 0;
  }

  /** Whether code elsewhere in its package can name a type. */
  public static boolean isNameable(TypeMirror type) {
    return !(elementOf(type) instanceof DeclaredType declared)
        || KernelMethod.privateScope(declared.asElement()).isEmpty();
  }

  /** How many leading parameters are marked as indices. */
  public int indices() {
    return (int) all.stream().takeWhile(ParameterList::isIndex).count();
  }

  /** The parameters that a launch supplies. */
  public List<? extends VariableElement> arguments() {
    return all.subList(indices(), all.size());
  }

  /** Whether a type is missing, which another processor may yet generate. */
  public boolean isUnresolved() {
    return all.stream()
        .anyMatch(parameter -> elementOf(parameter.asType()).getKind() == TypeKind.ERROR);
  }

  /** What these parameters have where a signature's have its type parameter. */
  public Optional<TypeMirror> typeArgumentFor(ParameterList signature) {
    return IntStream.range(0, Math.min(all.size(), signature.all.size()))
        .filter(i -> elementOf(signature.all.get(i).asType()).getKind() == TypeKind.TYPEVAR)
        .mapToObj(i -> elementOf(all.get(i).asType()))
        .filter(type -> !type.getKind().isPrimitive())
        .findFirst();
  }

  /** How these parameters differ from a signature's, if they do. */
  public Optional<String> differenceFrom(ParameterList signature, Types types) {
    if (all.size() != signature.all.size()) {
      return Optional.of("it has " + all.size() + " parameters, not " + signature.all.size());
    }
    TypeMirror argument = typeArgumentFor(signature).orElse(null);
    for (int i = 0; i < all.size(); i++) {
      VariableElement own = all.get(i);
      TypeMirror wanted = signature.all.get(i).asType();
      if (argument != null && elementOf(wanted).getKind() == TypeKind.TYPEVAR) {
        int dimensions = dimensionsOf(wanted);
        wanted = argument;
        while (dimensions-- > 0) {
          wanted = types.getArrayType(wanted);
        }
      }
      if (!types.isSameType(own.asType(), wanted)) {
        return Optional.of(
            "'" + own.getSimpleName() + "' is a " + own.asType() + ", not a " + wanted);
      }
      if (isIndex(own) != isIndex(signature.all.get(i))) {
        return Optional.of("'" + own.getSimpleName() + "' is marked @Index in only one of them");
      }
    }
    return Optional.empty();
  }
}
