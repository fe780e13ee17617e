package dev.cudakernel.runtime.internal.memory;

import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * A rectangular Java array of arrays, seen as the bytes that a device would hold for it.
 *
 * @param <R> the type of its innermost rows
 */
public final class RowsMemory<R> extends PiecewiseMemory {
  private final Object array;
  private final ElementType<R> elementType;
  private final Axes axes;

  /** The innermost rows, as they were when the array was looked at. */
  private final List<Object> rows;

  private RowsMemory(Object array, ElementType<R> elementType, Axes axes, List<Object> rows) {
    this.array = array;
    this.elementType = elementType;
    this.axes = axes;
    this.rows = rows;
  }

  /** Throws {@link IllegalArgumentException} for a row that is null, or unlike the first. */
  public static RowsMemory<?> of(ElementType<?> type, Object array) {
    long[] lengths = new long[type.rank()];
    List<Object> level = List.of(array);
    lengths[0] = Array.getLength(array);
    for (int axis = 1; axis < lengths.length; axis++) {
      List<Object> next = new ArrayList<>();
      for (Object outer : level) {
        for (Object row : (Object[]) outer) {
          lengths[axis] = next.isEmpty() && row != null ? Array.getLength(row) : lengths[axis];
          requireLength(type, row, lengths, axis, next.size());
          next.add(row);
        }
      }
      level = next;
    }
    return new RowsMemory<>(array, type.flat(), Axes.packed(type, lengths), level);
  }

  private static void requireLength(
      ElementType<?> type, @Nullable Object row, long[] lengths, int axis, int number) {
    if (row == null || Array.getLength(row) != lengths[axis]) {
      long[] outer = Arrays.copyOf(lengths, axis);
      throw new IllegalArgumentException(
          "Row "
              + indicesOf(number, outer)
              + " of the "
              + type
              + (row == null
                  ? " is null"
                  : " has length "
                      + Array.getLength(row)
                      + ", and row "
                      + indicesOf(0, outer)
                      + " has "
                      + lengths[axis])
              + ", but a device holds only rectangular arrays. Give "
              + (row == null ? "it an array." : "all rows one length."));
    }
  }

  private static String indicesOf(long number, long[] lengths) {
    long[] indices = new long[lengths.length];
    long left = number;
    for (int axis = lengths.length - 1; axis >= 0; axis--) {
      indices[axis] = left % lengths[axis];
      left /= lengths[axis];
    }
    return Axes.describe(indices);
  }

  /** A new Java array of a region's shape. */
  public static Object newArray(ElementType<?> elementType, Axes axes) {
    return Array.newInstance(
        elementType.arrayType().getComponentType(),
        LongStream.of(axes.lengths()).mapToInt(Math::toIntExact).toArray());
  }

  /** The same rows, whose elements a variant of their type moves. */
  public RowsMemory<?> movedBy(ElementType<?> variant) {
    return new RowsMemory<>(array, variant, axes, rows);
  }

  public Object array() {
    return array;
  }

  public ElementType<R> elementType() {
    return elementType;
  }

  public Axes axes() {
    return axes;
  }

  /** Whether the array still has the rows that it had when it was looked at. */
  boolean hasSameRows() {
    List<Object> level = List.of(array);
    for (int axis = 1; axis < axes.rank(); axis++) {
      List<Object> next = new ArrayList<>();
      for (Object outer : level) {
        if (outer == null || Array.getLength(outer) != axes.length(axis - 1)) {
          return false;
        }
        Collections.addAll(next, (Object[]) outer);
      }
      level = next;
    }
    List<Object> now = level;
    return IntStream.range(0, rows.size()).allMatch(i -> now.get(i) == rows.get(i));
  }

  /** The innermost rows, unless they are empty. */
  public List<Object> rows() {
    return axes.count() == 0 ? List.of() : rows;
  }

  /** The indices of an innermost row, as in {@code [2][0]}. */
  public String nameOf(long row) {
    return indicesOf(row, Arrays.copyOf(axes.lengths(), axes.rank() - 1));
  }

  @Override
  long pieceBytes() {
    return axes.stride(axes.rank() - 2);
  }

  @Override
  void transfer(long row, long offset, ByteBuffer buffer, boolean store) {
    ArrayMemory<R> memory =
        new ArrayMemory<>(elementType, elementType.arrayType().cast(rows.get((int) row)));
    try {
      if (store) {
        memory.write(offset, buffer);
      } else {
        memory.read(offset, buffer);
      }
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException("In row " + nameOf(row) + ": " + e.getMessage(), e);
    } catch (IllegalStateException e) {
      throw new IllegalStateException("In row " + nameOf(row) + ": " + e.getMessage(), e);
    }
  }
}
