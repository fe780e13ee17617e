package dev.cudakernel.processor.link;

import dev.cudakernel.processor.ir.ArrayType;
import dev.cudakernel.processor.ir.Expr.Constant;
import dev.cudakernel.processor.ir.RowType;
import dev.cudakernel.processor.ir.Scalar;
import dev.cudakernel.processor.ir.StructType;
import dev.cudakernel.processor.ir.Type;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that is known of a value: a primitive type and perhaps its constant, or the kinds that a
 * reference may be. A shape decides how the value is held. One kind is held as its own data, kinds
 * without data as an int tag, and any others as a struct of the tag and each kind's data.
 *
 * <p>Shapes share their parts, and a tree of them can double with each level, so whatever needs the
 * whole tree is worked out once, when a shape is made.
 */
final class Shape {
  /** The shape of a value that is never computed. */
  static final Shape NOTHING = new Shape(null, null, List.of());

  static final Shape NULL = of(Kind.Null.VALUE);

  final @Nullable Scalar scalar;
  final @Nullable Constant constant;
  final List<Kind> kinds;

  /** Its fields, with those of the values in it, up to just over the limit. */
  final int size;

  final int depth;

  /**
   * Whether it names objects, cells or places of one function, and so means nothing outside of
   * that.
   */
  final boolean isLocal;

  final boolean hasConstants;
  private final Type type;
  private final int hash;
  private @Nullable Shape general;

  private Shape(@Nullable Scalar scalar, @Nullable Constant constant, List<Kind> kinds) {
    this.scalar = scalar;
    this.constant = constant;
    this.kinds = kinds;
    this.type = scalar != null ? scalar : typeOf(kinds);
    // An enum's own hash code changes from run to run.
    this.hash = Objects.hash(String.valueOf(scalar), constant == null, kinds);
    List<Shape> parts = kinds.stream().flatMap(kind -> partsOf(kind).stream()).toList();
    long fields = parts.stream().mapToLong(part -> part.size + 1).sum();
    this.size = (int) Math.min(fields, StructType.MAX_FIELDS + 1);
    this.depth = 1 + parts.stream().mapToInt(part -> part.depth).max().orElse(0);
    this.isLocal =
        parts.stream().anyMatch(part -> part.isLocal) || kinds.stream().anyMatch(Shape::isLocal);
    this.hasConstants =
        constant != null
            || parts.stream().anyMatch(part -> part.hasConstants)
            || kinds.stream().anyMatch(k -> k instanceof Kind.Array a && a.length() != null);
  }

  private static boolean isLocal(Kind kind) {
    return kind instanceof Site
        || (kind instanceof Kind.Array array && array.cell() != null)
        || (kind instanceof Kind.Raised raised && raised.at() != null);
  }

  private static List<Shape> partsOf(Kind kind) {
    return kind instanceof Kind.Composite composite ? composite.parts() : List.of();
  }

  private static Type typeOf(List<Kind> kinds) {
    List<StructType.Field> fields = new ArrayList<>();
    for (Kind kind : kinds) {
      Type data = kind.data();
      if (data != null) {
        String name = data instanceof StructType struct ? struct.simpleName() : "array";
        fields.add(new StructType.Field("as" + name, data));
      }
    }
    if (fields.isEmpty()) {
      return Scalar.INT;
    }
    if (kinds.size() == 1) {
      return fields.get(0).type();
    }
    fields.add(0, new StructType.Field("tag", Scalar.INT));
    return new StructType("Union", List.copyOf(fields), null, null);
  }

  static Shape of(Constant constant) {
    return new Shape(constant.type(), constant, List.of());
  }

  static Shape of(Kind kind) {
    return of(List.of(kind));
  }

  static Shape of(List<Kind> kinds) {
    return new Shape(null, null, List.copyOf(kinds));
  }

