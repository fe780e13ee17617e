package dev.cudakernel.runtime.internal.backend;

import dev.cudakernel.runtime.internal.memory.ElementType;

/** A record or an enum constant that is an argument, with its bytes on a device. */
@SuppressWarnings("ArrayRecordComponent")
public record Value(Object object, ElementType<?> type, byte[] bytes) {
  public static Value of(Object object) {
    Class<?> declared =
        object instanceof Enum<?> constant ? constant.getDeclaringClass() : object.getClass();
    ElementType<?> type = ElementType.of(declared.arrayType());
    if (type.hasIdentity()) {
      throw new IllegalArgumentException(
          "A device cannot hold a single "
              + declared.getName()
              + ". Pass a record, or an array of such objects.");
    }
    return new Value(object, type, type.encode(object));
  }
}
