package dev.cudakernel.runtime.internal.memory;

import static java.util.Objects.requireNonNull;

import dev.cudakernel.runtime.internal.Lazy;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/** The elements of an array of records or enum constants, which move one by one. */
final class ObjectElements<A> extends ElementType<A> {
  /**
   * Making a codec takes milliseconds, which is what reflection takes for about so many elements.
   */
  private static final int ELEMENTS_BEFORE_CODEC = 10_000;

  private final Layout layout;

  /** Shared by the variants of a type. */
  private final Codec codec;

  /** What stands for a null, or null if nulls are refused. */
  private final byte @Nullable [] hole;

  private final boolean hasInnerArrays;
  private final boolean keepsRecords;

  /** A type's codec, once enough of its elements have moved. */
  private static final class Codec {
    private final Lazy<Optional<RecordCodec>> made;

    /** Threads may lose each other's counts, which only delays the codec. */
    private int moved;

    Codec(Layout layout) {
      this.made = new Lazy<>(() -> RecordCodec.of(layout));
    }

    @Nullable RecordCodec forMoving(int count) {
      if (moved < ELEMENTS_BEFORE_CODEC - count) {
        moved += count;
        return null;
      }
      if (moved < ELEMENTS_BEFORE_CODEC) {
        moved = ELEMENTS_BEFORE_CODEC;
      }
      return made.get().orElse(null);
    }
  }

  ObjectElements(Class<A> arrayType, Layout layout) {
    this(arrayType, layout, new Codec(layout), null, false);
  }

  private ObjectElements(
      Class<A> arrayType,
      Layout layout,
      Codec codec,
      byte @Nullable [] hole,
      boolean keepsRecords) {
    super(arrayType, layout);
    this.layout = layout;
    this.codec = codec;
    this.hole = hole;
    this.hasInnerArrays = layout instanceof RecordLayout record && record.hasInnerArrays();
    this.keepsRecords = keepsRecords;
  }

  @Override
  public boolean hasInnerArrays() {
    return hasInnerArrays;
  }

  @Override
  void forEachInnerArray(Object element, ObjIntConsumer<Object> visitor) {
    if (layout instanceof RecordLayout record) {
      record.forEachInnerArray(
          element, 0, (array, unused, offset) -> visitor.accept(array, offset));
    }
  }

  @Override
  public ElementType<A> keepingRecords() {
    return new ObjectElements<>(arrayType(), layout, codec, hole, hasInnerArrays);
  }

  @Override
  public String componentAt(int offset) {
    return layout instanceof RecordLayout record
        ? record.nameAt(offset)
        : super.componentAt(offset);
  }

  @Override
  public boolean isPlainData() {
    return layout instanceof RecordLayout;
  }

  /** Random bytes, which no kernel will write by chance if there are enough of them. */
  @Override
  public ElementType<A> keepingNulls() {
    byte[] marker = new byte[size()];
    if (layout instanceof EnumLayout) {
      Arrays.fill(marker, (byte) -1);
    } else if (size() >= Long.BYTES) {
      new SplittableRandom().nextBytes(marker);
    }
    return new ObjectElements<>(arrayType(), layout, codec, marker, false);
  }

  @Override
  public void write(A array, int from, int count, ByteBuffer target) {
    RecordCodec quick = codec.forMoving(count);
    Object[] elements = (Object[]) array;
    for (int i = from; i < from + count; i++) {
      i = quick == null ? i : quick.write(elements, i, from + count, target);
      if (i < from + count) {
        writeOne(elements[i], i, target);
      }
    }
  }

  private void writeOne(@Nullable Object element, int index, ByteBuffer target) {
    int at = target.position();
    target.put(element == null && hole != null ? hole : new byte[size()]);
    if (element != null || hole == null) {
      put(element, target, at, index);
    }
  }

  private void put(@Nullable Object element, ByteBuffer target, int at, int index) {
    String nullPart = "";
    if (element != null) {
      try {
        layout.put(target, at, element);
        return;
      } catch (NullPointerException e) {
        nullPart = "'s component '" + e.getMessage() + "'";
      } catch (InnerArrayLayout.WrongLength e) {
        throw new IllegalArgumentException(
            (index < 0 ? "In the value, " : "In element " + index + " of the " + this + ", ")
                + e.getMessage()
                + ". Give it that length.",
            e);
      }
    }
    throw new IllegalArgumentException(
        (index < 0 ? "The value" : "Element " + index + " of the " + this)
            + nullPart
            + " is null, but a device holds values. Give it one.");
  }

  @Override
  public void read(ByteBuffer source, A array, int from, int count) {
    boolean marked = hole != null && !Arrays.equals(hole, new byte[size()]);
    RecordCodec quick = codec.forMoving(count);
    Object[] elements = (Object[]) array;
    int end = from + count;
    for (int i = from; i < end; ) {
      int stop = marked ? i + beforeHole(source, end - i) : end;
      while (i < stop) {
        i = quick == null ? i : quick.read(source, elements, i, stop);
        if (i < stop) {
          readOne(source, elements, i++, hole != null && !marked);
        }
      }
      if (i++ < end) {
        source.position(source.position() + size());
      }
    }
  }

  /** How many of the next elements come before one that stands for a null. */
  private int beforeHole(ByteBuffer source, int count) {
    byte[] marker = requireNonNull(hole);
    for (int i = 0, at = source.position(); i < count; i++, at += marker.length) {
      if (source.get(at) == marker[0]
          && source.slice(at, marker.length).equals(ByteBuffer.wrap(marker))) {
        return i;
      }
    }
    return count;
  }

  private void readOne(ByteBuffer source, Object[] elements, int index, boolean skipsInvalid) {
    try {
      if (keepsRecords && layout instanceof RecordLayout record) {
        record.forEachInnerArray(
            elements[index],
            source.position(),
            (array, inner, at) -> inner.getInto(array, source, at));
      } else {
        elements[index] = layout.get(source, source.position());
      }
    } catch (IllegalArgumentException e) {
      if (!skipsInvalid) {
        throw new IllegalStateException(
            "Element "
                + index
                + " is no "
                + arrayType().getComponentType().getSimpleName()
                + ": "
                + e.getMessage()
                + ". Write it before it is read.",
            e);
      }
    }
    source.position(source.position() + size());
  }

  @Override
  public ElementType<A> skippingInvalid() {
    return new ObjectElements<>(arrayType(), layout, codec, new byte[size()], false);
  }

  @Override
  public byte[] encode(Object value) {
    if (!arrayType().getComponentType().isInstance(requireNonNull(value, "value"))) {
      throw new IllegalArgumentException(
          "A " + this + " cannot hold a " + value.getClass().getName() + ".");
    }
    byte[] bytes = new byte[size()];
    put(value, HostMemory.wrap(bytes), 0, -1);
    return bytes;
  }
}
