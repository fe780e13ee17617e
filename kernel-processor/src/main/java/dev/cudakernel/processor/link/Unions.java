package dev.cudakernel.processor.link;

import dev.cudakernel.processor.ir.ArrayType;
import dev.cudakernel.processor.ir.BinaryOp;
import dev.cudakernel.processor.ir.Builtin;
import dev.cudakernel.processor.ir.Expr;
import dev.cudakernel.processor.ir.Expr.Constant;
import dev.cudakernel.processor.ir.Exprs;
import dev.cudakernel.processor.ir.Location;
import dev.cudakernel.processor.ir.MethodId;
import dev.cudakernel.processor.ir.Scalar;
import dev.cudakernel.processor.ir.StructType;
import dev.cudakernel.processor.ir.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * Builds and takes apart values as their {@link Shape} holds them. All its expressions are pure.
 */
final class Unions {
  /** Null is 0, so that a cleared array holds nulls. */
  private final Map<Object, Integer> tags = new HashMap<>(Map.of(Kind.Null.VALUE, 0));

  private final Map<ArrayType, Expr> emptyArrays = new HashMap<>();
  private final Map<MethodId, List<Expr>> tables;

  private final Location kernel;

  Unions(Map<MethodId, List<Expr>> tables, Location kernel) {
    this.kernel = kernel;
    this.tables = tables;
  }

  private Expr tag(Kind kind) {
    return Constant.of(tags.computeIfAbsent(kind.key(), unused -> tags.size()));
  }

  /** A reference of a kind that has no data. */
  Shaped of(Kind kind) {
    return new Shaped(tag(kind), Shape.of(kind));
  }

  Shaped of(Kind.Composite kind, List<Expr> parts) {
    return kind.data() == null
        ? of(kind)
        : new Shaped(new Expr.Construct(kind.struct(), parts), Shape.of(kind));
  }

  /** The value of a shape that {@link Shape#isKnown}. */
  Shaped known(Shape shape) {
    return shape.isNothing() ? Shaped.NOTHING : of(shape.kinds.get(0));
  }

  Expr tagOf(Shaped value) {
    Kind only = value.shape().only();
    if (only != null) {
      return tag(only);
    }
    return value.shape().type() == Scalar.INT ? value.expr() : field(value.expr(), 0);
  }

  /** Whether a reference is of a kind that passes a test. */
  Expr is(Shaped value, Predicate<Kind> test) {
    List<Kind> all = value.shape().kinds;
    List<Kind> passing = all.stream().filter(test).toList();
    if (passing.isEmpty() || passing.size() == all.size()) {
      return Constant.of(!passing.isEmpty());
    }
    boolean byOthers = 2 * passing.size() > all.size();
    Expr any =
        (byOthers ? all.stream().filter(test.negate()) : passing.stream())
            .map(kind -> Exprs.binary(BinaryOp.EQUAL, tagOf(value), tag(kind)))
            .reduce((a, b) -> Exprs.binary(BinaryOp.OR, a, b))
            .orElseThrow();
    return byOthers ? Exprs.not(any) : any;
  }

  Expr is(Shaped value, Kind kind) {
    return is(value, kind::equals);
  }

  /** A reference, given that it is of one of its kinds that pass a test. */
  Shaped narrow(Shaped value, Predicate<Kind> test) {
    Shape narrowed = value.shape().keep(test);
    return new Shaped(convert(value, narrowed), narrowed);
  }

  /** The data of one of a reference's kinds. It is meaningless if the reference is of another. */
  Expr dataOf(Shaped value, Kind kind) {
    List<Kind> kinds = value.shape().kinds;
    if (kinds.size() == 1) {
      return value.expr();
    }
    long before =
        kinds.subList(0, kinds.indexOf(kind)).stream().filter(k -> k.data() != null).count();
    return field(value.expr(), 1 + (int) before);
  }

  Shaped partOf(Shaped value, Kind.Composite kind, int index) {
    Shape shape = kind.parts().get(index);
    return shape.isKnown() ? known(shape) : new Shaped(field(dataOf(value, kind), index), shape);
  }

  private static Expr field(Expr struct, int index) {
    if (struct instanceof Expr.Construct built) {
      return built.fields().get(index);
    }
    return new Expr.Field(struct, index, ((StructType) struct.type()).fields().get(index).type());
  }

