package dev.cudakernel.runtime.internal.memory;

import static java.lang.invoke.MethodHandles.collectArguments;
import static java.lang.invoke.MethodHandles.dropArguments;
import static java.lang.invoke.MethodHandles.filterArguments;
import static java.lang.invoke.MethodHandles.filterReturnValue;
import static java.lang.invoke.MethodHandles.foldArguments;
import static java.lang.invoke.MethodHandles.insertArguments;
import static java.lang.invoke.MethodHandles.permuteArguments;
import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.nio.ByteBuffer;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Moves records as a hand-written loop would: each direction is one method handle, which the JIT
 * compiles whole. It only tells which element it cannot move, and {@link Layout} then says why.
 */
final class RecordCodec {
  /**
   * With more, the handles would pass the JVM's limit on parameters, or its budget for inlining.
   */
  private static final int MAX_FIELDS = 100;

  private static final MethodHandles.Lookup LOOKUP = MethodHandles.lookup();

  private final int size;

  /** Takes a buffer, an offset and a record. */
  private final MethodHandle put;

  /** Takes a buffer and an offset. It throws if a constructor has changed a value. */
  private final MethodHandle get;

  private RecordCodec(RecordLayout layout) throws ReflectiveOperationException {
    Class<?> type = layout.constructor.getDeclaringClass();
    this.size = layout.size();
    this.put =
        putter(layout, type, 0)
            .asType(methodType(void.class, ByteBuffer.class, int.class, Object.class));
    this.get =
        getter(layout, type, 0).asType(methodType(Object.class, ByteBuffer.class, int.class));
  }

  static Optional<RecordCodec> of(Layout layout) {
    try {
      return layout instanceof RecordLayout record
              && fields(record) <= MAX_FIELDS
              && !record.hasInnerArrays()
          ? Optional.of(new RecordCodec(record))
          : Optional.empty();
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(
          "The members of " + layout.describe() + " were opened, but cannot be used", e);
    }
  }

  private static int fields(Layout layout) {
    return layout instanceof RecordLayout record
        ? 1 + record.components.stream().mapToInt(c -> fields(c.layout())).sum()
        : 1;
  }

  /**
   * Writes elements from the buffer's position on, and gives the index of the first that is left.
   */
  int write(Object[] array, int from, int to, ByteBuffer target) {
    int at = target.position();
    int i = from;
    try {
      for (; i < to && array[i] != null; i++, at += size) {
        put.invokeExact(target, at, array[i]);
      }
    } catch (Error e) {
      throw e;
    } catch (Throwable nullComponent) {
      // The caller tries this element again.
    }
    target.position(at);
    return i;
  }

  /**
   * Reads elements from the buffer's position on, and gives the index of the first that is left.
   */
  int read(ByteBuffer source, Object[] array, int from, int to) {
    int at = source.position();
    int i = from;
    try {
      for (; i < to; i++, at += size) {
        array[i] = (Object) get.invokeExact(source, at);
      }
    } catch (Error e) {
      throw e;
    } catch (Throwable invalid) {
      // The caller tries this element again.
    }
    source.position(at);
    return i;
  }

  private static MethodHandle putter(Layout layout, Class<?> type, int offset)
      throws ReflectiveOperationException {
    if (!(layout instanceof RecordLayout record)) {
      Class<?> stored = storedAs(type);
      MethodHandle put = access("put", ByteBuffer.class, offset, stored, stored);
      put = put.asType(put.type().changeReturnType(void.class));
      return type.isEnum()
          ? filterArguments(
              put,
              2,
              LOOKUP
                  .findVirtual(Enum.class, "ordinal", methodType(int.class))
                  .asType(methodType(int.class, type)))
          : MethodHandles.explicitCastArguments(put, put.type().changeParameterType(2, type));
    }
    MethodHandle all =
        MethodHandles.empty(methodType(void.class, ByteBuffer.class, int.class, type));
    int end = 0;
    for (FieldLayout.Component part : record.components) {
      MethodHandle put = putter(part.layout(), part.field().getType(), offset + part.offset());
      all =
          foldArguments(
              filterArguments(put, 2, LOOKUP.unreflectGetter(part.field())),
              cleared(all, offset + end, offset + part.offset()));
      end = part.offset() + part.layout().size();
    }
    return cleared(all, offset + end, offset + record.size());
  }

