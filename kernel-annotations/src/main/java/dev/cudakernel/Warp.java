package dev.cudakernel;

import dev.cudakernel.Intrinsic.Effect;
import dev.cudakernel.internal.GridPlace;
import dev.cudakernel.internal.Lanes;
import dev.cudakernel.internal.Shuffles;

/**
 * What the 32 threads of a warp do together.
 *
 * <p>A call waits for every lane of its mask that has not returned, and each of them must make the
 * same call with that mask. A call without a mask is for the whole warp. A {@code width} is a power
 * of two up to 32. A shuffle that would leave its lanes gives the caller's own value, and one that
 * reads a lane which takes no part gives an unspecified value. A float sum has the same order, and
 * so the same rounding, on every device.
 */
public final class Warp {
  /** The number of lanes. */
  public static final int SIZE = 32;

  /** The mask of all lanes. */
  public static final int ALL = -1;

  private Warp() {}

  /** This thread's place in its warp, from 0 to 31. */
  @Intrinsic(
      value =
"""
unsigned lane;
asm("mov.u32 %0, %%laneid;" : "=r"(lane));
return lane;
""",
      effect = Effect.POSITION)
  public static int laneId() {
    return GridPlace.current().lane();
  }

  /** Waits for the whole warp, and makes its earlier writes visible to it. */
  @Intrinsic(value = "__syncwarp()", effect = Effect.COLLECTIVE)
  public static void sync() {
    sync(ALL);
  }

  /** Waits for the lanes of a mask, and makes their earlier writes visible to them. */
  @Intrinsic(value = "__syncwarp($0)", effect = Effect.COLLECTIVE)
  public static void sync(int mask) {
    GridPlace.exchange(mask, 0);
  }

  /** One bit for each lane that passed true. */
  @Intrinsic(value = "__ballot_sync(~0u, $0)", effect = Effect.COLLECTIVE)
  public static int ballot(boolean vote) {
    return ballot(ALL, vote);
  }

  /** One bit for each lane of a mask that passed true. */
  @Intrinsic(value = "__ballot_sync($0, $1)", effect = Effect.COLLECTIVE)
  public static int ballot(int mask, boolean vote) {
    return GridPlace.exchange(mask, vote ? 1 : 0).ballot();
  }

  /**
   * The lanes whose value has a bit if this lane's has it, or lacks it if this lane's does. A lane
   * that has returned lacks it.
   *
   * @param value this lane's
   * @param bit a power of two
   */
  @Intrinsic(
      value =
"""
int lanes;
asm volatile("{ .reg .pred p; and.b32 %0, %1, %2; setp.ne.b32 p, %0, 0; vote.sync.ballot.b32 %0, p, -1; @!p not.b32 %0, %0; }"
    : "=r"(lanes) : "r"($0), "r"($1));
return lanes;
""",
      effect = Effect.COLLECTIVE)
  public static int matchBit(int value, int bit) {
    // All ones if the bit is set. A branch on it would be mispredicted for every other lane.
    int own = ((value & bit) | -(value & bit)) >> 31;
    return GridPlace.exchange(ALL, own & 1).ballot() ^ ~own;
  }

  /**
   * The lanes whose value has the same lowest 8 bits as this lane's. One that has returned has 0.
   */
  @Intrinsic(value = "java::match_byte($0)", effect = Effect.COLLECTIVE)
  public static int matchByte(int value) {
    return GridPlace.exchange(ALL, value & 0xFF).holding(value & 0xFF);
  }

  /** Whether any lane passed true. */
  @Intrinsic(value = "__any_sync(~0u, $0)", effect = Effect.COLLECTIVE)
  public static boolean any(boolean vote) {
    return any(ALL, vote);
  }

  /** Whether any lane of a mask passed true. */
  @Intrinsic(value = "__any_sync($0, $1)", effect = Effect.COLLECTIVE)
  public static boolean any(int mask, boolean vote) {
    return ballot(mask, vote) != 0;
  }

  /** Whether every lane passed true. */
  @Intrinsic(value = "__all_sync(~0u, $0)", effect = Effect.COLLECTIVE)
  public static boolean all(boolean vote) {
    return all(ALL, vote);
  }

  /** Whether every lane of a mask passed true. */
  @Intrinsic(value = "__all_sync($0, $1)", effect = Effect.COLLECTIVE)
  public static boolean all(int mask, boolean vote) {
    return ballot(mask, !vote) == 0;
  }

