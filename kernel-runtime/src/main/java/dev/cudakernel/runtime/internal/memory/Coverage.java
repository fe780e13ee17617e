package dev.cudakernel.runtime.internal.memory;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds out whether some regions of one allocation cover another. Any of them may have gaps. The
 * search ends at the first byte that they leave out, and so mostly in the first row.
 */
public final class Coverage {
  private Coverage() {}

  /** Whether each byte of a region is in one of the covers, which are best sorted by offset. */
  public static boolean isComplete(Region region, List<Region> covers) {
    return !leavesOut(region, region.offset(), region.end(), null, covers);
  }

  /**
   * Whether a region has a byte between two offsets that is in none of the covers.
   *
   * @param within null, or a region outside which bytes do not count
   */
  public static boolean leavesOut(
      Region region, long from, long to, @Nullable Region within, List<Region> covers) {
    if (!region.meets(from, to, within)) {
      return false;
    }
    for (int i = 0; i < covers.size(); i++) {
      if (covers.get(i).isSameAs(region)) {
        return false;
      }
    }
    for (long at = region.firstFrom(from); at < to; ) {
      long next = within == null ? at : within.firstFrom(at);
      for (int i = 0; i < covers.size(); i++) {
        next = covers.get(i).gapFrom(next);
      }
      if (next == at) {
        return true;
      }
      at = region.firstFrom(next);
    }
    return false;
  }
}
