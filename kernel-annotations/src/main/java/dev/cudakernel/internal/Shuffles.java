package dev.cudakernel.internal;

import java.util.function.IntUnaryOperator;

/** Which lane each kind of shuffle reads on the CPU device, as PTX defines it for shfl.sync. */
public final class Shuffles {
  private static final int LAST_LANE = 31;

  private Shuffles() {}

  public static long at(int mask, long value, int lane, int width) {
    return read(mask, value, width, own -> (own & -width) + (lane & (width - 1)));
  }

  public static long up(int mask, long value, int delta, int width) {
    return read(
        mask,
        value,
        width,
        own -> own % width < (delta & LAST_LANE) ? own : own - (delta & LAST_LANE));
  }

  public static long down(int mask, long value, int delta, int width) {
    return read(mask, value, width, own -> own + (delta & LAST_LANE));
  }

  public static long xor(int mask, long value, int flip, int width) {
    return read(mask, value, width, own -> own ^ (flip & LAST_LANE));
  }

  /** A lane keeps its own value if the source is outside the warp, or has returned. */
  @SuppressWarnings("unchecked") // All lanes are at the same call.
  public static <T> T object(T value, IntUnaryOperator source) {
    GridPlace place = GridPlace.current();
    int lane = source.applyAsInt(place.lane());
    Lanes lanes = place.exchange(-1, 0, value);
    return lane < 0 || lane > LAST_LANE || (lanes.present() >>> lane & 1) == 0
        ? value
        : (T) lanes.objects()[lane];
  }

  private static long read(int mask, long value, int width, IntUnaryOperator source) {
    if (Integer.bitCount(width) != 1 || width < 1 || width > LAST_LANE + 1) {
      throw new IllegalArgumentException(
          "A shuffle's width must be a power of two up to 32, not " + width + ".");
    }
    GridPlace place = GridPlace.current();
    int own = place.lane();
    int lane = source.applyAsInt(own);
    return place.exchange(mask, value).from(lane > (own | (width - 1)) ? own : lane);
  }
}
