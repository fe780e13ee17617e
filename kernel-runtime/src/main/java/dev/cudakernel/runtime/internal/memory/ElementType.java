package dev.cudakernel.runtime.internal.memory;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.Array;
import java.nio.ByteBuffer;

/**
 * How the elements of one array type lie in a device's memory. There is one instance for each type.
 *
 * @param <A> the array type
 */
public abstract class ElementType<A> {
  /** The JVM refuses the last few lengths below {@link Integer#MAX_VALUE}. */
  public static final int MAX_ARRAY_LENGTH = Integer.MAX_VALUE - 8;

  private static final ClassValue<ElementType<?>> TYPES =
      new ClassValue<>() {
        @Override
        protected ElementType<?> computeValue(Class<?> arrayType) {
          Class<?> element = arrayType.getComponentType();
          if (element != null && element.isPrimitive()) {
            return new PrimitiveElements<>(arrayType, Primitive.of(element));
          }
          throw new IllegalArgumentException(
              "A slice cannot stand for "
                  + arrayType.getTypeName()
                  + ". Use an array of a primitive type, such as float[].");
        }
      };

  private final Class<A> arrayType;
  private final String name;

  ElementType(Class<A> arrayType) {
    this.arrayType = arrayType;
    this.name = arrayType.getTypeName();
  }

  @SuppressWarnings("unchecked") // TYPES maps each class to its own element type.
  public static <A> ElementType<A> of(Class<A> arrayType) {
    return (ElementType<A>) TYPES.get(arrayType);
  }

  @SuppressWarnings(
      "unchecked") // An array's class is its own type, or a subtype that stands for it.
  public static <A> ElementType<A> ofArray(A array) {
    return of((Class<A>) requireNonNull(array, "array").getClass());
  }

  public final Class<A> arrayType() {
    return arrayType;
  }

  /** The type as a descriptor spells it. */
  public final String name() {
    return name;
  }

  public final A newArray(long length) {
    if (length > MAX_ARRAY_LENGTH) {
      throw new IllegalArgumentException(
          "A Java array cannot hold "
              + length
              + " elements. Work on parts of at most "
              + MAX_ARRAY_LENGTH
              + ".");
    }
    return arrayType.cast(Array.newInstance(arrayType.getComponentType(), (int) length));
  }

  /** The bytes from one element to the next. */
  public abstract int size();

  public abstract int alignment();

  /** Whether every pattern of bits is a value. */
  public abstract boolean isPlainData();

  /** Writes elements at the buffer's position, and moves it past them. */
  public abstract void write(A array, int from, int count, ByteBuffer target);

  /** Reads elements at the buffer's position, and moves it past them. */
  public abstract void read(ByteBuffer source, A array, int from, int count);

  /** The bytes of one element. */
  public abstract byte[] encode(Object value);

  @Override
  public final String toString() {
    return arrayType.getSimpleName();
  }
}
