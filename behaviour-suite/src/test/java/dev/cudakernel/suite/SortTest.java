package dev.cudakernel.suite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.cudakernel.Int4;
import dev.cudakernel.algorithms.RadixSort;
import dev.cudakernel.runtime.Device;
import dev.cudakernel.runtime.Slice;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class SortTest extends OnAlgorithms {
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
    for (int n : sizes(9216)) {
      assertSorts(
          RadixSort.INTS,
          random.ints(n).map(x -> x % 3 == 0 ? Integer.MAX_VALUE + x % 2 : x).toArray(),
          Arrays::sort);
    }
  }

  @Test
  void otherKeys() {
    for (int n : sizesFor(9216, 101)) {
      assertSorts(RadixSort.FLOATS, edgyFloats(n), Arrays::sort);
    }
    for (int n : sizesFor(5632, 101)) {
      assertSorts(RadixSort.LONGS, random.longs(n).toArray(), Arrays::sort);
      assertSorts(RadixSort.DOUBLES, edgyDoubles(n), Arrays::sort);
    }
  }

  private <A> void assertStable(RadixSort<A> sort, A keys, int n, Comparator<Integer> order) {
    Slice<int[]> narrow = view(IntStream.range(0, n).toArray(), 1);
    Slice<long[]> wide = view(LongStream.range(0, n).map(i -> -i * 0x100000001L).toArray(), 1);
    Slice<Int4[]> wider =
        view(IntStream.range(0, n).mapToObj(SortTest::four).toArray(Int4[]::new), 1);
    int[] expected = IntStream.range(0, n).boxed().sorted(order).mapToInt(i -> i).toArray();

    sort.sort(view(keys, 0), narrow, first);
    sort.sort(view(keys, 3), wide, first);
    sort.sort(view(keys, 0), wider, first);

    assertThat(narrow.toArray()).isEqualTo(expected);
    assertThat(wide.toArray())
        .isEqualTo(IntStream.of(expected).mapToLong(i -> -i * 0x100000001L).toArray());
    assertHolds(wider, IntStream.of(expected).mapToObj(SortTest::four).toList());
  }

  private static Int4 four(int i) {
    return new Int4(i, -i, ~i, 3 * i);
  }

  @Test
  void equalKeysKeepTheOrderOfTheirValues() {
    for (int n : sizesFor(10_240, 10_243)) {
      int[] ints = random.ints(n, -300, 300).toArray();
      assertStable(RadixSort.INTS, ints, n, Comparator.comparingInt(i -> ints[i]));
    }
    for (int n : sizesFor(5632, 67)) {
      float[] floats = edgyFloats(n);
      double[] doubles = edgyDoubles(n);
      long[] longs = random.longs(n, -9, 9).map(x -> x << 37).toArray();
      assertStable(RadixSort.FLOATS, floats, n, (a, b) -> Float.compare(floats[a], floats[b]));
      assertStable(RadixSort.DOUBLES, doubles, n, Comparator.comparingDouble(i -> doubles[i]));
      assertStable(RadixSort.LONGS, longs, n, Comparator.comparingLong(i -> longs[i]));
    }
  }

  private <A, T extends Comparable<T>> void assertOrders(RadixSort<A> ascending, A keys) {
    List<T> all = listOf(keys);
    Slice<A> data = view(keys, 1);
    for (RadixSort<A> sort : List.of(ascending, ascending.descending())) {
      Comparator<Integer> byKey = Comparator.comparing(all::get);
      List<Integer> order =
          IntStream.range(0, all.size())
              .boxed()
              .sorted(sort == ascending ? byKey : byKey.reversed())
              .toList();
      Slice<int[]> indices = view(new int[all.size()], 1);

      sort.order(data, indices, first);
      assertHolds(indices, order);

      int k = sort == ascending ? all.size() / 3 : Math.min(all.size(), 9);
      Slice<A> top = like(keys, k);
      indices.fill(-1);
      sort.topK(data, top, indices.slice(0, k), first);
      assertHolds(indices.slice(0, k), order.subList(0, k));
      assertHolds(top, order.stream().limit(k).map(all::get).toList());
    }
    assertHolds(data, all);

    ascending.descending().sort(data, first);
    assertHolds(data, all.stream().sorted(Comparator.reverseOrder()).toList());
  }

  @Test
  void orderAndTopKAreStableInBothDirections() {
    for (int n : thorough ? sizes(8192) : new int[] {0, 1, 8200}) {
      assertOrders(RadixSort.INTS, random.ints(n, -300, 300).toArray());
    }
    for (int n : thorough ? new int[] {1, 67, 100_003} : new int[] {67}) {
      assertOrders(RadixSort.LONGS, random.longs(n, -9, 9).map(x -> x << 37).toArray());
      assertOrders(RadixSort.FLOATS, edgyFloats(n));
      assertOrders(RadixSort.DOUBLES, edgyDoubles(n));
    }
  }

  @Test
  void moreTopKeysThanThereAreKeysAreRefused() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> RadixSort.INTS.topK(ints(1), ints(0, 0), ints(0, 0), first))
        .withMessageContaining("there are only 1 keys");
  }

  @Test
  void aGpuWithLittleSharedMemoryGetsSmallerTiles() {
    int[] keys = random.ints(14_000, -300, 300).toArray();
    int[] order = new int[keys.length];

    RadixSort.INTS.order(
        Slice.onHost(keys), Slice.onHost(order), Device.cpu().withLimitsOf(75).defaultStream());

    assertHolds(
        Slice.onHost(order),
        IntStream.range(0, keys.length)
            .boxed()
            .sorted(Comparator.comparing(i -> keys[i]))
            .toList());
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
