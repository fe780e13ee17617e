package dev.cudakernel.processor.model;

import dev.cudakernel.CudaRecord;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.RecordComponentElement;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;

/** A {@link CudaRecord}. A launch passes each of its components as an argument of its own. */
public record ArrayRecord(TypeElement type) {
  /**
   * Empty for any other type, and for a record that is generic or holds itself, which is refused.
   */
  public static Optional<ArrayRecord> of(TypeMirror type) {
    return marked(type)
        .filter(record -> record.getTypeParameters().isEmpty() && !holdsItself(record, List.of()))
        .map(ArrayRecord::new);
  }

  private static Optional<TypeElement> marked(TypeMirror type) {
    return Optional.of(type)
        .filter(any -> any.getKind() == TypeKind.DECLARED)
        .map(declared -> (TypeElement) ((DeclaredType) declared).asElement())
        .filter(
            element ->
                element.getKind() == ElementKind.RECORD
                    && element.getAnnotation(CudaRecord.class) != null);
  }

  private static boolean holdsItself(TypeElement record, List<TypeElement> enclosing) {
    List<TypeElement> path = Stream.concat(enclosing.stream(), Stream.of(record)).toList();
    return enclosing.contains(record)
        || record.getRecordComponents().stream()
            .flatMap(component -> marked(component.asType()).stream())
            .anyMatch(inner -> holdsItself(inner, path));
  }

  /** How many arguments a launch passes for a parameter of any type. */
  public static int argumentsFor(TypeMirror type) {
    return of(type)
        .map(record -> record.components().stream().mapToInt(c -> argumentsFor(c.asType())).sum())
        .orElse(1);
  }

  public List<? extends RecordComponentElement> components() {
    return type.getRecordComponents();
  }

  /** The simple name of its twin, which has slices for its arrays. */
  public String twinName() {
    return String.join("_", KernelMethod.simpleNames(type)) + "Slices";
  }
}
