package dev.cudakernel.internal;

/**
 * What some intrinsics demand of their arguments: the messages for both devices, and the CPU
 * device's tests.
 */
public final class Demands {
  public static final String ALIGNED =
      "The address is no multiple of the access's size. Move the index or the view, or use a"
          + " narrower access.";
  public static final String COPY =
      "An asynchronous copy goes from an array parameter to a shared array, at multiples of 16"
          + " bytes.";
  public static final String WHOLE_WARP =
      "All 32 lanes of a warp must make this call. Let none return before it.";
  public static final String WHOLE_GROUP = "All 128 threads of a warp group must make this call.";
  public static final String MATRIX_ROWS =
      "All 32 lanes must give a row of a shared array, at a multiple of 16 bytes.";
  public static final String SHARED = "A barrier must lie in a shared array.";
  public static final String SCRATCH =
      "The threads of a block pass values through this array, so it must be shared. Make it with a"
          + " method of Shared.";
  public static final String ARRIVALS =
      "A barrier must lie in a shared array, and count from 1 to 1048575 arrivals.";
  public static final String NAMED_BARRIER =
      "A named barrier has a number from 1 to 15, and counts a positive multiple of 32 threads, no"
          + " more than the block has.";
  public static final String SAME_BARRIER =
      "All lanes of a warp must come to the same named barrier, and all warps that meet there must"
          + " give the same number of threads.";
  public static final String PEER =
      "This needs a shared array, and the rank of a block of this cluster.";
  public static final String BOX =
      "A box must fit in a dynamic shared array from a multiple of 128 bytes on, or of 1024 if it"
          + " is swizzled, and start at a column that is a multiple of 16 bytes. Its barrier must"
          + " be shared, its ranks in this cluster, and a store's place not negative.";
  public static final String OPERANDS =
      "A group's product needs 32, 64 or 128 sums, a step from 0 to 3, and whole boxes in shared"
          + " arrays at multiples of 1024 bytes.";

  private Demands() {}

  public static void that(boolean met, String message) {
    if (!met) {
      throw new IllegalArgumentException(message);
    }
  }

  public static void aligned(int index, int elements) {
    that(index % elements == 0, ALIGNED);
  }

  /** Throws what a loop over the elements would. */
  public static void inBounds(int index, int count, int length) {
    if (index < 0 || index > length - count) {
      throw new ArrayIndexOutOfBoundsException(
          "Index "
              + (index < 0 ? index : Math.max(index, length))
              + " out of bounds for length "
              + length);
    }
  }

  public static long[] shared(long[] barriers) {
    that(GridPlace.current().isShared(barriers), SHARED);
    return barriers;
  }

  public static void scratch(Object array) {
    that(GridPlace.current().isShared(array), SCRATCH);
  }

  public static <A> A peer(A shared, int rank) {
    GridPlace place = GridPlace.current();
    that(place.isShared(shared) && rank >= 0 && rank < place.clusterSize(), PEER);
    return place.ofPeer(shared, rank);
  }

  /** Exchanges an object within a warp, which must be whole, and gives that of each lane. */
  public static Object[] fromWholeWarp(Object own) {
    Lanes lanes = GridPlace.exchange(-1, 0, own);
    that(lanes.present() == -1, WHOLE_WARP);
    return lanes.objects();
  }
}