  /** Any value of a type that is not null. Of an open type nothing can be said. */
  static Shape of(Type type) {
    if (type instanceof Scalar scalar) {
      return new Shape(scalar, null, List.of());
    }
    if (type instanceof StructType struct) {
      RowType inner = struct.innerArray();
      return inner != null
          ? of(new Kind.InnerCopy(of(inner.element()), inner.length()))
          : of(Kind.Value.of(struct, struct.fields().stream().map(f -> of(f.type())).toList()));
    }
    if (!(type instanceof ArrayType array) || !array.isConcrete()) {
      return of(new Kind.Opaque(null));
    }
    List<Integer> rows = new ArrayList<>();
    for (Type inner = array.element(); inner instanceof RowType row; inner = row.element()) {
      rows.add(row.length());
    }
    return of(new Kind.Array(of(array.leaf()), List.copyOf(rows), null, null, array.objectClass()));
  }

  Type type() {
    return type;
  }

  String typeName() {
    return scalar != null
        ? scalar.toString()
        : only() != null ? only().className() : Classes.OBJECT;
  }

  boolean isNothing() {
    return scalar == null && kinds.isEmpty();
  }

  /** Its kind, if it has just one. */
  @Nullable Kind only() {
    return kinds.size() == 1 ? kinds.get(0) : null;
  }

  /**
   * Whether the shape alone says which reference the value is, so that no variable need hold it.
   */
  boolean isKnown() {
    return scalar == null && kinds.size() <= 1 && type == Scalar.INT;
  }

  /** Its kind with the same key as another. */
  @Nullable Kind match(Kind other) {
    Object key = other.key();
    return kinds.stream().filter(kind -> kind.key().equals(key)).findFirst().orElse(null);
  }

  Shape keep(Predicate<Kind> test) {
    List<Kind> kept = kinds.stream().filter(test).toList();
    return kept.size() == kinds.size() ? this : of(kept);
  }

  /** The least shape that covers both. */
  Shape join(Shape other) {
    if (equals(other) || other.isNothing()) {
      return this;
    }
    if (isNothing()) {
      return other;
    }
    if (scalar != null || other.scalar != null) {
      // Only code with an error that javac reports mixes types.
      return scalar == null ? this : of(scalar);
    }
    Map<Object, Kind> joined = new LinkedHashMap<>();
    Stream.concat(kinds.stream(), other.kinds.stream())
        .forEach(kind -> joined.merge(kind.key(), kind, Shape::join));
    return of(List.copyOf(joined.values()));
  }

  private static Kind join(Kind first, Kind second) {
    if (first instanceof Kind.Composite a && second instanceof Kind.Composite b) {
      return a.withParts(
          IntStream.range(0, a.parts().size())
              .mapToObj(i -> a.parts().get(i).join(b.parts().get(i)))
              .toList());
    }
    if (first instanceof Kind.Array a && second instanceof Kind.Array b) {
      Integer length = Objects.equals(a.length(), b.length()) ? a.length() : null;
      return new Kind.Array(a.leaf().join(b.leaf()), a.rows(), length, a.cell(), a.element());
    }
    return first;
  }

  /** The same shape without its constants and its arrays' lengths. It is held in the same way. */
  Shape general() {
    if (!hasConstants) {
      return this;
    }
    if (general == null) {
      general = scalar != null ? of(scalar) : of(kinds.stream().map(Shape::general).toList());
    }
    return general;
  }

  private static Kind general(Kind kind) {
    if (kind instanceof Kind.Composite composite) {
      return composite.withParts(composite.parts().stream().map(Shape::general).toList());
    }
    return kind instanceof Kind.Array array ? array.withLength(null) : kind;
  }

  /** The objects that it may be, or hold by value. */
  Stream<Site> sites() {
    return !isLocal
        ? Stream.empty()
        : kinds.stream()
            .flatMap(
                kind ->
                    kind instanceof Site site
                        ? Stream.of(site)
                        : partsOf(kind).stream().flatMap(Shape::sites));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return this == other
        || (other instanceof Shape shape
            && hash == shape.hash
            && scalar == shape.scalar
            && Objects.equals(constant, shape.constant)
            && kinds.equals(shape.kinds));
  }

  @Override
  public int hashCode() {
    return hash;
  }
}
