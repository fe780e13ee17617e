package dev.cudakernel.suite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cudakernel.CudaKernel;
import dev.cudakernel.Half;
import dev.cudakernel.Shared;
import dev.cudakernel.algorithms.Compaction;
import dev.cudakernel.algorithms.Indexing;
import dev.cudakernel.algorithms.SelectPass;
import dev.cudakernel.runtime.Slice;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Selecting by a predicate, and moving by indices. */
class SelectionTest extends OnAlgorithms {
  @CudaKernel
  static void above(float[] in, float limit, float[] out, SelectPass pass) {
    char[] scratch = Shared.dynamicChars();
    pass.select(scratch, i -> in[i] > limit, (from, to) -> out[to] = in[from]);
  }

  @CudaKernel
  static void byParity(long[] in, long[] even, int[] whereOdd, SelectPass pass) {
    char[] scratch = Shared.dynamicChars();
    pass.partition(
        scratch,
        i -> in[i] % 2 == 0,
        (from, to) -> even[to] = in[from],
        (from, to) -> whereOdd[to] = from);
  }

  @Test
  void aPredicateSelectsInOrder() {
    for (int n : sizes(8192)) {
      for (float limit : new float[] {0, Float.POSITIVE_INFINITY}) {
        float[] in = edgyFloats(n);
        List<Float> kept = OnAlgorithms.<Float>listOf(in).stream().filter(x -> x > limit).toList();
        Slice<float[]> data = view(in, 1);
        Slice<float[]> out = like(in, kept.size());
        Slice<int[]> count = ints(-1);

        Compaction.select(
            n,
            count,
            first,
            (config, pass) -> SelectionTestLauncher.above(config, data, limit, out, pass));

        assertHolds(out, kept);
        assertThat(count.toArray()).containsExactly(kept.size());
      }
    }
  }

  @Test
  void bothSidesOfAPartitionKeepTheirOrder() {
    // Blocks look back in groups of 255.
    for (int n : thorough ? sizes(8192, 255 * 8192 / 8) : sizes(8192)) {
      long[] in = random.longs(n).toArray();
      List<Long> even = LongStream.of(in).filter(x -> x % 2 == 0).boxed().toList();
      Slice<long[]> data = view(in, 1);
      Slice<long[]> kept = like(in, even.size());
      Slice<int[]> rejected = view(new int[n - even.size()], 0);

      Compaction.select(
          n,
          ints(0),
          first,
          (config, pass) -> SelectionTestLauncher.byParity(config, data, kept, rejected, pass));

      assertHolds(kept, even);
      assertHolds(rejected, IntStream.range(0, n).filter(i -> in[i] % 2 != 0).boxed().toList());
    }
  }

  @Test
  void anOutputThatIsTooShortIsAFault() {
    Slice<float[]> data = view(floats(20_000), 0);
    Slice<float[]> out = view(new float[100], 0);

    Compaction.select(
        data.length(),
        ints(0),
        first,
        (config, pass) -> SelectionTestLauncher.above(config, data, 0, out, pass));

    assertThatThrownBy(first::synchronize).hasCauseInstanceOf(ArrayIndexOutOfBoundsException.class);
  }

  @Test
  void aCountInsideTheOutputIsRefused() {
    Slice<int[]> out = ints(7);

    assertThatIllegalArgumentException()
        .isThrownBy(
            () -> Compaction.select(ints(1), view(new boolean[] {true}, 0), out, out, first))
        .withMessageContaining("'count' overlaps");
    assertThat(out.toArray()).containsExactly(7);
  }

  record Point(float x, float y, float z) {}

  record Colour(byte red, byte green, byte blue) {}

  private <A> void assertMoves(A elements) {
    List<Object> all = listOf(elements);
    List<Integer> order = new ArrayList<>(IntStream.range(0, all.size()).boxed().toList());
    Collections.shuffle(order, random);
    Slice<int[]> indices = view(order.stream().mapToInt(i -> i).toArray(), 1);
    Slice<A> shuffled = like(elements, all.size());
    Slice<A> restored = like(elements, all.size());

    Indexing.gather(view(elements, 1), indices, shuffled, first);
    Indexing.scatter(shuffled, indices, restored, first);

    assertHolds(shuffled, order.stream().map(all::get).toList());
    assertHolds(restored, all);
  }

  @Test
  void aScatterUndoesAGatherOfAnyType() {
    for (int n : new int[] {0, 1, 1027}) {
      assertMoves(edgyFloats(n));
      assertMoves(random.longs(n).toArray());
    }
    assertMoves(new byte[] {1, 2, 3, 4, 5});
    assertMoves(new boolean[] {true, false, false, true, true});
    assertMoves(
        new Colour[] {
          new Colour((byte) 1, (byte) 2, (byte) 3), new Colour((byte) 4, (byte) 5, (byte) 6)
        });
    assertMoves("gather".toCharArray());
    assertMoves(new Point[] {new Point(1, 2, 3), new Point(4, 5, 6), new Point(7, 8, 9)});
  }

  @Test
  void recordsOnTheHeapAreRefusedWithARemedy() {
    Slice<Half[]> halves = Slice.onHost(new Half[] {Half.of(1)});

    assertThatIllegalArgumentException()
        .isThrownBy(() -> Indexing.gather(halves, ints(0), like(new Half[0], 1), first))
        .withMessageContainingAll("'in'", "put records on the device");
  }

  @ParameterizedTest
  @ValueSource(ints = {-1, 3, Integer.MAX_VALUE})
  void anIndexOutOfRangeIsAFaultThatNamesItsPosition(int index) {
    String message = "indices[1] is " + index + ",";
    Slice<int[]> guarded = ints(9, 0, 0, 0, 9);

    Indexing.scatter(ints(1, 2), ints(0, index), guarded.slice(1, 4), first);
    Indexing.gather(ints(1, 2, 3), ints(0, index), ints(0, 0), second);

    assertThatThrownBy(first::synchronize).hasMessageContaining(message);
    assertThatThrownBy(second::synchronize).hasMessageContaining(message);
    assertThat(guarded.slice(0, 1).toArray()).containsOnly(9);
    assertThat(guarded.slice(4, 5).toArray()).containsOnly(9);
  }
}
