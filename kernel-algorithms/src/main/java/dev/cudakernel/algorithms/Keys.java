package dev.cudakernel.algorithms;

/**
 * The types that can be sorted. Each keeps its bits, and gives a number that orders as {@code
 * Arrays.sort} does. A {@code flip} is 0 for that order, and -1 for its reverse.
 */
final class Keys {
  private Keys() {}

  interface Key<K extends Key<K>> {
    int bytes();

    /** The number, which is the same for every NaN. */
    long ordinal();

    /** The number's digit, from 0 to 255, at a shift that is a multiple of 8 bits. */
    int digit(int shift, int flip);

    /** A key whose digit at this shift is 255. */
    K last(int shift, int flip);

    boolean precedes(K other, int flip);
  }

  record IntKey(int bits) implements Key<IntKey> {
    @Override
    public int bytes() {
      return Integer.BYTES;
    }

    @Override
    public long ordinal() {
      return bits;
    }

    @Override
    public boolean precedes(IntKey other, int flip) {
      return (bits ^ flip) < (other.bits ^ flip);
    }

    @Override
    public int digit(int shift, int flip) {
      return (bits >>> shift ^ (Integer.MIN_VALUE ^ flip) >>> shift) & 0xFF;
    }

    @Override
    public IntKey last(int shift, int flip) {
      return new IntKey(Integer.MAX_VALUE ^ flip);
    }
  }

  record LongKey(long bits) implements Key<LongKey> {
    @Override
    public int bytes() {
      return Long.BYTES;
    }

    @Override
    public long ordinal() {
      return bits;
    }

    @Override
    public boolean precedes(LongKey other, int flip) {
      return (bits ^ flip) < (other.bits ^ flip);
    }

    @Override
    public int digit(int shift, int flip) {
      return ((int) (bits >>> shift) ^ (int) ((Long.MIN_VALUE ^ flip) >>> shift)) & 0xFF;
    }

    @Override
    public LongKey last(int shift, int flip) {
      return new LongKey(Long.MAX_VALUE ^ flip);
    }
  }

  /**
   * A float as a key. The order of negative numbers' bits is reversed, and every NaN comes last.
   */
  record FloatKey(int bits) implements Key<FloatKey> {
    private IntKey asInt() {
      return new IntKey(
          Float.isNaN(Float.intBitsToFloat(bits))
              ? Integer.MAX_VALUE
              : bits ^ (bits >> 31 & Integer.MAX_VALUE));
    }

    @Override
    public int bytes() {
      return Float.BYTES;
    }

    @Override
    public long ordinal() {
      return asInt().ordinal();
    }

    @Override
    public boolean precedes(FloatKey other, int flip) {
      return asInt().precedes(other.asInt(), flip);
    }

    @Override
    public int digit(int shift, int flip) {
      return asInt().digit(shift, flip);
    }

    /** No float has only zeros for digits, but these two have one at each shift. */
    @Override
    public FloatKey last(int shift, int flip) {
      float least = shift == Float.SIZE - Byte.SIZE ? Float.NEGATIVE_INFINITY : 0;
      return new FloatKey(Float.floatToRawIntBits(flip == 0 ? Float.NaN : least));
    }
  }

  record DoubleKey(long bits) implements Key<DoubleKey> {
    private LongKey asLong() {
      return new LongKey(
          Double.isNaN(Double.longBitsToDouble(bits))
              ? Long.MAX_VALUE
              : bits ^ (bits >> 63 & Long.MAX_VALUE));
    }

    @Override
    public int bytes() {
      return Double.BYTES;
    }

    @Override
    public long ordinal() {
      return asLong().ordinal();
    }

    @Override
    public boolean precedes(DoubleKey other, int flip) {
      return asLong().precedes(other.asLong(), flip);
    }

    @Override
    public int digit(int shift, int flip) {
      return asLong().digit(shift, flip);
    }

    @Override
    public DoubleKey last(int shift, int flip) {
      double least = shift == Double.SIZE - Byte.SIZE ? Double.NEGATIVE_INFINITY : 0;
      return new DoubleKey(Double.doubleToRawLongBits(flip == 0 ? Double.NaN : least));
    }
  }
}
