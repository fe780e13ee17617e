package dev.cudakernel.algorithms;

import dev.cudakernel.Atomic;
import dev.cudakernel.CudaKernel;
import dev.cudakernel.Shared;
import dev.cudakernel.Unroll;

/** The kernel behind the built-in scans. A record stands for a primitive and an operator. */
final class Arithmetic {
  /** A state has this bit once its low half holds a word of a total. */
  private static final long READY = 1L << Integer.SIZE;

  private Arithmetic() {}

  interface Operand<T extends Operand<T>> {
    /** How many ints it takes up. */
    int words();

    long toBits();

    T fromBits(long bits);

    T with(T other);
  }

  /** The elements for each thread, so that a block's tile has about 32 KB. */
  static int items(int words) {
    return words == 1 ? 31 : 17;
  }

  /**
   * Totals whose words travel with their flags, in one access each. That spares the fence and the
   * second load of {@link LookBack.Flagged}.
   */
  @SuppressWarnings("ArrayRecordComponent")
  private record Packed<T extends Operand<T>>(long[] states, T example)
      implements LookBack.Totals<T> {
    @Override
    public void publish(int slot, T value) {
      for (@Unroll int word = 0; word < example.words(); word++) {
        long half = Integer.toUnsignedLong((int) (value.toBits() >>> (word * Integer.SIZE)));
        Atomic.setOpaque(states, slot * example.words() + word, READY | half);
      }
    }

    @Override
    public T await(int slot) {
      long low;
      long high;
      do {
        low = Atomic.getOpaque(states, slot * example.words());
        high = example.words() == 1 ? READY : Atomic.getOpaque(states, 2 * slot + 1);
      } while ((low & high & READY) == 0);
      return example.fromBits(high << Integer.SIZE | (low ^ READY));
    }
  }

  interface OfInt<T extends OfInt<T>> extends Operand<T> {
    int value();

    T of(int value);

    @Override
    default int words() {
      return 1;
    }

    @Override
    default long toBits() {
      return value();
    }

    @Override
    default T fromBits(long bits) {
      return of((int) bits);
    }
  }

  record IntSum(int value) implements OfInt<IntSum> {
    @Override
    public IntSum of(int other) {
      return new IntSum(other);
    }

    @Override
    public IntSum with(IntSum other) {
      return of(value + other.value);
    }
  }

  record IntMin(int value) implements OfInt<IntMin> {
    @Override
    public IntMin of(int other) {
      return new IntMin(other);
    }

    @Override
    public IntMin with(IntMin other) {
      return of(Math.min(value, other.value));
    }
  }

  record IntMax(int value) implements OfInt<IntMax> {
    @Override
    public IntMax of(int other) {
      return new IntMax(other);
    }

    @Override
    public IntMax with(IntMax other) {
      return of(Math.max(value, other.value));
    }
  }

  interface OfLong<T extends OfLong<T>> extends Operand<T> {
    long value();

    T of(long value);

    @Override
    default int words() {
      return 2;
    }

    @Override
    default long toBits() {
      return value();
    }

    @Override
    default T fromBits(long bits) {
      return of(bits);
    }
  }

  record LongSum(long value) implements OfLong<LongSum> {
    @Override
    public LongSum of(long other) {
      return new LongSum(other);
    }

    @Override
    public LongSum with(LongSum other) {
      return of(value + other.value);
    }
  }

  record LongMin(long value) implements OfLong<LongMin> {
    @Override
    public LongMin of(long other) {
      return new LongMin(other);
    }

    @Override
    public LongMin with(LongMin other) {
      return of(Math.min(value, other.value));
    }
  }

  record LongMax(long value) implements OfLong<LongMax> {
    @Override
    public LongMax of(long other) {
      return new LongMax(other);
    }

    @Override
    public LongMax with(LongMax other) {
      return of(Math.max(value, other.value));
    }
  }

  interface OfFloat<T extends OfFloat<T>> extends Operand<T> {
    float value();

    T of(float value);

    @Override
    default int words() {
      return 1;
    }

    @Override
    default long toBits() {
      return Float.floatToRawIntBits(value());
    }

    @Override
    default T fromBits(long bits) {
      return of(Float.intBitsToFloat((int) bits));
    }
  }

  record FloatSum(float value) implements OfFloat<FloatSum> {
    @Override
    public FloatSum of(float other) {
      return new FloatSum(other);
    }

    @Override
    public FloatSum with(FloatSum other) {
      return of(value + other.value);
    }
  }

  record FloatMin(float value) implements OfFloat<FloatMin> {
    @Override
    public FloatMin of(float other) {
      return new FloatMin(other);
    }

    @Override
    public FloatMin with(FloatMin other) {
      return of(Math.min(value, other.value));
    }
  }

  record FloatMax(float value) implements OfFloat<FloatMax> {
    @Override
    public FloatMax of(float other) {
      return new FloatMax(other);
    }

    @Override
    public FloatMax with(FloatMax other) {
      return of(Math.max(value, other.value));
    }
  }

  interface OfDouble<T extends OfDouble<T>> extends Operand<T> {
    double value();

    T of(double value);

    @Override
    default int words() {
      return 2;
    }

    @Override
    default long toBits() {
      return Double.doubleToRawLongBits(value());
    }

    @Override
    default T fromBits(long bits) {
      return of(Double.longBitsToDouble(bits));
    }
  }

  record DoubleSum(double value) implements OfDouble<DoubleSum> {
    @Override
    public DoubleSum of(double other) {
      return new DoubleSum(other);
    }

    @Override
    public DoubleSum with(DoubleSum other) {
      return of(value + other.value);
    }
  }

  record DoubleMin(double value) implements OfDouble<DoubleMin> {
    @Override
    public DoubleMin of(double other) {
      return new DoubleMin(other);
    }

    @Override
    public DoubleMin with(DoubleMin other) {
      return of(Math.min(value, other.value));
    }
  }

  record DoubleMax(double value) implements OfDouble<DoubleMax> {
    @Override
    public DoubleMax of(double other) {
      return new DoubleMax(other);
    }

    @Override
    public DoubleMax with(DoubleMax other) {
      return of(Math.max(value, other.value));
    }
  }

  // It is unchecked, as where a block's segments lie is loaded from memory.
  @CudaKernel(
      signature = ScanKernel.class,
      blockDim = Tiling.MAX_THREADS,
      checked = false,
      minBlocks = 5,
      specialize = {
        IntSum.class,
        IntMin.class,
        IntMax.class,
        LongSum.class,
        LongMin.class,
        LongMax.class,
        FloatSum.class,
        FloatMin.class,
        FloatMax.class,
        DoubleSum.class,
        DoubleMin.class,
        DoubleMax.class
      })
  static <T extends Operand<T>> void scan(T[] in, T[] totals, T[] out, T identity, ScanPass pass) {
    T[] tile = Shared.dynamicLike(in);
    new ScanTile<>(pass, tile, items(identity.words()), identity, Operand::with)
        .run(in, new Packed<>(pass.states(), identity), out);
  }
}
