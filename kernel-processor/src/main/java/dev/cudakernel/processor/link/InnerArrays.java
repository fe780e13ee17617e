package dev.cudakernel.processor.link;

import static java.util.Objects.requireNonNull;

import dev.cudakernel.processor.diagnostic.Problem;
import dev.cudakernel.processor.ir.BinaryOp;
import dev.cudakernel.processor.ir.Builtin;
import dev.cudakernel.processor.ir.Expr;
import dev.cudakernel.processor.ir.Expr.Constant;
import dev.cudakernel.processor.ir.Exprs;
import dev.cudakernel.processor.ir.Layout;
import dev.cudakernel.processor.ir.NativeCode;
import dev.cudakernel.processor.ir.RowType;
import dev.cudakernel.processor.ir.Scalar;
import dev.cudakernel.processor.ir.Stmt;
import dev.cudakernel.processor.ir.StructType;
import dev.cudakernel.processor.ir.Thrown;
import dev.cudakernel.processor.ir.Variable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Links the arrays that {@code @Length} lays within an argument's elements.
 *
 * <p>In Java such an array outlives the replacement of its element, and two elements may share it.
 * Neither can be seen in a kernel that replaces no element, so there the arrays are used in place.
 * Any other kernel copies them with their records, which is exact because it may not change them.
 */
final class InnerArrays {
  private static final Thrown WRONG_LENGTH =
      new Thrown(
          ArrayStoreException.class.getName(),
          "an array of length {0} cannot be stored where @Length says {1}");

  private final Frame in;

  InnerArrays(Frame in) {
    this.in = in;
  }

  static boolean is(Shaped array) {
    Kind kind = array.shape().only();
    return kind != null && kind.isInnerArray();
  }

  static boolean areIn(Shape element) {
    return element.type() instanceof StructType struct && struct.hasInnerArray();
  }

  private static Shape leafOf(Kind array) {
    return array instanceof Kind.InnerCopy copy ? copy.leaf() : ((Kind.InnerArray) array).leaf();
  }

  /** Whether it may be several kinds of array with the same elements, of which one is inner. */
  static boolean isMixed(Shaped array) {
    List<Kind> kinds = array.shape().kinds;
    return kinds.size() > 1
        && kinds.stream().anyMatch(Kind::isInnerArray)
        && kinds.stream()
            .allMatch(
                kind ->
                    kind.isInnerArray()
                        ? leafOf(kind).equals(leafOf(array))
                        : kind instanceof Kind.Array plain
                            && plain.rows().isEmpty()
                            && plain.cell() == null
                            && plain.leaf().general().equals(leafOf(array)));
  }

  /** The elements of an array that is inner or mixed. */
  static Shape leafOf(Shaped array) {
    return leafOf(
        array.shape().kinds.stream().filter(Kind::isInnerArray).findFirst().orElseThrow());
  }

  List<Expr> testsOf(Shaped array) {
    return array.shape().kinds.stream().map(kind -> in.unions.is(array, kind)).toList();
  }

  List<Shaped> eachKindOf(Shaped array) {
    return array.shape().kinds.stream().map(kind -> in.unions.narrow(array, kind::equals)).toList();
  }

  /** Links a step once for each kind that an array may be, each in a branch of its own. */
  void forEachKind(Shaped array, Consumer<Shaped> step) {
    if (array.shape().kinds.size() <= 1) {
      step.accept(array);
    } else {
      in.branch(
          testsOf(array),
          eachKindOf(array).stream().<Runnable>map(one -> () -> step.accept(one)).toList());
    }
  }

  /** The same for a step that gives a value of a plain shape. */
  Shaped fromEachKind(Shaped array, Shape shape, Function<Shaped, Expr> step) {
    if (array.shape().kinds.size() <= 1) {
      return new Shaped(step.apply(array), shape);
    }
    Variable chosen = in.temporary("chosen", shape.type());
    in.emit(new Stmt.Declare(in.here(), chosen, null));
    forEachKind(array, one -> in.emit(new Stmt.Assign(in.here(), chosen, step.apply(one))));
    return new Shaped(new Expr.Read(chosen), shape);
  }

  void refuseForIntrinsic(Kind array) {
    if (array.isInnerArray() || (array instanceof Kind.Array plain && areIn(plain.leaf()))) {
      throw Unlinkable.of(Problem.INNER_ARRAY, in.at, "cannot be passed to an intrinsic");
    }
  }

  /** An element of an argument whose records have inner arrays. */
  Shaped element(Shaped array, Expr index) {
    Expr element = new Expr.Load(array.expr(), index);
    return in.linker.replacedRecord() == null
        ? inPlace(element, array, index, 0)
        : new Shaped(element, Shape.of(element.type()));
  }

  /** A part of an element that starts at an offset, with references for the arrays in it. */
  private Shaped inPlace(Expr part, Shaped array, Expr index, long offset) {
    if (!(part.type() instanceof StructType struct && struct.hasInnerArray())) {
      return new Shaped(part, Shape.of(part.type()));
    }
    RowType row = struct.innerArray();
    if (row != null) {
      Constant start = Constant.of((int) offset);
      Constant length = Constant.of(row.length());
      List<Shape> parts =
          List.of(array.shape(), Shape.of(Scalar.INT), Shape.of(start), Shape.of(length));
      return in.unions.of(
          new Kind.InnerArray(Shape.of(row.element()), parts),
          List.of(array.expr(), index, start, length));
    }
    List<Shaped> fields = new ArrayList<>();
    for (int i = 0; i < struct.fields().size(); i++) {
      Expr field = new Expr.Field(part, i, struct.fields().get(i).type());
      fields.add(inPlace(field, array, index, offset + Layout.offset(struct, i)));
    }
    return in.operands.construct(struct, fields);
  }

