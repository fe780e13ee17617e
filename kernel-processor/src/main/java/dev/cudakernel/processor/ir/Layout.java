package dev.cudakernel.processor.ir;

import static java.util.stream.Collectors.joining;

import dev.cudakernel.internal.TensorShape;
import java.util.List;

/** How a concrete type lies in memory. The runtime lays records out by the same rules: C's. */
public final class Layout {
  private static final int POINTER_BYTES = 8;

  private Layout() {}

  public static long size(Type type) {
    if (type instanceof RowType row) {
      return saturatedProduct(size(row.element()), row.length());
    }
    if (type instanceof StructType struct) {
      long end = 0;
      for (StructType.Field field : struct.fields()) {
        end = roundUp(end, alignment(field.type())) + size(field.type());
      }
      return Math.max(1, roundUp(end, alignment(struct)));
    }
    // Each axis has a length, and either a stride or the pointer.
    int axes = type instanceof ArrayType array ? array.openAxes() : 1;
    return type instanceof Scalar scalar ? scalar.size() : 2L * axes * pointerBytes(type);
  }

  /** An open type is measured only in a kernel that has errors already, where any size will do. */
  private static int pointerBytes(Type type) {
    if (type instanceof ArrayType || type instanceof OpenType) {
      return POINTER_BYTES;
    }
    throw new UnhandledKindException(Layout.class, type);
  }

  public static long offset(StructType struct, int field) {
    long end = 0;
    for (StructType.Field earlier : struct.fields().subList(0, field)) {
      end = roundUp(end, alignment(earlier.type())) + size(earlier.type());
    }
    return roundUp(end, alignment(struct.fields().get(field).type()));
  }

  /**
   * An array's size. An empty one counts one element, as in C, and the cap lies far above every
   * limit of ours.
   */
  private static long saturatedProduct(long size, int count) {
    return Math.min(Integer.MAX_VALUE, size * Math.max(1, count));
  }

  public static int alignment(Type type) {
    if (type instanceof RowType row) {
      return alignment(row.element());
    }
    if (type instanceof StructType struct) {
      return struct.fields().stream().mapToInt(field -> alignment(field.type())).max().orElse(1);
    }
    return type instanceof Scalar scalar ? scalar.size() : pointerBytes(type);
  }

  public static long roundUp(long offset, int alignment) {
    return (offset + alignment - 1) / alignment * alignment;
  }

  /** As a descriptor spells an argument's type. It names no class, so shading leaves it true. */
  public static String describe(Type type) {
    RowType inner = type instanceof StructType struct ? struct.innerArray() : null;
    if (inner != null) {
      return describe(inner.element()) + "[" + inner.length() + "]";
    }
    if (type instanceof StructType struct) {
      return struct.constants() != null
          ? "(" + String.join("|", struct.constants()) + ")"
          : struct.fields().stream()
              .map(f -> f.name() + ":" + describe(f.type()))
              .collect(joining(",", "{", "}"));
    }
    if (type instanceof ArrayType map && map.isTensorMap()) {
      List<StructType.Field> axes = ((StructType) map.element()).fields();
      return TensorShape.PREFIX + axes.get(0).type() + "[]".repeat(axes.size());
    }
    if (type instanceof ArrayType array) {
      return describe(array.leaf()) + "[]".repeat(array.openAxes());
    }
    if (type instanceof Scalar) {
      return type.toString();
    }
    throw new UnhandledKindException(Layout.class, type);
  }
}
