package dev.cudakernel.internal;

/**
 * Which lane each kind of shuffle reads on the CPU device, as PTX defines it for shfl.sync. All its
 * methods are public, so that a resumable form in any package can take a copy of this code.
 */
public final class Shuffles {
  private static final int LAST_LANE = 31;

  private Shuffles() {}

  public static long at(int mask, long value, int lane, int width) {
    int own = GridPlace.current().lane();
    return read(mask, value, within(own, (own & -width) + (lane & (width - 1)), width));
  }

  public static long up(int mask, long value, int delta, int width) {
    int own = GridPlace.current().lane();
    return read(
        mask,
        value,
        within(
            own,
            own - (delta & LAST_LANE) < (own & -width) ? own : own - (delta & LAST_LANE),
            width));
  }

  public static long down(int mask, long value, int delta, int width) {
    int own = GridPlace.current().lane();
    return read(mask, value, within(own, own + (delta & LAST_LANE), width));
  }

  public static long xor(int mask, long value, int flip, int width) {
    int own = GridPlace.current().lane();
    return read(mask, value, within(own, own ^ (flip & LAST_LANE), width));
  }

  /** A lane keeps its own value if the source is outside the warp, or has returned. */
  @SuppressWarnings("unchecked") // All lanes are at the same call.
  public static <T> T object(T value, int lane) {
    Lanes lanes = GridPlace.exchange(-1, 0, value);
    return lane < 0 || lane > LAST_LANE || (lanes.present() >>> lane & 1) == 0
        ? value
        : (T) lanes.objects()[lane];
  }

  /** The source, or the own lane if that lies past the end of its group of lanes. */
  public static int within(int own, int source, int width) {
    if (Integer.bitCount(width) != 1 || width < 1 || width > LAST_LANE + 1) {
      throw new IllegalArgumentException(
          "A shuffle's width must be a power of two up to 32, not " + width + ".");
    }
    return source > (own | (width - 1)) ? own : source;
  }

  public static long read(int mask, long value, int source) {
    return GridPlace.exchange(mask, value).from(source);
  }
}