  /**
   * A value as another shape holds it. The result is meaningless if that lacks the value's kind.
   */
  Expr convert(Shaped value, Shape to) {
    Shape from = value.shape();
    if (to.isKnown()) {
      return known(to).expr();
    }
    if (from.isNothing() || (from.scalar == null) != (to.scalar == null)) {
      return zero(to.type());
    }
    if (to.scalar != null || from.general().equals(to.general())) {
      return value.expr();
    }
    if (to.type() == Scalar.INT) {
      return tagOf(value);
    }
    List<Expr> fields = new ArrayList<>();
    for (Kind kind : to.kinds) {
      Type data = kind.data();
      if (data != null) {
        Kind own = from.match(kind);
        fields.add(own == null ? zero(data) : convert(value, own, kind));
      }
    }
    if (to.kinds.size() == 1) {
      return fields.get(0);
    }
    fields.add(0, tagOf(value));
    return new Expr.Construct((StructType) to.type(), fields);
  }

  private Expr convert(Shaped value, Kind from, Kind to) {
    if (!(from instanceof Kind.Composite source && to instanceof Kind.Composite target)
        || Shape.of(from).general().equals(Shape.of(to).general())) {
      return dataOf(value, from);
    }
    return new Expr.Construct(
        target.struct(),
        IntStream.range(0, target.parts().size())
            .mapToObj(i -> convert(partOf(value, source, i), target.parts().get(i)))
            .toList());
  }

  /** Whether a shape lacks a value's kind, or that of one of its parts. */
  Expr misfits(Shaped value, Shape to) {
    if (value.shape().general().equals(to)) {
      return Constant.FALSE;
    }
    Expr result = is(value, kind -> to.match(kind) == null);
    for (Kind kind : value.shape().kinds) {
      if (kind instanceof Kind.Composite own && to.match(kind) instanceof Kind.Composite wanted) {
        for (int i = 0; i < own.parts().size(); i++) {
          Expr inner = misfits(partOf(value, own, i), wanted.parts().get(i));
          result = Exprs.or(result, Exprs.and(is(value, kind), inner));
        }
      }
    }
    return result;
  }

  /** The first value whose condition holds, or else the last, whose condition is not looked at. */
  Shaped choose(List<Expr> conditions, List<Shaped> values) {
    Shape shape = values.stream().map(Shaped::shape).reduce(Shape.NOTHING, Shape::join);
    if (shape.isKnown()) {
      return known(shape);
    }
    Expr chosen = convert(values.get(values.size() - 1), shape);
    for (int i = values.size() - 2; i >= 0; i--) {
      chosen = Exprs.select(conditions.get(i), convert(values.get(i), shape), chosen);
    }
    return new Shaped(chosen, shape);
  }

  /** The value at an index that is in bounds, found by halving. */
  Shaped pick(Expr index, List<Shaped> values, int first) {
    if (values.size() <= 1) {
      return values.isEmpty() ? Shaped.NOTHING : values.get(0);
    }
    if (index instanceof Constant known) {
      return values.get(Math.floorMod(known.asLong() - first, values.size()));
    }
    int half = values.size() / 2;
    return choose(
        List.of(Exprs.binary(BinaryOp.LESS, index, Constant.of(first + half))),
        List.of(
            pick(index, values.subList(0, half), first),
            pick(index, values.subList(half, values.size()), first + half)));
  }

  /** What fills the place of a kind that a reference is not. */
  Expr zero(Type type) {
    if (type instanceof StructType inner && inner.innerArray() != null) {
      return Builtin.EMPTY_INNER_ARRAY.apply(kernel, type, List.of());
    }
    if (type instanceof StructType struct) {
      return new Expr.Construct(struct, struct.fields().stream().map(f -> zero(f.type())).toList());
    }
    if (type instanceof ArrayType array) {
      return emptyArrays.computeIfAbsent(
          array,
          unused -> {
            MethodId id = MethodId.ofField("Array", "none" + emptyArrays.size());
            tables.put(id, List.of());
            return new Expr.Table(id, array, 0);
          });
    }
    return Exprs.zero((Scalar) type);
  }
}