  Shaped length(Shaped array) {
    return array.shape().only() instanceof Kind.InnerCopy copy
        ? Shaped.of(Constant.of(copy.length()))
        : part(array, 3);
  }

  Shaped load(Shaped array, Expr index) {
    Kind kind = requireNonNull(array.shape().only());
    Shape leaf = leafOf(kind);
    Expr holder = array.expr();
    Expr offset = Constant.of(0);
    if (kind instanceof Kind.InnerArray) {
      checkHolder(array);
      holder = new Expr.Load(part(array, 0).expr(), part(array, 1).expr());
      offset = part(array, 2).folded();
    }
    StructType wrapper =
        new StructType(
            leaf.typeName() + "Element",
            List.of(new StructType.Field("value", leaf.type())),
            null,
            null);
    Expr wrapped =
        Builtin.INNER_ELEMENT.apply(
            in.here(),
            wrapper,
            List.of(holder, offset, index, length(array).folded(), in.unions.zero(wrapper)));
    return new Shaped(new Expr.Field(wrapped, 0, leaf.type()), leaf);
  }

  void store(Shaped array, Expr index, Shaped value) {
    if (!(array.shape().only() instanceof Kind.InnerArray kind)) {
      throw Unlinkable.of(
          Problem.INNER_ARRAY,
          in.at,
          "cannot be changed in a kernel that also stores a whole " + in.linker.replacedRecord());
    }
    Expr stored = in.arrays.asPlain(value, kind.leaf());
    checkHolder(array);
    List<Expr> operands =
        List.of(
            part(array, 0).expr(), part(array, 1).expr(), part(array, 2).folded(), index, stored);
    // The launch must know the rest of the element too, so it counts as a read.
    NativeCode code =
        Builtin.SET_INNER_ELEMENT.onArray(
            new NativeCode.ArrayUse(0, 1, true, true), Scalar.VOID, operands);
    in.emit(new Stmt.Invoke(in.here(), null, code, operands));
  }

  /** A record that is about to be stored, with copies for its arrays. */
  Shaped toElement(Shaped record, Shape leaf) {
    in.linker.noteReplaced(((StructType) leaf.type()).simpleName());
    return copied(record, leaf);
  }

  private Shaped copied(Shaped given, Shape leaf) {
    if (!areIn(leaf)) {
      return given;
    }
    Operands.requireTranslated(given.shape());
    in.fault(in.unions.is(given, Kind.Null.VALUE), ArraySteps.NULL_IN_STRUCTS, List.of(), false);
    if (leaf.only() instanceof Kind.Value wanted) {
      if (!(given.shape().match(wanted) instanceof Kind.Value own)) {
        return given;
      }
      return in.operands.construct(
          own.form(),
          IntStream.range(0, own.parts().size())
              .mapToObj(i -> copied(in.unions.partOf(given, own, i), wanted.parts().get(i)))
              .toList());
    }
    Shaped array = in.unions.narrow(given, Kind::isArray);
    Kind.InnerCopy wanted = (Kind.InnerCopy) requireNonNull(leaf.only());
    return fromEachKind(array, leaf, one -> copyOf(one, wanted));
  }

  private Expr copyOf(Shaped array, Kind.InnerCopy wanted) {
    if (array.shape().isNothing() || wanted.equals(array.shape().only())) {
      return in.unions.convert(array, Shape.of(wanted));
    }
    if (!(array.shape().only() instanceof Kind.Array plain)
        || !plain.leaf().general().equals(wanted.leaf())) {
      throw Unlinkable.of(
          Problem.INNER_ARRAY,
          in.at,
          "is stored from one that has another length, or may hold null");
    }
    if (plain.length() != null && plain.length() != wanted.length()) {
      throw Unlinkable.of(
          Problem.INNER_ARRAY,
          in.at,
          "has length " + wanted.length() + ", but this stores one of " + plain.length());
    }
    Expr length = in.arrays.length(array).folded();
    Expr declared = Constant.of(wanted.length());
    in.fault(
        Exprs.binary(BinaryOp.NOT_EQUAL, length, declared),
        WRONG_LENGTH,
        List.of(Exprs.convert(length, Scalar.LONG), Exprs.convert(declared, Scalar.LONG)),
        true);
    List<Expr> operands = List.of(array.expr());
    NativeCode code =
        Builtin.TO_INNER_ARRAY.onArray(
            new NativeCode.ArrayUse(0, 0, true, false), wanted.data(), operands);
    Variable copy = in.temporary("copy", wanted.data());
    in.emit(new Stmt.Invoke(in.here(), copy, code, operands));
    return new Expr.Read(copy);
  }

  /** As in {@link ArgumentObjects}, the optimiser needs each load to have a check of its own. */
  private void checkHolder(Shaped array) {
    in.emit(new Stmt.CheckIndex(in.here(), part(array, 0).expr(), part(array, 1).expr(), 1));
  }

  private Shaped part(Shaped array, int index) {
    return in.unions.partOf(array, (Kind.InnerArray) requireNonNull(array.shape().only()), index);
  }
}
