package dev.cudakernel.suite;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.cudakernel.runtime.Slice;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;

/** What the tests of the algorithms share. */
@Tag("algorithms")
abstract class OnAlgorithms extends OnDevice {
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

  void assumeArchitecture(int least, int most) {
    int architecture = device.properties().architecture();
    assumeTrue(
        !device.isGpu() || (architecture >= least && architecture <= most), "needs another GPU");
  }
}
