package dev.cudakernel.algorithms;

import dev.cudakernel.runtime.Slice;

/** Checks the sizes of arguments, on which the kernels rely, as some have no checks. */
final class Sizes {
  private Sizes() {}

  static int of(Slice<?> slice) {
    if (slice.length() > Integer.MAX_VALUE) {
      throw new IllegalArgumentException(
          slice + " has more than " + Integer.MAX_VALUE + " elements. Work on views of it.");
    }
    return (int) slice.length();
  }

  static void require(String name, Slice<?> slice, long length) {
    if (slice.length() != length) {
      throw new IllegalArgumentException(
          "'"
              + name
              + "' has "
              + slice.length()
              + " elements, but needs "
              + length
              + ". Pass a view of that length.");
    }
  }

  /**
   * Refuses an output that overlaps an input, as a block would read what another has written by
   * then.
   */
  static void requireApart(String name, Slice<?> written, Slice<?>... others) {
    for (Slice<?> other : others) {
      if (written.overlaps(other)) {
        throw new IllegalArgumentException(
            "'" + name + "' overlaps " + other + ". Give it memory of its own.");
      }
    }
  }

  /** The bytes of each element of a slice that is not empty. */
  static int ofElement(Slice<?> slice) {
    return (int) (slice.sizeInBytes() / slice.length());
  }

  /** How many elements come before the first that lies at a multiple of 16 bytes. */
  static int unalignedHead(Slice<?> slice) {
    int head = 0;
    while (head < slice.length() && !slice.slice(head, slice.length()).isAligned(16)) {
      head++;
    }
    return head;
  }

  static int parts(long length, int size) {
    return (int) ((length + size - 1) / size);
  }

  /** A slice of any type as words, so that one kernel can move them all. */
  static Slice<int[]> words(String name, Slice<?> slice) {
    if (!slice.isEmpty() && ofElement(slice) % Integer.BYTES != 0) {
      throw new IllegalArgumentException(
          "The elements of '"
              + name
              + "' have "
              + ofElement(slice)
              + " bytes, which is no multiple of 4. Pass their indices instead.");
    }
    return as(int[].class, name, slice);
  }

  /** A slice's bytes as primitives, which a kernel can move. */
  static <A> Slice<A> as(Class<A> type, String name, Slice<?> slice) {
    Slice<A> primitives;
    try {
      primitives = slice.reinterpret(type);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "'"
              + name
              + "' is "
              + slice
              + ", which cannot be moved as plain bytes. Flatten arrays of arrays, put records on"
              + " the device and at a multiple of 4 bytes, and pass enums as their ordinals.",
          e);
    }
    var unused = of(primitives);
    return primitives;
  }
}
