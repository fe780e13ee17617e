package dev.cudakernel.runtime.internal.memory;

import static java.util.Objects.requireNonNull;

import dev.cudakernel.internal.KernelDescriptor;
import dev.cudakernel.runtime.internal.Deployment;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.ObjIntConsumer;

/**
 * How the elements of one array type lie in a device's memory. There is one instance for each type.
 *
 * @param <A> the array type
 */
public abstract class ElementType<A> {
  /** The JVM refuses the last few lengths below {@link Integer#MAX_VALUE}. */
  public static final int MAX_ARRAY_LENGTH = Integer.MAX_VALUE - 8;

  /** A ClassValue on one of these classes would keep the runtime from being unloaded. */
  private static final Map<Class<?>, ElementType<?>> LASTING = new ConcurrentHashMap<>();

  /** A map of these would keep their application from being unloaded. */
  private static final ClassValue<ElementType<?>> UNLOADABLE =
      new ClassValue<>() {
        @Override
        protected ElementType<?> computeValue(Class<?> arrayType) {
          return create(arrayType);
        }
      };

  private final Class<A> arrayType;
  private final String elementName;
  private final String name;
  private final int size;
  private final int alignment;
  private final int rank;

  ElementType(Class<A> arrayType, Layout layout) {
    this.size = layout.size();
    this.alignment = layout.alignment();
    this.elementName = layout.describe();
    this.arrayType = arrayType;
    this.rank = rankOf(arrayType);
    this.name = (elementName + "[]".repeat(rank)).intern();
  }

  @SuppressWarnings("unchecked") // Each class is mapped to its own element type.
  public static <A> ElementType<A> of(Class<A> arrayType) {
    ElementType<?> known = LASTING.get(arrayType);
    if (known == null && Deployment.outlivesRuntime(arrayType)) {
      // Not computeIfAbsent, since an enum's initializer runs here, and may come back.
      LASTING.putIfAbsent(arrayType, create(arrayType));
      known = LASTING.get(arrayType);
    }
    return (ElementType<A>) (known == null ? UNLOADABLE.get(arrayType) : known);
  }

  private static ElementType<?> create(Class<?> arrayType) {
    Class<?> element = arrayType.getComponentType();
    if (element == null) {
      throw new IllegalArgumentException(
          arrayType.getTypeName() + " is no array type. Name one, such as float[].class.");
    }
    if (rankOf(arrayType) > KernelDescriptor.MAX_AXES) {
      throw new IllegalArgumentException(
          "A device cannot hold "
              + arrayType.getTypeName()
              + ". Use at most "
              + KernelDescriptor.MAX_AXES
              + " dimensions.");
    }
    if (element.isArray()) {
      ElementType<?> flat = of(element).flat();
      return new RowElements<>(
          arrayType, Layout.of(flat.arrayType.getComponentType(), List.of()), flat);
    }
    if (ObjectLayout.suits(element)) {
      return new MutableElements<>(arrayType, new ObjectLayout(element));
    }
    Layout layout = Layout.of(element, List.of());
    return layout instanceof Primitive primitive
        ? new PrimitiveElements<>(arrayType, primitive)
        : new ObjectElements<>(arrayType, layout);
  }

  @SuppressWarnings(
      "unchecked") // An array's class is its own type, or a subtype that stands for it.
  public static <A> ElementType<A> ofArray(A array) {
    return of((Class<A>) requireNonNull(array, "array").getClass());
  }

  private static int rankOf(Class<?> type) {
    return type.isArray() ? 1 + rankOf(type.getComponentType()) : 0;
  }

  /** The number of dimensions. */
  public final int rank() {
    return rank;
  }

  /** The type of one dimension that has the same elements. */
  public ElementType<?> flat() {
    return this;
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

  /** The size of so many elements, which is refused if it is negative or overflows. */
  public final long bytes(long length) {
    if (rank > 1) {
      throw new IllegalArgumentException(
          "A "
              + this
              + " needs a length for each of its "
              + rank
              + " axes. Reshape a "
              + flat()
              + " to it.");
    }
    long limit = Long.MAX_VALUE / size;
    if (length < 0 || length > limit) {
      throw new IllegalArgumentException(
          "A "
              + this
              + " cannot have length "
              + length
              + ". It must lie between 0 and "
              + limit
              + ".");
    }
    return length * size;
  }

  /** The bytes from one element to the next. */
  public final int size() {
    return size;
  }

  public final int alignment() {
    return alignment;
  }

  public final String elementName() {
    return elementName;
  }

  public final boolean holdsObjects() {
    return !flat().arrayType.getComponentType().isPrimitive();
  }

  /** Whether its elements are objects that change in place, rather than values. */
  public boolean hasIdentity() {
    return false;
  }

  /** Whether its elements are records with arrays in them, which a copy must not share. */
  public boolean hasInnerArrays() {
    return false;
  }

  /** Visits the arrays within one element, each with the offset at which it lies. */
  void forEachInnerArray(Object element, ObjIntConsumer<Object> visitor) {}

  /** A variant that reads into the inner arrays of the records that are there, and keeps those. */
  public ElementType<A> keepingRecords() {
    return this;
  }

  /** Refuses a type whose elements cannot be made from their bytes. */
  public void requireConstructible() {}

  /** A variant with which a null that goes to a device and back unchanged stays null. */
  public ElementType<A> keepingNulls() {
    return this;
  }

  /** A variant that leaves an element as it is where the bytes are no valid value. */
  public ElementType<A> skippingInvalid() {
    return this;
  }

  /** Whether a slice of it may be reinterpreted. */
  public abstract boolean isPlainData();

  /** Writes elements at the buffer's position, and moves it past them. */
  public abstract void write(A array, int from, int count, ByteBuffer target);

  /** Reads elements at the buffer's position, and moves it past them. */
  public abstract void read(ByteBuffer source, A array, int from, int count);

  /** The bytes of one element. */
  public abstract byte[] encode(Object value);

  /** The name of the record component that starts at a byte of an element. */
  public String componentAt(int offset) {
    throw new IllegalStateException(elementName() + " is no record.");
  }

  @Override
  public final String toString() {
    return arrayType.getSimpleName();
  }
}
