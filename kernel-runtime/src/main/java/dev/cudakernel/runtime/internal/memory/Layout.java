package dev.cudakernel.runtime.internal.memory;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.Stream;

/** How one value lies in a device's memory: as the same type would in C. */
sealed interface Layout permits Primitive, EnumLayout, FieldLayout, InnerArrayLayout {
  /** The layout of a type, as a member of the records in {@code enclosing}. */
  static Layout of(Class<?> type, List<Class<?>> enclosing) {
    if (type.isPrimitive()) {
      return Primitive.of(type);
    }
    if (type.isEnum()) {
      return new EnumLayout(List.of((Enum<?>[]) type.getEnumConstants()));
    }
    if (type.isRecord() && !enclosing.contains(type)) {
      return new RecordLayout(type, Stream.concat(enclosing.stream(), Stream.of(type)).toList());
    }
    throw new IllegalArgumentException(
        "A device cannot hold "
            + type.getTypeName()
            + (enclosing.isEmpty() ? "" : ", which is part of " + enclosing.get(0).getTypeName())
            + ". Use primitives, enums, and records of them, whose arrays have a @Length.");
  }

  int size();

  int alignment();

  /** As a descriptor spells it. */
  String describe();

  /** Throws NullPointerException if a component of the value is null. */
  void put(ByteBuffer buffer, int at, Object value);

  Object get(ByteBuffer buffer, int at);
}
