package dev.cudakernel.processor.link;

import dev.cudakernel.processor.diagnostic.Finding;
import dev.cudakernel.processor.diagnostic.Problem;
import dev.cudakernel.processor.ir.ArrayType;
import dev.cudakernel.processor.ir.BinaryOp;
import dev.cudakernel.processor.ir.Expr;
import dev.cudakernel.processor.ir.Expr.Constant;
import dev.cudakernel.processor.ir.Exprs;
import dev.cudakernel.processor.ir.Layout;
import dev.cudakernel.processor.ir.Scalar;
import dev.cudakernel.processor.ir.Stmt;
import dev.cudakernel.processor.ir.StructType;
import dev.cudakernel.processor.ir.Thrown;
import dev.cudakernel.processor.ir.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Links the making of arrays, and the uses of their elements. */
final class ArraySteps {
  private static final Thrown BAD_STORE = new Thrown(ArrayStoreException.class.getName(), null);
  static final Thrown NULL_IN_STRUCTS =
      new Thrown(
          ArrayStoreException.class.getName(),
          "a kernel cannot store null, or a record that holds it, in an argument or shared array");

  private final Frame in;

  /** By the class of their elements, what the function's own arrays of references hold. */
  private final Map<String, Cell> elements = new HashMap<>();

  ArraySteps(Frame in) {
    this.in = in;
  }

  void allocate(Stmt.Allocate array) {
    if (array.space() != Stmt.Space.LOCAL && in.activation.isInlined()) {
      throw Unlinkable.of(Problem.SHARED_PLACEMENT, in.at, "this call in a helper");
    }
    Kind.Array plain = elementsOf(array);
    List<Expr> lengths = array.lengths().stream().map(in.operands::scalar).toList();
    boolean isDynamic = array.space() == Stmt.Space.DYNAMIC_SHARED;
    List<Integer> sizes = new ArrayList<>();
    for (int i = 0; i < lengths.size() && !isDynamic; i++) {
      sizes.add(constantLength(lengths.get(i), array.lengths().get(i)));
    }
    if (isDynamic && array.example() != null) {
      Expr size = Constant.of((int) Layout.size(plain.leaf().type()));
      lengths = List.of(Exprs.binary(BinaryOp.DIVIDE, lengths.get(0), size), lengths.get(1));
    }
    Integer length = lengths.get(0) instanceof Constant known ? (int) known.asLong() : null;
    List<Integer> rows = isDynamic ? List.of() : List.copyOf(sizes.subList(1, sizes.size()));
    List<Expr> kept = isDynamic ? lengths : List.of(Constant.of(sizes.get(0)));
    in.produce(
        in.targetOf(array),
        Shape.of(new Kind.Array(plain.leaf(), rows, length, plain.cell(), plain.element())),
        target ->
            new Stmt.Allocate(
                in.here(), target == null ? array.target() : target, array.space(), kept, null));
  }

  /** An array with the elements that an allocation asks for, and no size. */
  private Kind.Array elementsOf(Stmt.Allocate array) {
    if (array.example() != null) {
      Shaped given = arrayIn(in.operands.link(array.example()));
      if (InnerArrays.is(given) || InnerArrays.isMixed(given)) {
        return new Kind.Array(InnerArrays.leafOf(given), List.of(), null, null, null);
      }
      Kind example = given.shape().only();
      if (example instanceof Kind.Array like && like.rows().isEmpty()) {
        in.argumentObjects.refuseIfIn(like, "makes another array like it");
        if (InnerArrays.areIn(like.leaf())) {
          throw refuseElements(like.leaf().typeName());
        }
        return like;
      }
      throw example == null
          ? new Unlinkable(null)
          : Unlinkable.of(Problem.JAGGED_ARRAY, in.at, "this copy would share its rows");
    }
    int rank = 0;
    Type leaf = array.target().type();
    for (; leaf instanceof ArrayType outer; leaf = outer.element()) {
      rank++;
    }
    if (rank > array.lengths().size()) {
      throw Unlinkable.of(Problem.JAGGED_ARRAY, in.at, "this one leaves its rows open");
    }
    String name = leaf instanceof StructType struct ? struct.name() : leaf.toString();
    boolean isLocal = array.space() == Stmt.Space.LOCAL;
    if (leaf.isConcrete()
        && !leaf.holdsArray()
        && !(isLocal && leaf instanceof StructType && in.linker.needsNullElements(name))) {
      return new Kind.Array(Shape.of(leaf), List.of(), null, null, null);
    }
    if (!isLocal) {
      throw refuseElements(name);
    }
    Cell cell = elements.computeIfAbsent(name, unused -> new Cell(0, name, List.of()));
    cell.wasRead = true;
    return new Kind.Array(cell.shape, List.of(), null, cell, name);
  }

