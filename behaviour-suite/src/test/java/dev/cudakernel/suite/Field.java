package dev.cudakernel.suite;

import dev.cudakernel.LongMath;

/** A finite field. */
interface Field<T extends Field<T>> {
  T plus(T other);

  T times(T other);

  /** The integers modulo 2^64 - 2^32 + 1. The value is unsigned, and reduced. */
  record Fp(long value) implements Field<Fp> {
    static final long P = 0xFFFFFFFF00000001L;
    private static final long EPSILON = 0xFFFFFFFFL;

    private static Fp reduced(long value) {
      return new Fp(Long.compareUnsigned(value, P) >= 0 ? value - P : value);
    }

    private static long addWithCarry(long a, long b) {
      return Long.compareUnsigned(a + b, a) < 0 ? a + b + EPSILON : a + b;
    }

    @Override
    public Fp plus(Fp other) {
      return reduced(addWithCarry(value, other.value));
    }

    /** Modulo p, 2^64 is 2^32 - 1 and 2^96 is -1. */
    @Override
    public Fp times(Fp other) {
      long low = value * other.value;
      long high = LongMath.unsignedMultiplyHigh(value, other.value);
      long difference =
          low - (high >>> 32) - (Long.compareUnsigned(low, high >>> 32) < 0 ? EPSILON : 0);
      return reduced(addWithCarry(difference, (high & EPSILON) * EPSILON));
    }
  }

  /** a + b u, where u squared is 7. */
  record Fp2(Fp a, Fp b) implements Field<Fp2> {
    private static final Fp SEVEN = new Fp(7);

    @Override
    public Fp2 plus(Fp2 other) {
      return new Fp2(a.plus(other.a), b.plus(other.b));
    }

    @Override
    public Fp2 times(Fp2 other) {
      return new Fp2(
          a.times(other.a).plus(SEVEN.times(b.times(other.b))),
          a.times(other.b).plus(b.times(other.a)));
    }
  }
}