  /** A putter that also sets some padding to zero, so that equal records have equal bytes. */
  private static MethodHandle cleared(MethodHandle putter, int from, int to)
      throws ReflectiveOperationException {
    MethodHandle all = putter;
    for (int offset = from; offset < to; offset++) {
      all =
          foldArguments(
              all, insertArguments(putter(Primitive.BYTE, byte.class, offset), 2, (byte) 0));
    }
    return all;
  }

  private static MethodHandle getter(Layout layout, Class<?> type, int offset)
      throws ReflectiveOperationException {
    if (layout instanceof RecordLayout record) {
      MethodHandle make = checkedConstructor(record, type);
      int count = record.components.size();
      for (int i = count - 1; i >= 0; i--) {
        FieldLayout.Component part = record.components.get(i);
        make =
            collectArguments(
                make, i, getter(part.layout(), part.field().getType(), offset + part.offset()));
      }
      return permuteArguments(
          make,
          methodType(type, ByteBuffer.class, int.class),
          IntStream.range(0, 2 * count).map(i -> i % 2).toArray());
    }
    MethodHandle get = access("get", storedAs(type), offset, storedAs(type));
    if (type.isEnum()) {
      return filterReturnValue(
          get, MethodHandles.arrayElementGetter(type.arrayType()).bindTo(type.getEnumConstants()));
    }
    return type == boolean.class
        ? filterReturnValue(get, own("isTrue", boolean.class, byte.class))
        : get;
  }

  /** The canonical constructor, followed by a comparison of each field with what it was given. */
  private static MethodHandle checkedConstructor(RecordLayout record, Class<?> type)
      throws ReflectiveOperationException {
    MethodHandle constructor = LOOKUP.unreflectConstructor(record.constructor);
    MethodHandle check =
        dropArguments(MethodHandles.identity(type), 1, constructor.type().parameterList());
    for (int i = 0; i < record.components.size(); i++) {
      MethodHandle field = LOOKUP.unreflectGetter(record.components.get(i).field());
      Class<?> value = field.type().returnType();
      Class<?> compared =
          !value.isPrimitive()
              ? Object.class
              : value == float.class || value == double.class ? value : long.class;
      MethodHandle same =
          MethodHandles.explicitCastArguments(
              own("requireSame", void.class, compared, compared),
              methodType(void.class, value, value));
      check =
          foldArguments(
              check,
              permuteArguments(
                  filterArguments(same, 0, field),
                  check.type().changeReturnType(void.class),
                  0,
                  i + 1));
    }
    return foldArguments(check, constructor);
  }

  private static Class<?> storedAs(Class<?> type) {
    return type.isEnum() ? int.class : type == boolean.class ? byte.class : type;
  }

  /**
   * A buffer's absolute get or put of a primitive, so many bytes after the index that it is given.
   */
  private static MethodHandle access(
      String verb, Class<?> result, int offset, Class<?> stored, Class<?>... values)
      throws ReflectiveOperationException {
    String name = stored.getName();
    String suffix =
        stored == byte.class
            ? ""
            : name.substring(0, 1).toUpperCase(Locale.ROOT) + name.substring(1);
    MethodHandle access =
        LOOKUP.findVirtual(ByteBuffer.class, verb + suffix, methodType(result, int.class, values));
    MethodHandle sum =
        LOOKUP.findStatic(Integer.class, "sum", methodType(int.class, int.class, int.class));
    return filterArguments(access, 1, insertArguments(sum, 0, offset));
  }

  private static MethodHandle own(String name, Class<?> result, Class<?>... parameters)
      throws ReflectiveOperationException {
    return LOOKUP.findStatic(RecordCodec.class, name, methodType(result, parameters));
  }

  static boolean isTrue(byte stored) {
    return stored != 0;
  }

  static void requireSame(long kept, long given) {
    if (kept != given) {
      throw new IllegalStateException("A constructor has changed a value.");
    }
  }

  static void requireSame(float kept, float given) {
    requireSame((long) Float.floatToRawIntBits(kept), (long) Float.floatToRawIntBits(given));
  }

  static void requireSame(double kept, double given) {
    requireSame(Double.doubleToRawLongBits(kept), Double.doubleToRawLongBits(given));
  }

  static void requireSame(Object kept, Object given) {
    requireSame(given.equals(kept) ? 0L : 1L, 0L);
  }
}
