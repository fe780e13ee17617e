package dev.cudakernel.processor.model;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.NestingKind;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.ArrayType;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.ElementFilter;

/**
 * The class of an array of objects that is a parameter.
 *
 * @param fields with those of its superclasses, by their names, since reflection knows no order
 */
public record PlainClass(TypeElement type, List<VariableElement> fields) {
  /**
   * Empty unless the type is an array of one dimension, of a class that is nothing but its fields.
   */
  public static Optional<PlainClass> ofArray(TypeMirror array) {
    if (!(array instanceof ArrayType outer)
        || outer.getComponentType().getKind() != TypeKind.DECLARED) {
      return Optional.empty();
    }
    TypeElement type = classOf(outer.getComponentType());
    List<VariableElement> fields = new ArrayList<>();
    TypeElement level = type;
    for (; isPlain(level); level = classOf(level.getSuperclass())) {
      ElementFilter.fieldsIn(level.getEnclosedElements()).stream()
          .filter(field -> !field.getModifiers().contains(Modifier.STATIC))
          .forEach(fields::add);
    }
    fields.sort(Comparator.comparing(field -> field.getSimpleName().toString()));
    boolean passable =
        level.getQualifiedName().contentEquals(Object.class.getName())
            && !type.getModifiers().contains(Modifier.ABSTRACT)
            && !fields.isEmpty()
            && fields.stream().map(field -> field.getSimpleName().toString()).distinct().count()
                == fields.size();
    return passable ? Optional.of(new PlainClass(type, List.copyOf(fields))) : Optional.empty();
  }

  private static TypeElement classOf(TypeMirror type) {
    return (TypeElement) ((DeclaredType) type).asElement();
  }

  /** An inner class has a hidden field, and the JDK lets nobody read those of its classes. */
  private static boolean isPlain(TypeElement type) {
    return type.getKind() == ElementKind.CLASS
        && type.getSuperclass().getKind() == TypeKind.DECLARED
        && type.getTypeParameters().isEmpty()
        && (type.getNestingKind() == NestingKind.TOP_LEVEL
            || type.getModifiers().contains(Modifier.STATIC))
        && !type.getQualifiedName().toString().matches("(java|javax|jdk)\\..*");
  }
}
