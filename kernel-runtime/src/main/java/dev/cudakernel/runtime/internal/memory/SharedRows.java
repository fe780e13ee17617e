package dev.cudakernel.runtime.internal.memory;

import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.IntFunction;

/**
 * Finds a Java array or object that one operation reaches in two places, where a device could tell.
 * It would have two copies, and a write to one would not show in the other.
 */
public final class SharedRows {
  /**
   * A row, an object or an inner array.
   *
   * @param index that of the row or the element within {@code whole}
   * @param offset that of an inner array within its element, or -1
   */
  private record Place(Object whole, int index, int offset, IntFunction<String> name) {}

  private final IdentityHashMap<Object, Place> places = new IdentityHashMap<>();

  /** Whether a region is of a kind that may hold something twice. */
  public static boolean concerns(Region region) {
    return region.memory() instanceof RowsMemory
        || (region.memory() instanceof ArrayMemory<?> heap
            && (heap.type().hasIdentity() || heap.type().hasInnerArrays()));
  }

  /**
   * Adds a region of any kind. All that are written must be added before all that are not.
   *
   * @throws IllegalArgumentException if it shares something with itself or with an earlier one
   */
  public void add(Region region, String name, boolean written) {
    if (region.memory() instanceof RowsMemory<?> rows) {
      add(
          region,
          rows.array(),
          rows.rows(),
          rows.pieceBytes(),
          written,
          row -> "row " + rows.nameOf(row) + " of " + name);
    } else if (region.memory() instanceof ArrayMemory<?> heap && heap.type().hasIdentity()) {
      // A kernel that only reads could still compare two of them.
      add(
          region,
          heap.array(),
          Arrays.asList((Object[]) heap.array()),
          heap.type().size(),
          true,
          i -> "element " + i + " of " + name);
    } else if (region.memory() instanceof ArrayMemory<?> heap) {
      add(region, heap.array(), List.of(heap.array()), Long.MAX_VALUE, written, unused -> name);
    }
  }

  /** Adds the arrays that lie within a region's elements, in the same order as for {@link #add}. */
  public void addInnerArrays(Region region, String name, boolean written) {
    ElementType<?> type = region.type().flat();
    if (!type.hasInnerArrays() || (!written && places.isEmpty())) {
      return;
    }
    if (region.memory() instanceof RowsMemory<?> rows) {
      for (int i = 0; i < rows.rows().size(); i++) {
        addInnerArrays(
            region,
            (Object[]) rows.rows().get(i),
            i * rows.pieceBytes(),
            "row " + rows.nameOf(i) + " of " + name,
            written);
      }
    } else if (region.memory() instanceof ArrayMemory<?> heap && heap.type().hasInnerArrays()) {
      addInnerArrays(region, (Object[]) heap.array(), 0, name, written);
    }
  }

  private void addInnerArrays(
      Region region, Object[] records, long start, String name, boolean written) {
    ElementType<?> type = region.type().flat();
    int size = type.size();
    long first = Math.max(0, (region.offset() - start) / size);
    for (long i = first; i < records.length && start + i * size < region.end(); i++) {
      int index = (int) i;
      if (records[index] != null && region.touches(start + i * size, start + (i + 1) * size)) {
        type.forEachInnerArray(
            records[index],
            (array, offset) ->
                add(
                    array,
                    new Place(
                        records,
                        index,
                        offset,
                        at ->
                            "'"
                                + type.componentAt(offset)
                                + "' within element "
                                + at
                                + " of "
                                + name),
                    written));
      }
    }
  }

  private void add(
      Region region,
      Object whole,
      List<Object> parts,
      long partBytes,
      boolean keeps,
      IntFunction<String> name) {
    for (int i = region.bytes() == 0 ? parts.size() : (int) (region.offset() / partBytes);
        i < parts.size() && i * partBytes < region.end();
        i++) {
      Object part = parts.get(i);
      if (part == null || !region.touches(i * partBytes, (i + 1) * partBytes)) {
        continue;
      }
      add(part, new Place(whole, i, -1, name), keeps);
    }
  }

  private void add(Object part, Place place, boolean keeps) {
    Place earlier = keeps ? places.putIfAbsent(part, place) : places.get(part);
    // Two views of one place are for the test of their regions.
    if (earlier != null
        && (earlier.whole != place.whole
            || earlier.index != place.index
            || earlier.offset != place.offset)) {
      throw new IllegalArgumentException(
          "One "
              + (part.getClass().isArray() ? "array that is written" : "object")
              + " is both "
              + earlier.name.apply(earlier.index)
              + " and "
              + place.name.apply(place.index)
              + ". Copy one of them.");
    }
  }
}