  /** The value of a lane. */
  @Intrinsic(value = "__shfl_sync(~0u, $0, $1)", effect = Effect.COLLECTIVE)
  public static int shuffle(int value, int lane) {
    return shuffle(ALL, value, lane, SIZE);
  }

  /** The value of a lane, within each {@code width} lanes. */
  @Intrinsic(value = "__shfl_sync($0, $1, $2, $3)", effect = Effect.COLLECTIVE)
  public static int shuffle(int mask, int value, int lane, int width) {
    return (int) Shuffles.at(mask, value, lane, width);
  }

  /** The value of a lane. */
  @Intrinsic(value = "__shfl_sync(~0u, $0, $1)", effect = Effect.COLLECTIVE)
  public static long shuffle(long value, int lane) {
    return shuffle(ALL, value, lane, SIZE);
  }

  /** The value of a lane, within each {@code width} lanes. */
  @Intrinsic(value = "__shfl_sync($0, $1, $2, $3)", effect = Effect.COLLECTIVE)
  public static long shuffle(int mask, long value, int lane, int width) {
    return Shuffles.at(mask, value, lane, width);
  }

  /** The value of a lane. */
  @Intrinsic(value = "__shfl_sync(~0u, $0, $1)", effect = Effect.COLLECTIVE)
  public static float shuffle(float value, int lane) {
    return shuffle(ALL, value, lane, SIZE);
  }

  /** The value of a lane, within each {@code width} lanes. */
  @Intrinsic(value = "__shfl_sync($0, $1, $2, $3)", effect = Effect.COLLECTIVE)
  public static float shuffle(int mask, float value, int lane, int width) {
    return Float.intBitsToFloat(
        (int) Shuffles.at(mask, Float.floatToRawIntBits(value), lane, width));
  }

  /** The value of a lane. */
  @Intrinsic(value = "__shfl_sync(~0u, $0, $1)", effect = Effect.COLLECTIVE)
  public static double shuffle(double value, int lane) {
    return shuffle(ALL, value, lane, SIZE);
  }

  /** The value of a lane, within each {@code width} lanes. */
  @Intrinsic(value = "__shfl_sync($0, $1, $2, $3)", effect = Effect.COLLECTIVE)
  public static double shuffle(int mask, double value, int lane, int width) {
    return Double.longBitsToDouble(
        Shuffles.at(mask, Double.doubleToRawLongBits(value), lane, width));
  }

  /** The value from {@code delta} lanes below, if there is such a lane. */
  @Intrinsic(value = "__shfl_up_sync(~0u, $0, $1)", effect = Effect.COLLECTIVE)
  public static int shuffleUp(int value, int delta) {
    return shuffleUp(ALL, value, delta, SIZE);
  }

  /**
   * The value from {@code delta} lanes below, if there is such a lane, within each {@code width}
   * lanes.
   */
  @Intrinsic(value = "__shfl_up_sync($0, $1, $2, $3)", effect = Effect.COLLECTIVE)
  public static int shuffleUp(int mask, int value, int delta, int width) {
    return (int) Shuffles.up(mask, value, delta, width);
  }

  /** The value from {@code delta} lanes below, if there is such a lane. */
  @Intrinsic(value = "__shfl_up_sync(~0u, $0, $1)", effect = Effect.COLLECTIVE)
  public static long shuffleUp(long value, int delta) {
    return shuffleUp(ALL, value, delta, SIZE);
  }

  /**
   * The value from {@code delta} lanes below, if there is such a lane, within each {@code width}
   * lanes.
   */
  @Intrinsic(value = "__shfl_up_sync($0, $1, $2, $3)", effect = Effect.COLLECTIVE)
  public static long shuffleUp(int mask, long value, int delta, int width) {
    return Shuffles.up(mask, value, delta, width);
  }

  /** The value from {@code delta} lanes below, if there is such a lane. */
  @Intrinsic(value = "__shfl_up_sync(~0u, $0, $1)", effect = Effect.COLLECTIVE)
  public static float shuffleUp(float value, int delta) {
    return shuffleUp(ALL, value, delta, SIZE);
  }

