package dev.cudakernel.suite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.cudakernel.algorithms.RadixSort;
import dev.cudakernel.runtime.Slice;
import java.util.Arrays;
import java.util.Comparator;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class SortTest extends OnAlgorithms {
  private static final double[] EDGES = {
    0d,
    -0d,
    Double.NaN,
    Double.longBitsToDouble(-5),
    Double.POSITIVE_INFINITY,
    Double.NEGATIVE_INFINITY,
    Float.MIN_VALUE,
    -Float.MIN_VALUE,
    1,
    1,
    -1
  };

  private double[] doubles(int length) {
    return random
        .doubles(length)
        .map(x -> x < 0.3 ? EDGES[random.nextInt(EDGES.length)] : random.nextGaussian() * 1e6)
        .toArray();
  }

  private float[] edgyFloats(int length) {
    double[] doubles = doubles(length);
    float[] floats = new float[length];
    IntStream.range(0, length).forEach(i -> floats[i] = (float) doubles[i]);
    return floats;
  }

  /** Each pass over a tile takes the CPU device a third of a second. */
  private int[] sizesFor(int tile, int onCpu) {
    return thorough ? sizes(tile) : new int[] {onCpu};
  }

  private <A> void assertSorts(RadixSort<A> sort, A keys, Consumer<A> byJava) {
    Slice<A> slice = view(keys, 1);
    sort.sort(slice, first);
    byJava.accept(keys);
    assertThat(slice.toArray()).isEqualTo(keys);
  }

  @Test
  void intKeys() {
    for (int n : sizes(7168)) {
      assertSorts(
          RadixSort.INTS,
          random.ints(n).map(x -> x % 3 == 0 ? Integer.MAX_VALUE + x % 2 : x).toArray(),
          Arrays::sort);
    }
  }

  @Test
  void otherKeys() {
    for (int n : sizesFor(7168, 101)) {
      assertSorts(RadixSort.FLOATS, edgyFloats(n), Arrays::sort);
    }
    for (int n : sizesFor(4096, 101)) {
      assertSorts(RadixSort.LONGS, random.longs(n).toArray(), Arrays::sort);
      assertSorts(RadixSort.DOUBLES, doubles(n), Arrays::sort);
    }
  }

  private <A> void assertStable(RadixSort<A> sort, A keys, int n, Comparator<Integer> order) {
    Slice<int[]> narrow = view(IntStream.range(0, n).toArray(), 1);
    Slice<long[]> wide = view(LongStream.range(0, n).map(i -> -i * 0x100000001L).toArray(), 1);
    int[] expected = IntStream.range(0, n).boxed().sorted(order).mapToInt(i -> i).toArray();

    sort.sort(view(keys, 0), narrow, first);
    sort.sort(view(keys, 3), wide, first);

    assertThat(narrow.toArray()).isEqualTo(expected);
    assertThat(wide.toArray())
        .isEqualTo(IntStream.of(expected).mapToLong(i -> -i * 0x100000001L).toArray());
  }

  @Test
  void equalKeysKeepTheOrderOfTheirValues() {
    for (int n : sizesFor(4096, 4099)) {
      int[] ints = random.ints(n, -300, 300).toArray();
      assertStable(RadixSort.INTS, ints, n, Comparator.comparingInt(i -> ints[i]));
    }
    for (int n : sizesFor(3072, 67)) {
      float[] floats = edgyFloats(n);
      double[] doubles = doubles(n);
      long[] longs = random.longs(n, -9, 9).map(x -> x << 37).toArray();
      assertStable(RadixSort.FLOATS, floats, n, (a, b) -> Float.compare(floats[a], floats[b]));
      assertStable(RadixSort.DOUBLES, doubles, n, Comparator.comparingDouble(i -> doubles[i]));
      assertStable(RadixSort.LONGS, longs, n, Comparator.comparingLong(i -> longs[i]));
    }
  }

  @Test
  void valuesThatCannotBeMovedAreRefused() {
    Slice<int[]> keys = ints(2, 1);

    assertThatIllegalArgumentException()
        .isThrownBy(() -> RadixSort.INTS.sort(keys, view(new short[2], 0), first))
        .withMessageContaining("Pass their indices");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> RadixSort.INTS.sort(keys, keys, first))
        .withMessageContaining("overlaps");
    assertThat(keys.toArray()).containsExactly(2, 1);
  }

  @Test
  @Tag("large")
  void theLongestSliceIsSorted() {
    assumeTrue(thorough && device.freeMemory() > 20L << 30, "needs a large GPU");
    Slice<int[]> keys = own(device.allocate(int[].class, Integer.MAX_VALUE));
    keys.slice(5, 7).copyFrom(new int[] {9, -9});

    RadixSort.INTS.sort(keys, first);

    assertThat(keys.slice(0, 7).toArray()).containsExactly(-9, 0, 0, 0, 0, 0, 0);
    assertThat(keys.slice(Integer.MAX_VALUE - 2, Integer.MAX_VALUE).toArray())
        .containsExactly(0, 9);
  }
}
