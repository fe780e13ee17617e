package dev.cudakernel.processor.ir;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A value made of fields: a record or an immutable class, an enum, or a lambda with its captures.
 *
 * @param name the binary name of its class; for a lambda, of its interface
 * @param constants an enum's, whose one field is its ordinal; otherwise null
 * @param body a lambda's, which takes the lambda itself first; otherwise null
 */
public record StructType(
    String name, List<Field> fields, @Nullable List<String> constants, @Nullable MethodId body)
    implements Type {

  /**
   * The limit of {@link #isTooLarge}. Passes walk a type as a tree, which doubles with each level
   * of a record that holds two of the level below.
   */
  public static final int MAX_FIELDS = 10_000;

  /** One field. */
  public record Field(String name, Type type) {}

  /** The type of an array that lies within a record. It is a struct so that it can be copied. */
  public static StructType ofInnerArray(RowType elements) {
    return new StructType(
        elements.element() + "Array", List.of(new Field("elements", elements)), null, null);
  }

  /** Its elements, if it was made by {@link #ofInnerArray}. */
  public @Nullable RowType innerArray() {
    return fields.size() == 1 && fields.get(0).type instanceof RowType row ? row : null;
  }

  /** Whether it is an inner array, or has one at any depth. */
  public boolean hasInnerArray() {
    return innerArray() != null
        || fields.stream().anyMatch(f -> f.type instanceof StructType s && s.hasInnerArray());
  }

  public StructType withFieldTypes(List<Type> types) {
    return new StructType(
        name,
        IntStream.range(0, fields.size())
            .mapToObj(i -> new Field(fields.get(i).name, types.get(i)))
            .toList(),
        constants,
        body);
  }

  /** Whether it has too many fields, counting those of the values and array elements in it. */
  public boolean isTooLarge() {
    return fieldsLeftAfter(this, MAX_FIELDS) < 0;
  }

  /** Subtracts a type's fields from a number, and stops once that is negative. */
  private static int fieldsLeftAfter(Type type, int allowed) {
    int left = allowed;
    if ((type instanceof ArrayType array ? array.leaf() : type) instanceof StructType struct) {
      for (int i = 0; i < struct.fields.size() && left >= 0; i++) {
        left = fieldsLeftAfter(struct.fields.get(i).type, left - 1);
      }
    }
    return left;
  }

  @Override
  public boolean isConcrete() {
    return fields.stream().allMatch(field -> field.type.isConcrete());
  }

  @Override
  public boolean holdsArray() {
    return fields.stream().anyMatch(field -> field.type.holdsArray());
  }

  /** Its constructor and accessors, whose calls are inlined if the source does not have them. */
  public List<MethodId> implicitMembers() {
    return body != null
        ? List.of()
        : Stream.concat(Stream.of("<init>"), fields.stream().map(Field::name))
            .map(member -> new MethodId(name, member, ""))
            .toList();
  }

  public String simpleName() {
    return name.substring(name.lastIndexOf('.') + 1).replace('$', '.');
  }

  @Override
  public String toString() {
    return body == null ? simpleName() : "a lambda of " + simpleName();
  }
}