  /**
   * The value from {@code delta} lanes below, if there is such a lane, within each {@code width}
   * lanes.
   */
  @Intrinsic(value = "__shfl_up_sync($0, $1, $2, $3)", effect = Effect.COLLECTIVE)
  public static float shuffleUp(int mask, float value, int delta, int width) {
    return Float.intBitsToFloat(
        (int) Shuffles.up(mask, Float.floatToRawIntBits(value), delta, width));
  }

  /** The value from {@code delta} lanes below, if there is such a lane. */
  @Intrinsic(value = "__shfl_up_sync(~0u, $0, $1)", effect = Effect.COLLECTIVE)
  public static double shuffleUp(double value, int delta) {
    return shuffleUp(ALL, value, delta, SIZE);
  }

  /**
   * The value from {@code delta} lanes below, if there is such a lane, within each {@code width}
   * lanes.
   */
  @Intrinsic(value = "__shfl_up_sync($0, $1, $2, $3)", effect = Effect.COLLECTIVE)
  public static double shuffleUp(int mask, double value, int delta, int width) {
    return Double.longBitsToDouble(
        Shuffles.up(mask, Double.doubleToRawLongBits(value), delta, width));
  }

  /** The value from {@code delta} lanes above, if there is such a lane. */
  @Intrinsic(value = "__shfl_down_sync(~0u, $0, $1)", effect = Effect.COLLECTIVE)
  public static int shuffleDown(int value, int delta) {
    return shuffleDown(ALL, value, delta, SIZE);
  }

  /**
   * The value from {@code delta} lanes above, if there is such a lane, within each {@code width}
   * lanes.
   */
  @Intrinsic(value = "__shfl_down_sync($0, $1, $2, $3)", effect = Effect.COLLECTIVE)
  public static int shuffleDown(int mask, int value, int delta, int width) {
    return (int) Shuffles.down(mask, value, delta, width);
  }

  /** The value from {@code delta} lanes above, if there is such a lane. */
  @Intrinsic(value = "__shfl_down_sync(~0u, $0, $1)", effect = Effect.COLLECTIVE)
  public static long shuffleDown(long value, int delta) {
    return shuffleDown(ALL, value, delta, SIZE);
  }

  /**
   * The value from {@code delta} lanes above, if there is such a lane, within each {@code width}
   * lanes.
   */
  @Intrinsic(value = "__shfl_down_sync($0, $1, $2, $3)", effect = Effect.COLLECTIVE)
  public static long shuffleDown(int mask, long value, int delta, int width) {
    return Shuffles.down(mask, value, delta, width);
  }

  /** The value from {@code delta} lanes above, if there is such a lane. */
  @Intrinsic(value = "__shfl_down_sync(~0u, $0, $1)", effect = Effect.COLLECTIVE)
  public static float shuffleDown(float value, int delta) {
    return shuffleDown(ALL, value, delta, SIZE);
  }

  /**
   * The value from {@code delta} lanes above, if there is such a lane, within each {@code width}
   * lanes.
   */
  @Intrinsic(value = "__shfl_down_sync($0, $1, $2, $3)", effect = Effect.COLLECTIVE)
  public static float shuffleDown(int mask, float value, int delta, int width) {
    return Float.intBitsToFloat(
        (int) Shuffles.down(mask, Float.floatToRawIntBits(value), delta, width));
  }

  /** The value from {@code delta} lanes above, if there is such a lane. */
  @Intrinsic(value = "__shfl_down_sync(~0u, $0, $1)", effect = Effect.COLLECTIVE)
  public static double shuffleDown(double value, int delta) {
    return shuffleDown(ALL, value, delta, SIZE);
  }

  /**
   * The value from {@code delta} lanes above, if there is such a lane, within each {@code width}
   * lanes.
   */
  @Intrinsic(value = "__shfl_down_sync($0, $1, $2, $3)", effect = Effect.COLLECTIVE)
  public static double shuffleDown(int mask, double value, int delta, int width) {
    return Double.longBitsToDouble(
        Shuffles.down(mask, Double.doubleToRawLongBits(value), delta, width));
  }

  /** The value of the lane whose number differs in these bits. */
  @Intrinsic(value = "__shfl_xor_sync(~0u, $0, $1)", effect = Effect.COLLECTIVE)
  public static int shuffleXor(int value, int flip) {
    return shuffleXor(ALL, value, flip, SIZE);
  }

