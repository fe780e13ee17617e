package dev.cudakernel.processor.link;

import dev.cudakernel.processor.diagnostic.Finding;
import dev.cudakernel.processor.ir.ArrayType;
import dev.cudakernel.processor.ir.Location;
import dev.cudakernel.processor.ir.RowType;
import dev.cudakernel.processor.ir.Scalar;
import dev.cudakernel.processor.ir.StructType;
import dev.cudakernel.processor.ir.Type;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One of the things that a reference may be. */
sealed interface Kind
    permits Kind.Null,
        Kind.Composite,
        Kind.Array,
        Kind.InnerCopy,
        Kind.Listed,
        Kind.ClassLiteral,
        Kind.Opaque,
        Site {

  /** Kinds with equal keys have one tag, and are joined into one. */
  default Object key() {
    return this;
  }

  /** What it needs at run time besides its tag, if anything. */
  default @Nullable Type data() {
    return null;
  }

  default boolean isArray() {
    return this instanceof Array || this instanceof Listed || isInnerArray();
  }

  default boolean isInnerArray() {
    return this instanceof InnerArray || this instanceof InnerCopy;
  }

  /** Its class, as {@link Class#getTypeName} names it. */
  String className();

  /** The null reference. */
  record Null() implements Kind {
    static final Null VALUE = new Null();

    @Override
    public String className() {
      return "null";
    }
  }

  /** What is copied whole, as a struct of its parts. */
  sealed interface Composite extends Kind {
    List<Shape> parts();

    Composite withParts(List<Shape> parts);

    StructType struct();

    @Override
    default @Nullable Type data() {
      return struct();
    }
  }

  /**
   * A record, an enum, a lambda, a box, or an object that cannot change.
   *
   * @param form the struct that it is, with void for each field's type
   */
  record Value(StructType form, List<Shape> parts) implements Composite {
    /** The field that tells apart the constant objects of a class whose identity matters. */
    static final String IDENTITY = "$identity";

    static Value of(StructType type, List<Shape> parts) {
      return new Value(
          type.withFieldTypes(Collections.nCopies(parts.size(), Scalar.VOID)), List.copyOf(parts));
    }

    static Value of(String name, List<String> fields, List<Shape> parts) {
      List<StructType.Field> typeless =
          fields.stream().map(field -> new StructType.Field(field, Scalar.VOID)).toList();
      return new Value(new StructType(name, typeless, null, null), List.copyOf(parts));
    }

    @Override
    public Object key() {
      return form;
    }

    @Override
    public Value withParts(List<Shape> changed) {
      return new Value(form, changed);
    }

    @Override
    public StructType struct() {
      return form.withFieldTypes(parts.stream().map(Shape::type).toList());
    }

    @Override
    public String className() {
      return form.name();
    }

    boolean isEnum() {
      return form.constants() != null;
    }

    /** The position of a field, or -1. */
    int indexOf(String field) {
      return form.fields().indexOf(new StructType.Field(field, Scalar.VOID));
    }
  }

  /** An object that lies in an argument's array. It is held as that array and its index. */
  record Element(String className, Shape array) implements Composite {
    @Override
    public Object key() {
      return List.of(className, array.general());
    }

    @Override
    public List<Shape> parts() {
      return List.of(array, Shape.of(Scalar.INT));
    }

    @Override
    public Element withParts(List<Shape> parts) {
      return new Element(className, parts.get(0));
    }

    @Override
    public StructType struct() {
      return new StructType(
          className + "#reference",
          List.of(
              new StructType.Field("array", array.type()),
              new StructType.Field("index", Scalar.INT)),
          null,
          null);
    }
  }

  /**
   * An array that lies within an argument's element.
   *
   * @param parts the argument, the element's index, the array's offset in the element, and its
   *     length
   */
  record InnerArray(Shape leaf, List<Shape> parts) implements Composite {
    @Override
    public Object key() {
      return List.of(leaf, parts.get(0).general());
    }

    @Override
    public InnerArray withParts(List<Shape> changed) {
      return new InnerArray(leaf, changed);
    }

    @Override
    public StructType struct() {
      return new StructType(
          leaf.typeName() + "Array#reference",
          List.of(
              new StructType.Field("array", parts.get(0).type()),
              new StructType.Field("index", Scalar.INT),
              new StructType.Field("offset", Scalar.INT),
              new StructType.Field("length", Scalar.INT)),
          null,
          null);
    }

    @Override
    public String className() {
      return leaf.typeName() + "[]";
    }
  }

  /** The elements of such an array as a value, in a kernel that cannot change them. */
  record InnerCopy(Shape leaf, int length) implements Kind {
    @Override
    public StructType data() {
      return StructType.ofInnerArray(new RowType(leaf.type(), length));
    }

    @Override
    public String className() {
      return leaf.typeName() + "[]";
    }
  }

  /**
   * A string, with a long between each two pieces.
   *
   * @param exact whether it is one piece that is the whole string. Any other serves only as a
   *     message
   */
  record Text(List<String> pieces, boolean exact) implements Composite {
    /** Stands for what a message cannot carry. */
    static final String GAP = "...";

    static final Text UNKNOWN = new Text(List.of(GAP), false);

    @Override
    public List<Shape> parts() {
      return Collections.nCopies(pieces.size() - 1, Shape.of(Scalar.LONG));
    }

    @Override
    public Text withParts(List<Shape> parts) {
      return this;
    }

    @Override
    public StructType struct() {
      StructType.Field number = new StructType.Field("number", Scalar.LONG);
      return new StructType("Message", Collections.nCopies(pieces.size() - 1, number), null, null);
    }

    @Override
    public @Nullable Type data() {
      return pieces.size() == 1 ? null : struct();
    }

    @Override
    public String className() {
      return String.class.getName();
    }
  }

  /**
   * An exception, of which only the class and the message are kept.
   *
   * @param at where it was made, which is where its stack trace ends; null for a constant
   */
  record Raised(String className, Shape message, @Nullable Location at) implements Composite {
    @Override
    public Object key() {
      return Arrays.asList(className, at);
    }

    @Override
    public List<Shape> parts() {
      return List.of(message);
    }

    @Override
    public Raised withParts(List<Shape> parts) {
      return new Raised(className, parts.get(0), at);
    }

    @Override
    public StructType struct() {
      StructType.Field text = new StructType.Field("message", message.type());
      return new StructType("Exception", List.of(text), null, null);
    }
  }

  /**
   * An array in memory.
   *
   * @param rows the lengths of its inner dimensions, from the outermost on
   * @param length null unless it is constant
   * @param cell gathers what is stored, for an array whose element type leaves that open
   * @param element the class of its elements, where that is above those that they have
   */
  record Array(
      Shape leaf,
      List<Integer> rows,
      @Nullable Integer length,
      @Nullable Cell cell,
      @Nullable String element)
      implements Kind {
    @Override
    public Object key() {
      return Arrays.asList(cell == null ? leaf : cell, rows, element);
    }

    @Override
    public ArrayType data() {
      Type row = leaf.type();
      for (int i = rows.size() - 1; i >= 0; i--) {
        row = new RowType(row, rows.get(i));
      }
      return new ArrayType(row);
    }

    @Override
    public String className() {
      return (element == null ? leaf.typeName() : element) + "[]".repeat(rows.size() + 1);
    }

    Array withLength(@Nullable Integer changed) {
      return new Array(leaf, rows, changed, cell, element);
    }

    Array row() {
      Integer known = rows.get(0) == RowType.OPEN ? null : rows.get(0);
      return new Array(leaf, rows.subList(1, rows.size()), known, cell, element);
    }
  }

  /** A constant array whose elements hold arrays, and so cannot lie in memory. */
  record Listed(String className, List<Shaped> elements) implements Kind {}

  /** What {@code getClass()} gives. */
  record ClassLiteral(String type) implements Kind {
    @Override
    public String className() {
      return Class.class.getName();
    }
  }

  /**
   * Something with no translation, which may be passed around but not looked at.
   *
   * @param reason null if the cause has been reported
   * @param classes if it is sure to be an object without fields, the classes that it may be of. A
   *     method that they all share can still be called
   */
  record Opaque(@Nullable Finding reason, List<String> classes) implements Kind {
    Opaque(@Nullable Finding reason) {
      this(reason, List.of());
    }

    @Override
    public String className() {
      throw new Unlinkable(reason);
    }
  }
}