  private Unlinkable refuseElements(String name) {
    String simple = name.substring(name.lastIndexOf('.') + 1).replace('$', '.');
    return Unlinkable.of(
        Problem.UNSUPPORTED,
        in.at,
        "an array of " + simple + ", whose elements are not plain values,");
  }

  /** A length that is refused is taken for 1, so that the array's uses are still looked at. */
  private int constantLength(Expr length, Expr source) {
    String reason = "this one is known only at run time";
    if (length instanceof Constant known) {
      if (known.asLong() >= 0) {
        return (int) known.asLong();
      }
      reason = known.asLong() + " is negative";
    } else if (source instanceof Expr.Read read) {
      boolean isParameter = in.activation.function.parameters().contains(read.variable());
      reason =
          "'" + read.variable().name() + (isParameter ? "' is a parameter" : "' is not constant");
    }
    in.report(Finding.of(Problem.ARRAY_SIZE, in.at, reason));
    return 1;
  }

  /** Checks that a reference is not null, and gives it as one kind of array, or as nothing. */
  private Shaped arrayIn(Shaped value) {
    Shaped array = in.unions.narrow(in.operands.nonNull(value), Kind::isArray);
    List<Kind> kinds = array.shape().kinds;
    if (kinds.size() > 1 && !InnerArrays.isMixed(array)) {
      String first = describe(kinds.get(0));
      String second = describe(kinds.get(1));
      throw Unlinkable.of(
          Problem.DYNAMIC_TYPE,
          in.at,
          "this array",
          first,
          first.equals(second) ? "another" : second);
    }
    return array;
  }

  private static String describe(Kind array) {
    return array instanceof Kind.Array plain && plain.cell() == null
        ? plain.data().toString()
        : array.className() + (array.isInnerArray() ? " within an element" : "");
  }

  /** An array that native code can be given. */
  Shaped inMemory(Shaped value) {
    Shaped array = arrayIn(value);
    array.shape().kinds.forEach(in.innerArrays::refuseForIntrinsic);
    Kind kind = array.shape().only();
    if (kind != null) {
      in.argumentObjects.refuseIfIn(kind, "passes it to an intrinsic");
    }
    if (kind instanceof Kind.Listed || (kind instanceof Kind.Array plain && plain.leaf().isLocal)) {
      throw refuseElements(kind.className().replace("[]", ""));
    }
    return array;
  }

  Shaped length(Shaped value) {
    Shaped array = arrayIn(value);
    if (InnerArrays.isMixed(array)) {
      return in.unions.choose(
          in.innerArrays.testsOf(array),
          in.innerArrays.eachKindOf(array).stream().map(this::length).toList());
    }
    if (InnerArrays.is(array)) {
      return in.innerArrays.length(array);
    }
    if (array.shape().only() instanceof Kind.Array plain) {
      return Shaped.of(
          plain.length() == null ? new Expr.Length(array.expr()) : Constant.of(plain.length()));
    }
    return array.shape().only() instanceof Kind.Listed listed
        ? Shaped.of(Constant.of(listed.elements().size()))
        : Shaped.dummy(Scalar.INT);
  }

  Shaped load(Shaped value, Shaped index) {
    Shaped array = arrayIn(value);
    if (array.shape().only() instanceof Kind.Listed listed) {
      return in.unions.pick(index.folded(), listed.elements(), 0);
    }
    if (InnerArrays.isMixed(array)) {
      Shape leaf = InnerArrays.leafOf(array);
      return in.innerArrays.fromEachKind(array, leaf, one -> load(one, index).expr());
    }
    if (InnerArrays.is(array)) {
      return in.innerArrays.load(array, index.expr());
    }
    if (!(array.shape().only() instanceof Kind.Array plain)) {
      return Shaped.NOTHING;
    }
    if (ArgumentObjects.areIn(plain)) {
      return in.argumentObjects.at(array, plain, index);
    }
    if (plain.rows().isEmpty() && InnerArrays.areIn(plain.leaf())) {
      return in.innerArrays.element(array, index.expr());
    }
    Shape shape = plain.rows().isEmpty() ? plain.leaf() : Shape.of(plain.row());
    return shape.isKnown()
        ? in.unions.known(shape)
        : new Shaped(new Expr.Load(array.expr(), index.expr()), shape);
  }