  /** The value of the lane whose number differs in these bits, within each {@code width} lanes. */
  @Intrinsic(value = "__shfl_xor_sync($0, $1, $2, $3)", effect = Effect.COLLECTIVE)
  public static int shuffleXor(int mask, int value, int flip, int width) {
    return (int) Shuffles.xor(mask, value, flip, width);
  }

  /** The value of the lane whose number differs in these bits. */
  @Intrinsic(value = "__shfl_xor_sync(~0u, $0, $1)", effect = Effect.COLLECTIVE)
  public static long shuffleXor(long value, int flip) {
    return shuffleXor(ALL, value, flip, SIZE);
  }

  /** The value of the lane whose number differs in these bits, within each {@code width} lanes. */
  @Intrinsic(value = "__shfl_xor_sync($0, $1, $2, $3)", effect = Effect.COLLECTIVE)
  public static long shuffleXor(int mask, long value, int flip, int width) {
    return Shuffles.xor(mask, value, flip, width);
  }

  /** The value of the lane whose number differs in these bits. */
  @Intrinsic(value = "__shfl_xor_sync(~0u, $0, $1)", effect = Effect.COLLECTIVE)
  public static float shuffleXor(float value, int flip) {
    return shuffleXor(ALL, value, flip, SIZE);
  }

  /** The value of the lane whose number differs in these bits, within each {@code width} lanes. */
  @Intrinsic(value = "__shfl_xor_sync($0, $1, $2, $3)", effect = Effect.COLLECTIVE)
  public static float shuffleXor(int mask, float value, int flip, int width) {
    return Float.intBitsToFloat(
        (int) Shuffles.xor(mask, Float.floatToRawIntBits(value), flip, width));
  }

  /** The value of the lane whose number differs in these bits. */
  @Intrinsic(value = "__shfl_xor_sync(~0u, $0, $1)", effect = Effect.COLLECTIVE)
  public static double shuffleXor(double value, int flip) {
    return shuffleXor(ALL, value, flip, SIZE);
  }

  /** The value of the lane whose number differs in these bits, within each {@code width} lanes. */
  @Intrinsic(value = "__shfl_xor_sync($0, $1, $2, $3)", effect = Effect.COLLECTIVE)
  public static double shuffleXor(int mask, double value, int flip, int width) {
    return Double.longBitsToDouble(
        Shuffles.xor(mask, Double.doubleToRawLongBits(value), flip, width));
  }

  /** The sum of the values of all lanes. */
  @Intrinsic(value = "java::reduce_add($0)", effect = Effect.COLLECTIVE)
  public static int reduceAdd(int value) {
    return (int) GridPlace.exchange(ALL, value).reduce(Long::sum);
  }

  /** The sum of the values of all lanes. */
  @Intrinsic(
      value = "return java::reduce($0, [](long long a, long long b) { return java::add(a, b); });",
      effect = Effect.COLLECTIVE)
  public static long reduceAdd(long value) {
    return GridPlace.exchange(ALL, value).reduce(Long::sum);
  }

  /** The sum of the values of all lanes. */
  @Intrinsic(
      value = "return java::reduce($0, [](float a, float b) { return a + b; });",
      effect = Effect.COLLECTIVE)
  public static float reduceAdd(float value) {
    return (float)
        GridPlace.exchange(ALL, Double.doubleToRawLongBits(value))
            .reduceDoubles(Lanes::sumOfFloats);
  }

  /** The sum of the values of all lanes. */
  @Intrinsic(
      value = "return java::reduce($0, [](double a, double b) { return a + b; });",
      effect = Effect.COLLECTIVE)
  public static double reduceAdd(double value) {
    return GridPlace.exchange(ALL, Double.doubleToRawLongBits(value)).reduceDoubles(Double::sum);
  }

  /** The least of the values of all lanes. */
  @Intrinsic(value = "java::reduce_min($0)", effect = Effect.COLLECTIVE)
  public static int reduceMin(int value) {
    return (int) GridPlace.exchange(ALL, value).reduce(Long::min);
  }

  /** The least of the values of all lanes. */
  @Intrinsic(
      value = "return java::reduce($0, [](long long a, long long b) { return min(a, b); });",
      effect = Effect.COLLECTIVE)
  public static long reduceMin(long value) {
    return GridPlace.exchange(ALL, value).reduce(Long::min);
  }

