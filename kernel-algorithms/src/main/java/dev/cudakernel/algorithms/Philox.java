package dev.cudakernel.algorithms;

import dev.cudakernel.DeviceFunction;
import dev.cudakernel.Double2;
import dev.cudakernel.Float4;
import dev.cudakernel.FloatMath;
import dev.cudakernel.Int4;
import dev.cudakernel.Unroll;

/**
 * Random numbers for kernels: Philox4x32-10, of Salmon, Moraes, Dror and Shaw. It has no state.
 * Each seed, sequence and position gives its own 128 bits, on any device and in plain Java. Use the
 * index as the sequence, and count positions up from 0. It is not for cryptography.
 */
@DeviceFunction
public final class Philox {
  private static final int ROUNDS = 10;

  private Philox() {}

  /**
   * Four ints. The position is the low half of the algorithm's counter, and the seed is its key.
   */
  public static Int4 ints(long seed, long sequence, long position) {
    Int4 state =
        new Int4((int) position, (int) (position >>> 32), (int) sequence, (int) (sequence >>> 32));
    int low = (int) seed;
    int high = (int) (seed >>> 32);
    for (@Unroll int round = 0; round < ROUNDS; round++) {
      long first = 0xD2511F53L * Integer.toUnsignedLong(state.x());
      long second = 0xCD9E8D57L * Integer.toUnsignedLong(state.z());
      state =
          new Int4(
              (int) (second >>> 32) ^ state.y() ^ low,
              (int) second,
              (int) (first >>> 32) ^ state.w() ^ high,
              (int) first);
      low += 0x9E3779B9;
      high += 0xBB67AE85;
    }
    return state;
  }

  /** Four floats from 0 up to, and without, 1. */
  public static Float4 floats(long seed, long sequence, long position) {
    Int4 bits = ints(seed, sequence, position);
    return new Float4(unit(bits.x()), unit(bits.y()), unit(bits.z()), unit(bits.w()));
  }

  /** Two doubles from 0 up to, and without, 1. */
  public static Double2 doubles(long seed, long sequence, long position) {
    Int4 bits = ints(seed, sequence, position);
    return new Double2(unit(bits.x(), bits.y()), unit(bits.z(), bits.w()));
  }

  /**
   * Four normal floats, with mean 0 and deviation 1. Their last bits may differ between devices.
   */
  public static Float4 gaussians(long seed, long sequence, long position) {
    Float4 uniform = floats(seed, sequence, position);
    float first = FloatMath.sqrt(-2 * FloatMath.log(1 - uniform.x()));
    float second = FloatMath.sqrt(-2 * FloatMath.log(1 - uniform.z()));
    float turn = (float) (2 * Math.PI);
    return new Float4(
        first * FloatMath.cos(turn * uniform.y()),
        first * FloatMath.sin(turn * uniform.y()),
        second * FloatMath.cos(turn * uniform.w()),
        second * FloatMath.sin(turn * uniform.w()));
  }

  private static float unit(int bits) {
    return (bits >>> 8) * 0x1p-24f;
  }

  private static double unit(int high, int low) {
    return (((long) high << 32 | Integer.toUnsignedLong(low)) >>> 11) * 0x1p-53;
  }
}
