package dev.cudakernel.suite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.cudakernel.runtime.Slice;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.IntSupplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;

/** What the tests of the algorithms share. */
@Tag("algorithms")
abstract class OnAlgorithms extends OnDevice {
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

  final Random random = new Random(7);

  /** Whether the device is fast enough for large inputs. Under racecheck a GPU is not. */
  final boolean thorough = device.isGpu() && !Boolean.getBoolean("algorithms.brief");

  /**
   * Sizes 0, 1, some primes, and those around the multiples of each tile. The CPU device gets
   * fewer.
   */
  int[] sizes(int... tiles) {
    IntStream around =
        IntStream.of(tiles)
            .flatMap(
                tile ->
                    thorough
                        ? IntStream.of(
                            tile - 1, tile, tile + 1, 2 * tile - 1, 2 * tile, 33 * tile + 1)
                        : IntStream.of(tile, tile + 1));
    return IntStream.concat(
            thorough ? IntStream.of(0, 1, 2, 31, 32, 33, 257, 1_000_003) : IntStream.of(0, 1, 257),
            around)
        .toArray();
  }

  /** A copy on the device, which starts so many elements into its allocation. */
  @SuppressWarnings("unchecked") // An array's class is its own type.
  <A> Slice<A> view(A array, int offset) {
    int length = java.lang.reflect.Array.getLength(array);
    Slice<A> view =
        own(device.allocate((Class<A>) array.getClass(), offset + length))
            .slice(offset, offset + length);
    view.copyFrom(array);
    return view;
  }

  float[] floats(int length) {
    float[] floats = new float[length];
    for (int i = 0; i < length; i++) {
      floats[i] = (float) random.nextGaussian();
    }
    return floats;
  }

  double[] edgyDoubles(int length) {
    return random
        .doubles(length)
        .map(x -> x < 0.3 ? EDGES[random.nextInt(EDGES.length)] : random.nextGaussian() * 1e6)
        .toArray();
  }

  float[] edgyFloats(int length) {
    double[] doubles = edgyDoubles(length);
    float[] floats = new float[length];
    IntStream.range(0, length).forEach(i -> floats[i] = (float) doubles[i]);
    return floats;
  }

  /** A new slice of an array's type. */
  @SuppressWarnings("unchecked") // An array's class is its own type.
  <A> Slice<A> like(A array, int length) {
    return own(device.allocate((Class<A>) array.getClass(), length));
  }

  /** An array's elements, boxed. */
  @SuppressWarnings("unchecked") // The caller names their type.
  static <T> List<T> listOf(Object array) {
    List<T> list = new ArrayList<>();
    for (int i = 0; i < java.lang.reflect.Array.getLength(array); i++) {
      list.add((T) java.lang.reflect.Array.get(array, i));
    }
    return list;
  }

  /** A failure names the first wrong element, and does not print millions. */
  static void assertHolds(Slice<?> slice, List<?> expected) {
    List<Object> actual = listOf(slice.toArray());
    assertThat(actual.size()).isEqualTo(expected.size());
    int at = Arrays.mismatch(actual.toArray(), expected.toArray());
    if (at >= 0) {
      assertThat(actual.get(at))
          .as("element %d of %d", at, actual.size())
          .isEqualTo(expected.get(at));
    }
  }

  /**
   * Offsets into so many elements: of no segment, of one, of short ones, and of lengths that differ
   * wildly. Some segments are empty, and the last offsets leave out both ends.
   */
  List<int[]> segmentations(int n) {
    return List.of(
        new int[] {n / 2},
        new int[] {0, n},
        offsets(0, n, () -> random.nextInt(random.nextInt(9) == 0 ? 45 : 16)),
        offsets(n / 9, n - n / 11, () -> random.nextInt(n / 2 + 2) >> 2 * random.nextInt(5)));
  }

  private static int[] offsets(int from, int to, IntSupplier lengths) {
    return IntStream.concat(
            IntStream.iterate(from, at -> at < to, at -> at + lengths.getAsInt()),
            IntStream.of(to, to))
        .toArray();
  }

  void assumeArchitecture(int least, int most) {
    int architecture = device.properties().architecture();
    assumeTrue(
        !device.isGpu() || (architecture >= least && architecture <= most), "needs another GPU");
  }
}
