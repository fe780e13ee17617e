package dev.cudakernel.processor.link;

import static java.util.Objects.requireNonNull;

import dev.cudakernel.Gpu;
import dev.cudakernel.Intrinsic;
import dev.cudakernel.processor.diagnostic.Problem;
import dev.cudakernel.processor.ir.ArrayType;
import dev.cudakernel.processor.ir.Builtin;
import dev.cudakernel.processor.ir.Expr;
import dev.cudakernel.processor.ir.Layout;
import dev.cudakernel.processor.ir.MethodId;
import dev.cudakernel.processor.ir.NativeCode;
import dev.cudakernel.processor.ir.Scalar;
import dev.cudakernel.processor.ir.Stmt;
import dev.cudakernel.processor.ir.StructType;
import dev.cudakernel.processor.ir.Type;
import java.util.List;

/**
 * Links the uses of objects that lie in an argument's array. Each field is read and written in
 * place, so that threads may work on different fields of one object, as in Java.
 */
final class ArgumentObjects {
  private final Frame in;

  ArgumentObjects(Frame in) {
    this.in = in;
  }

  static boolean areIn(Kind array) {
    return array instanceof Kind.Array plain && plain.data().objectClass() != null;
  }

  /** Refuses a use of the array itself other than to read its elements and its length. */
  void refuseIfIn(Kind array, String use) {
    if (areIn(array)) {
      throw Unlinkable.of(Problem.OBJECT_ARRAY, in.at, use);
    }
  }

  Shaped at(Shaped array, Kind.Array kind, Shaped index) {
    Kind.Element element = new Kind.Element(requireNonNull(kind.element()), array.shape());
    return in.unions.of(element, List.of(array.expr(), index.expr()));
  }

  /** A field of a reference that may be of this kind. */
  Shaped get(Shaped object, Kind.Element kind, String field) {
    in.branch(in.unions.is(object, kind), () -> check(object, kind), () -> {});
    int position = positionOf(kind, field);
    Type type = structOf(kind).fields().get(position).type();
    Expr element = new Expr.Load(part(object, kind, 0), part(object, kind, 1));
    return new Shaped(new Expr.Field(element, position, type), Shape.of(type));
  }

  /** Sets a field of a reference that is of this kind. */
  void put(Shaped object, Kind.Element kind, String field, Shaped value) {
    int position = positionOf(kind, field);
    Type type = structOf(kind).fields().get(position).type();
    Expr stored = in.arrays.asPlain(value, Shape.of(type));
    check(object, kind);
    NativeCode code =
        new NativeCode(
            new MethodId(Gpu.class.getName(), "setField", ""),
            // As a function's body, it gets the value in the field's own type, whatever C has
            // promoted.
            "java::set_field<" + Layout.offset(structOf(kind), position) + ">($0 + $1, $2);",
            List.of(kind.array().type(), Scalar.INT, type),
            Scalar.VOID,
            Intrinsic.Effect.MEMORY,
            // The launch must know the other fields too, so it counts as a read.
            List.of(new NativeCode.ArrayUse(0, 1, true, true)));
    in.emit(
        new Stmt.Invoke(
            in.here(), null, code, List.of(part(object, kind, 0), part(object, kind, 1), stored)));
  }

  /** A launch lets no object lie in two places. */
  Expr same(Shaped left, Kind.Element one, Shaped right, Kind.Element other) {
    return Builtin.IS_SAME_ELEMENT.apply(
        in.here(),
        part(left, one, 0),
        part(left, one, 1),
        part(right, other, 0),
        part(right, other, 1));
  }

  /**
   * The index was checked when the reference was made. It is checked again, and mostly for nothing,
   * because the optimiser moves a load ahead of any check that is not the load's own.
   */
  private void check(Shaped object, Kind.Element kind) {
    in.emit(new Stmt.CheckIndex(in.here(), part(object, kind, 0), part(object, kind, 1), 1));
  }

  private Expr part(Shaped object, Kind.Element kind, int index) {
    return in.unions.partOf(object, kind, index).expr();
  }

  private static StructType structOf(Kind.Element kind) {
    return (StructType) ((ArrayType) kind.array().type()).element();
  }

  private static int positionOf(Kind.Element kind, String field) {
    return structOf(kind).fields().stream().map(StructType.Field::name).toList().indexOf(field);
  }
}