  void check(Stmt.CheckIndex check) {
    Shaped array = arrayIn(in.operands.linkAsDeclared(check.array()));
    Expr index = in.operands.link(check.index()).expr();
    in.innerArrays.forEachKind(array, one -> check(one, index, check.count()));
  }

  private void check(Shaped array, Expr index, int count) {
    if (array.shape().only() instanceof Kind.Listed listed) {
      requireIndex(index, listed.elements().size(), Thrown.BAD_INDEX);
    } else if (InnerArrays.is(array)) {
      requireIndex(index, in.innerArrays.length(array).folded(), Thrown.BAD_INDEX);
    } else if (!array.shape().isNothing() && !in.tiles.needsNoCheck(array)) {
      in.emit(new Stmt.CheckIndex(in.here(), array.expr(), index, count));
    }
  }

  void requireIndex(Expr index, int length, Thrown thrown) {
    requireIndex(index, Constant.of(length), thrown);
  }

  private void requireIndex(Expr index, Expr length, Thrown thrown) {
    Expr outside =
        Exprs.or(
            Exprs.binary(BinaryOp.LESS, index, Constant.of(0)),
            Exprs.binary(BinaryOp.GREATER_OR_EQUAL, index, length));
    List<Expr> values =
        List.of(Exprs.convert(index, Scalar.LONG), Exprs.convert(length, Scalar.LONG));
    in.fault(outside, thrown, values, true);
  }

  void clear(Stmt.Clear clear) {
    Shaped array = arrayIn(in.operands.link(clear.array()));
    if (array.shape().only() instanceof Kind.Array plain) {
      if (plain.cell() != null) {
        in.widen(plain.cell(), Shape.NULL);
      }
      in.emit(new Stmt.Clear(in.here(), array.expr()));
    }
  }

  void store(Stmt.Store store) {
    Shaped array = arrayIn(in.operands.link(store.array()));
    Expr index = in.operands.link(store.index()).expr();
    in.innerArrays.forEachKind(array, one -> store(one, index, store));
  }

  private void store(Shaped array, Expr index, Stmt.Store store) {
    if (array.shape().isNothing()) {
      return;
    }
    if (InnerArrays.is(array)) {
      in.innerArrays.store(array, index, in.operands.link(store.value()));
      return;
    }
    if (!(array.shape().only() instanceof Kind.Array plain) || !plain.rows().isEmpty()) {
      throw Unlinkable.of(Problem.JAGGED_ARRAY, in.at, "this replaces a row");
    }
    in.argumentObjects.refuseIfIn(plain, "stores an object into it");
    Shaped value = in.operands.link(store.value());
    Cell cell = plain.cell();
    if (cell == null && InnerArrays.areIn(plain.leaf())) {
      value = in.innerArrays.toElement(value, plain.leaf());
    }
    Expr stored =
        cell == null
            ? asPlain(value, plain.leaf())
            : in.unions.convert(admit(cell, value), cell.shape);
    in.emit(new Stmt.Store(in.here(), array.expr(), index, stored));
  }

  /** A value as an argument or a shared array holds it. */
  Expr asPlain(Shaped value, Shape leaf) {
    if (leaf.scalar == null) {
      requirePlain(value, leaf);
    }
    return in.unions.convert(value, leaf);
  }

  private Shaped admit(Cell cell, Shaped given) {
    Predicate<Kind> fits =
        kind ->
            kind instanceof Kind.Null
                || kind instanceof Kind.Opaque
                || in.classes.isSubtype(kind.className(), cell.name);
    in.fault(in.unions.is(given, fits.negate()), BAD_STORE, List.of(), true);
    Shaped value = in.snapshots.keptIn(cell, in.unions.narrow(given, fits));
    if (value.shape().type().holdsArray()) {
      // Nothing follows arrays through memory. Such a value may still only be bound for a message.
      value = in.unions.of(new Kind.Opaque(refuseElements(cell.name).finding));
    }
    in.widen(cell, value.shape().general());
    return value;
  }

  /** An array of structs has no room for a tag. */
  private void requirePlain(Shaped value, Shape leaf) {
    Operands.requireTranslated(value.shape());
    Expr misfits = in.unions.misfits(value, leaf);
    if (!misfits.equals(Constant.FALSE)) {
      in.linker.noteNull(leaf);
    }
    if (misfits.equals(Constant.TRUE)) {
      throw Unlinkable.of(Problem.NULL, in.at);
    }
    in.fault(misfits, NULL_IN_STRUCTS, List.of(), false);
  }
}
