package dev.cudakernel.processor.driver;

import static java.util.Objects.requireNonNull;

import dev.cudakernel.Length;
import dev.cudakernel.processor.ir.ArrayType;
import dev.cudakernel.processor.ir.RowType;
import dev.cudakernel.processor.ir.StructType;
import dev.cudakernel.processor.ir.Type;
import java.util.ArrayList;
import java.util.List;
import javax.lang.model.element.RecordComponentElement;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeMirror;

/** Gives the elements of a kernel's arrays the layout that {@link Length} asks for. */
final class InnerArrayTypes {
  private InnerArrayTypes() {}

  /** A parameter's type, in whose elements each array has become an inner array. */
  static Type layOut(TypeMirror mirror, Type type) {
    return layOut(mirror, type, false);
  }

  private static Type layOut(TypeMirror mirror, Type type, boolean isInElement) {
    if (mirror instanceof javax.lang.model.type.ArrayType outer
        && type instanceof ArrayType array) {
      return new ArrayType(layOut(outer.getComponentType(), array.element(), true));
    }
    if (!(type instanceof StructType struct && struct.holdsArray())) {
      return type;
    }
    List<Type> fields = new ArrayList<>();
    for (RecordComponentElement component :
        ((TypeElement) ((DeclaredType) mirror).asElement()).getRecordComponents()) {
      Type field = struct.fields().get(fields.size()).type();
      fields.add(
          isInElement && field instanceof ArrayType array
              ? StructType.ofInnerArray(
                  new RowType(
                      array.element(),
                      requireNonNull(component.getAnnotation(Length.class)).value()))
              : layOut(component.asType(), field, isInElement));
    }
    return struct.withFieldTypes(fields);
  }
}
