package dev.cudakernel.suite;

import static dev.cudakernel.suite.MatrixTest.numbered;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.cudakernel.runtime.Device;
import dev.cudakernel.runtime.DeviceSlice;
import dev.cudakernel.runtime.Slice;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

/** Slices of arrays of arrays, and their views. */
class ShapedSliceTest extends OnDevice {
  private static final int ELEMENTS = 120;
  private static final long[][] SHAPES = {{4, 5, 6}, {2, 3, 20}, {10, 12, 1}, {1, 8, 15}};

  /** A block of a slice, and where its elements lie in that slice. */
  private record Block(Slice<int[][][]> slice, List<Integer> places) {}

  @Test
  void viewsShareTheirElements() {
    DeviceSlice<int[]> flat = ints(0, 1, 2, 3, 4, 5);
    DeviceSlice<int[][]> matrix = flat.reshape(int[][].class, 3, 2);
    matrix.slice(1, 3).slice(1, 1, 2).fill(9);

    assertThat(flat.toArray()).containsExactly(0, 1, 2, 9, 4, 9);
    assertThat(matrix.shape()).containsExactly(3, 2);
    assertThat(matrix.length()).isEqualTo(3);
    assertThat(matrix.slice(1, 0, 1).sizeInBytes()).isEqualTo(12);
    assertThat(matrix.slice(1, 3).flatten(int[].class).toArray()).containsExactly(2, 9, 4, 9);
    assertThat(matrix).hasToString("int[3][2] on " + device);
  }

  @Test
  void aHeapSliceIsTheRowsThemselves() {
    int[][] rows = numbered(2, 3);
    Slice.onHost(rows).flatten(int[].class).slice(2, 4).fill(-1);

    assertThat(rows).isDeepEqualTo(new int[][] {{0, 1, -1}, {-1, 101, 102}});
    assertThat(Slice.onHost(rows).array()).isSameAs(rows);
  }

  @Test
  void whatCannotBeSeenInAnotherShapeSaysWhy() {
    DeviceSlice<int[][]> matrix = own(device.copyOf(numbered(2, 3)));

    assertRefused(() -> matrix.reshape(int[][].class, 4, 2), "has 6 elements", "[4][2] has 8");
    assertRefused(() -> matrix.reshape(int[][][].class, 2, 3), "each of its 3 axes");
    assertRefused(() -> matrix.reshape(float[][].class, 2, 3), "their elements differ");
    assertRefused(() -> matrix.reinterpret(byte[].class), "flatten");
    assertRefused(() -> matrix.slice(1, 0, 2).flatten(int[].class), "has gaps");
    assertRefused(() -> matrix.slice(2, 0, 1), "no axis 2");
    assertRefused(() -> matrix.slice(1, 2, 4), "slice(1, 2, 4)", "int[2][3]");
    assertRefused(() -> matrix.copyFrom(numbered(3, 2)), "their shapes differ");
    assertRefused(() -> device.allocate(int[][].class, 6), "a length for each");
    assertRefused(() -> device.allocate(int[][].class, 1, 1L << 31), "between 0 and");
    assertRefused(() -> device.allocate(int[][][].class, 1 << 30, 1 << 30, 1 << 30), "2^63");
    assertRefused(() -> device.copyOf(new int[1][1][1][1][1]), "at most 4 dimensions");
  }

  private static void assertRefused(ThrowingCallable call, String... parts) {
    assertThatIllegalArgumentException().isThrownBy(call).withMessageContainingAll(parts);
  }

  @Test
  void randomBlocksOverlapFillAndCopyElementByElement() {
    exercise(device);
  }

  /** Between all kinds of memory that a device has, and the CPU device's. */
  static void exercise(Device device) {
    SplittableRandom random = new SplittableRandom(1);
    List<Function<int[], Slice<int[]>>> makers =
        List.of(
            device::copyOf,
            Device.cpu()::copyOf,
            values -> Slice.onHost(values.clone()),
            values -> {
              Slice<int[]> pinned = device.allocatePinned(int[].class, values.length);
              pinned.copyFrom(values);
              return pinned;
            });
    for (int round = 0; round < 400; round++) {
      int[] source = random.ints(ELEMENTS).toArray();
      int[] expected = random.ints(ELEMENTS).toArray();
      try (Slice<int[]> from = makers.get(round % 4).apply(source);
          Slice<int[]> to = makers.get(round / 4 % 4).apply(expected)) {
        long[] one = SHAPES[random.nextInt(SHAPES.length)];
        long[] other = SHAPES[random.nextInt(SHAPES.length)];
        long[] size = new long[3];
        Arrays.setAll(size, axis -> random.nextLong(Math.min(one[axis], other[axis])) + 1);
        Block read = block(from, one, size, random);
        Block written = block(to, other, size, random);
        Block filled = block(to, one, size, random);

        assertThat(written.slice.overlaps(filled.slice))
            .isEqualTo(!Collections.disjoint(written.places, filled.places));
        filled.slice.fill(round);
        for (int place : filled.places) {
          expected[place] = round;
        }
        written.slice.copyFrom(read.slice);
        IntStream.range(0, read.places.size())
            .forEach(i -> expected[written.places.get(i)] = source[read.places.get(i)]);
        assertThat(to.toArray()).as("round %d", round).containsExactly(expected);
      }
    }
  }

  private static Block block(
      Slice<int[]> flat, long[] shape, long[] size, SplittableRandom random) {
    Slice<int[][][]> block = flat.reshape(int[][][].class, shape);
    List<Integer> places = List.of(0);
    for (int axis = 0; axis < shape.length; axis++) {
      long start = random.nextLong(shape[axis] - size[axis] + 1);
      block = block.slice(axis, start, start + size[axis]);
      List<Integer> inner = new ArrayList<>();
      for (int outer : places) {
        for (long i = start; i < start + size[axis]; i++) {
          inner.add((int) (outer * shape[axis] + i));
        }
      }
      places = inner;
    }
    return new Block(block, places);
  }

  @Test
  void aBlockThatTakesSeveralStagingBuffersArrivesWhole() {
    exerciseLargeBlock(device);
  }

  static void exerciseLargeBlock(Device device) {
    int[][] rows = numbered(2500, 1001);
    try (DeviceSlice<int[][]> whole = device.allocate(int[][].class, 2500, 1003)) {
      whole.slice(1, 1, 1002).copyFrom(rows);

      assertThat(Arrays.deepEquals(whole.slice(1, 1, 1002).toArray(), rows)).isTrue();
      assertThat(Arrays.deepEquals(whole.slice(1, 1002, 1003).toArray(), new int[2500][1]))
          .isTrue();
    }
  }
}
