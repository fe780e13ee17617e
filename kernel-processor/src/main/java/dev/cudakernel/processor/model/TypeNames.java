package dev.cudakernel.processor.model;

import java.util.Locale;
import javax.annotation.processing.ProcessingEnvironment;
import javax.lang.model.element.Element;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.Elements;
import javax.lang.model.util.Types;

/** Spells types as descriptors and method ids do. */
public record TypeNames(Elements elements, Types types) {
  public static TypeNames of(ProcessingEnvironment environment) {
    return new TypeNames(environment.getElementUtils(), environment.getTypeUtils());
  }

  public TypeMirror erasure(TypeMirror type) {
    return types.erasure(type);
  }

  public String binaryName(Element type) {
    return elements.getBinaryName((TypeElement) type).toString();
  }

  /** As {@link Class#getTypeName} gives it. */
  public String erasedName(TypeMirror type) {
    TypeMirror erased = types.erasure(type);
    if (erased instanceof javax.lang.model.type.ArrayType array) {
      return erasedName(array.getComponentType()) + "[]";
    }
    return erased instanceof DeclaredType declared
        ? binaryName(declared.asElement())
        : erased.getKind().name().toLowerCase(Locale.ROOT);
  }
}