  /** The least of the values of all lanes. */
  @Intrinsic(
      value = "return java::reduce($0, [](float a, float b) { return java::min(a, b); });",
      effect = Effect.COLLECTIVE)
  public static float reduceMin(float value) {
    return (float)
        GridPlace.exchange(ALL, Double.doubleToRawLongBits(value)).reduceDoubles(Double::min);
  }

  /** The least of the values of all lanes. */
  @Intrinsic(
      value = "return java::reduce($0, [](double a, double b) { return java::min(a, b); });",
      effect = Effect.COLLECTIVE)
  public static double reduceMin(double value) {
    return GridPlace.exchange(ALL, Double.doubleToRawLongBits(value)).reduceDoubles(Double::min);
  }

  /** The greatest of the values of all lanes. */
  @Intrinsic(value = "java::reduce_max($0)", effect = Effect.COLLECTIVE)
  public static int reduceMax(int value) {
    return (int) GridPlace.exchange(ALL, value).reduce(Long::max);
  }

  /** The greatest of the values of all lanes. */
  @Intrinsic(
      value = "return java::reduce($0, [](long long a, long long b) { return max(a, b); });",
      effect = Effect.COLLECTIVE)
  public static long reduceMax(long value) {
    return GridPlace.exchange(ALL, value).reduce(Long::max);
  }

  /** The greatest of the values of all lanes. */
  @Intrinsic(
      value = "return java::reduce($0, [](float a, float b) { return java::max(a, b); });",
      effect = Effect.COLLECTIVE)
  public static float reduceMax(float value) {
    return (float)
        GridPlace.exchange(ALL, Double.doubleToRawLongBits(value)).reduceDoubles(Double::max);
  }

  /** The greatest of the values of all lanes. */
  @Intrinsic(
      value = "return java::reduce($0, [](double a, double b) { return java::max(a, b); });",
      effect = Effect.COLLECTIVE)
  public static double reduceMax(double value) {
    return GridPlace.exchange(ALL, Double.doubleToRawLongBits(value)).reduceDoubles(Double::max);
  }

  /** The bitwise and of the values of all lanes. */
  @Intrinsic(value = "java::reduce_and($0)", effect = Effect.COLLECTIVE)
  public static int reduceAnd(int value) {
    return (int) GridPlace.exchange(ALL, value).reduce((a, b) -> a & b);
  }

  /** The bitwise or of the values of all lanes. */
  @Intrinsic(value = "java::reduce_or($0)", effect = Effect.COLLECTIVE)
  public static int reduceOr(int value) {
    return (int) GridPlace.exchange(ALL, value).reduce((a, b) -> a | b);
  }

  /** The bitwise xor of the values of all lanes. */
  @Intrinsic(value = "java::reduce_xor($0)", effect = Effect.COLLECTIVE)
  public static int reduceXor(int value) {
    return (int) GridPlace.exchange(ALL, value).reduce((a, b) -> a ^ b);
  }

  /** Like {@link #shuffle(int, int)}, for a record or another value that holds no array. */
  @Intrinsic(value = "java::shuffle($0, $1)", effect = Effect.COLLECTIVE)
  public static <T> T shuffle(T value, int lane) {
    return Shuffles.object(value, lane & (SIZE - 1));
  }

  /** Like {@link #shuffleUp(int, int)}, for a record or another value that holds no array. */
  @Intrinsic(value = "java::shuffle_up($0, $1)", effect = Effect.COLLECTIVE)
  public static <T> T shuffleUp(T value, int delta) {
    return Shuffles.object(value, laneId() - (delta & (SIZE - 1)));
  }

  /** Like {@link #shuffleDown(int, int)}, for a record or another value that holds no array. */
  @Intrinsic(value = "java::shuffle_down($0, $1)", effect = Effect.COLLECTIVE)
  public static <T> T shuffleDown(T value, int delta) {
    return Shuffles.object(value, laneId() + (delta & (SIZE - 1)));
  }

  /** Like {@link #shuffleXor(int, int)}, for a record or another value that holds no array. */
  @Intrinsic(value = "java::shuffle_xor($0, $1)", effect = Effect.COLLECTIVE)
  public static <T> T shuffleXor(T value, int flip) {
    return Shuffles.object(value, laneId() ^ (flip & (SIZE - 1)));
  }
}
