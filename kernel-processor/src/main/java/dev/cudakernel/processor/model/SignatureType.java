package dev.cudakernel.processor.model;

import dev.cudakernel.CudaSignature;
import java.util.List;
import java.util.Optional;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.TypeKind;
import javax.lang.model.util.ElementFilter;

/** An interface marked as a shared signature, which may yet be refused. */
public record SignatureType(TypeElement type) {
  /** Empty unless the type is marked. */
  public static Optional<SignatureType> of(TypeElement type) {
    return Optional.of(type)
        .filter(t -> t.getAnnotation(CudaSignature.class) != null)
        .map(SignatureType::new);
  }

  public List<ExecutableElement> methods() {
    return ElementFilter.methodsIn(type.getEnclosedElements()).stream()
        .filter(method -> method.getModifiers().contains(Modifier.ABSTRACT))
        .toList();
  }

  public ParameterList parameters() {
    return new ParameterList(methods().isEmpty() ? List.of() : methods().get(0).getParameters());
  }

  public boolean isWellFormed() {
    return type.getKind() == ElementKind.INTERFACE
        && type.getTypeParameters().size() <= 1
        && methods().size() == 1
        && methods().get(0).getTypeParameters().isEmpty()
        && methods().get(0).getReturnType().getKind() == TypeKind.VOID;
  }

  /** What the names of its generated types start with. */
  public String typePrefix() {
    return String.join("_", KernelMethod.simpleNames(type));
  }
}
