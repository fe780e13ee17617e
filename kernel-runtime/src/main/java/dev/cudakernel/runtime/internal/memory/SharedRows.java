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
  /** {@code index} is that of a row or an object within {@code whole}. */
  private record Place(Object whole, int index, IntFunction<String> name) {}

  private final IdentityHashMap<Object, Place> places = new IdentityHashMap<>();

  /** Whether a region is of a kind that may hold something twice. */
  public static boolean concerns(Region region) {
    return region.memory() instanceof RowsMemory
        || (region.memory() instanceof ArrayMemory<?> heap && heap.type().hasIdentity());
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
      Place earlier =
          keeps ? places.putIfAbsent(part, new Place(whole, i, name)) : places.get(part);
      // Two views of one place are for the test of their regions.
      if (earlier != null && (earlier.whole != whole || earlier.index != i)) {
        throw new IllegalArgumentException(
            "One "
                + (part.getClass().isArray() ? "array that is written" : "object")
                + " is both "
                + earlier.name.apply(earlier.index)
                + " and "
                + name.apply(i)
                + ". Copy one of them.");
      }
    }
  }
}
