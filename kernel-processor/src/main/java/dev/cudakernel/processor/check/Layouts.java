package dev.cudakernel.processor.check;

import dev.cudakernel.Length;
import dev.cudakernel.internal.KernelDescriptor;
import dev.cudakernel.processor.model.PlainClass;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.RecordComponentElement;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.ArrayType;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import org.jspecify.annotations.Nullable;

/** Tells which of Java's types can lie in a device's memory. */
final class Layouts {
  /** A record in which nothing was found, with or without leave for arrays that have a length. */
  private record Passable(Element record, boolean withArrays) {}

  private final Set<Passable> passable = new HashSet<>();

  /** The part of an argument's type that has no layout, if one has none. */
  @Nullable TypeMirror obstacleInArgument(TypeMirror type, TypeMirror element) {
    PlainClass objects = PlainClass.ofArray(type).orElse(null);
    return objects == null
        ? obstacleIn(element, type.getKind() == TypeKind.ARRAY, new HashSet<>())
        : first(
            objects.fields().stream()
                .map(field -> obstacleIn(field.asType(), false, new HashSet<>())));
  }

  /** What is wrong with a component's {@link Length}, or null if nothing is or it has none. */
  @Nullable String problemWithLength(RecordComponentElement component) {
    Length length = component.getAnnotation(Length.class);
    if (length == null) {
      return null;
    }
    if (!(component.asType() instanceof ArrayType array)) {
      return "needs an array";
    }
    if (length.value() < 1 || length.value() > KernelDescriptor.MAX_INNER_LENGTH) {
      return "is "
          + length.value()
          + ", but must be from 1 to "
          + KernelDescriptor.MAX_INNER_LENGTH;
    }
    TypeMirror obstacle = obstacleIn(array.getComponentType(), false, new HashSet<>());
    return obstacle == null || obstacle.getKind() == TypeKind.ERROR
        ? null
        : "cannot lay out a " + obstacle;
  }

  private @Nullable TypeMirror obstacleIn(
      TypeMirror type, boolean withArrays, Set<Element> enclosing) {
    if (type.getKind() != TypeKind.DECLARED) {
      return type.getKind().isPrimitive() ? null : type;
    }
    TypeElement element = (TypeElement) ((DeclaredType) type).asElement();
    if (passable.contains(new Passable(element, withArrays))) {
      return null;
    }
    if (element.getKind() != ElementKind.RECORD || !enclosing.add(element)) {
      return element.getKind() == ElementKind.ENUM ? null : type;
    }
    TypeMirror found =
        first(
            element.getRecordComponents().stream()
                .filter(c -> !(withArrays && isInnerArray(c)))
                .map(c -> obstacleIn(c.asType(), withArrays, enclosing)));
    enclosing.remove(element);
    if (found == null) {
      passable.add(new Passable(element, withArrays));
    }
    return found;
  }

  private boolean isInnerArray(RecordComponentElement component) {
    return component.getAnnotation(Length.class) != null && problemWithLength(component) == null;
  }

  private static @Nullable TypeMirror first(Stream<@Nullable TypeMirror> obstacles) {
    return obstacles.filter(Objects::nonNull).findFirst().orElse(null);
  }
}
