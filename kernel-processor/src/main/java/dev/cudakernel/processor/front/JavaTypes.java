package dev.cudakernel.processor.front;

import dev.cudakernel.processor.diagnostic.Finding;
import dev.cudakernel.processor.diagnostic.Problem;
import dev.cudakernel.processor.ir.ArrayType;
import dev.cudakernel.processor.ir.Location;
import dev.cudakernel.processor.ir.Scalar;
import dev.cudakernel.processor.ir.Type;
import java.util.Set;
import java.util.function.Supplier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import org.jspecify.annotations.Nullable;

/** Maps Java's types to the IR's, and says why where there is no such type. */
final class JavaTypes {
  private static final Set<String> BOXES =
      Set.of("Boolean", "Byte", "Short", "Character", "Integer", "Long", "Float", "Double");

  private JavaTypes() {}

  static Type of(@Nullable TypeMirror type, Supplier<Location> at) {
    if (type == null || type.getKind() == TypeKind.ERROR) {
      throw Refusal.silent();
    }
    if (type.getKind().isPrimitive() || type.getKind() == TypeKind.VOID) {
      return Scalar.valueOf(type.getKind().name());
    }
    if (type instanceof javax.lang.model.type.ArrayType array) {
      Type element = of(array.getComponentType(), at);
      if (element instanceof ArrayType) {
        throw new Refusal(Finding.of(Problem.UNSUPPORTED, at.get(), "an array of arrays"));
      }
      return new ArrayType(element);
    }
    throw new Refusal(whyNot(type, at.get()));
  }

  private static Finding whyNot(TypeMirror type, Location at) {
    if (type.getKind() == TypeKind.NULL) {
      return Finding.of(Problem.NULL, at);
    }
    if (type instanceof DeclaredType declared) {
      TypeElement element = (TypeElement) declared.asElement();
      String name = element.getSimpleName().toString();
      if (element.getQualifiedName().contentEquals("java.lang." + name)) {
        if (BOXES.contains(name)) {
          return Finding.of(Problem.BOXING, at, name);
        }
        if (name.startsWith("String")) {
          return Finding.of(Problem.STRING, at);
        }
      }
      return Finding.of(
          Problem.OBJECT, at, name.isEmpty() ? "an anonymous class" : "an object of " + name);
    }
    return Finding.of(Problem.OBJECT, at, "a value of type " + type);
  }
}
