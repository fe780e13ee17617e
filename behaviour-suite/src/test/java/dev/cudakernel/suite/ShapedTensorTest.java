package dev.cudakernel.suite;

import static dev.cudakernel.Gpu.syncThreads;
import static dev.cudakernel.Gpu.threadIdx;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.cudakernel.CudaKernel;
import dev.cudakernel.MBarrier;
import dev.cudakernel.Shared;
import dev.cudakernel.TensorCopy;
import dev.cudakernel.TensorMap;
import dev.cudakernel.runtime.Device;
import dev.cudakernel.runtime.KernelFaultException;
import dev.cudakernel.runtime.LaunchConfig;
import dev.cudakernel.runtime.ShapedTensorSlice;
import dev.cudakernel.runtime.Slice;
import dev.cudakernel.runtime.TensorSlice;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Bulk copies of boxes of three and four dimensions. */
class ShapedTensorTest extends OnAlgorithms {
  private static final int BOX = 2 * 2 * 4 * 32;
  private static final LaunchConfig CONFIG =
      LaunchConfig.builder().blockDim(32).dynamicSharedBytes(4 * BOX + 8).build();

  record Corner(int volume, int plane, int row, int column) {}

  private static void expect(long[] barrier, int bytes) {
    MBarrier.init(barrier, 0, 1);
    MBarrier.arriveExpecting(barrier, 0, bytes);
  }

  private static void await(long[] barrier) {
    syncThreads();
    while (!MBarrier.hasEnded(barrier, 0, 0)) {
      // The copy ends the phase.
    }
  }

  /** Writes a box out as it lies in shared memory, and then stores it negated. */
  @CudaKernel(blockDim = 32, architecture = "sm_90")
  static void negate(TensorMap<int[][][][]> tensor, int[] layout, Corner from, Corner to) {
    int[] box = Shared.dynamicInts(BOX);
    long[] barrier = Shared.dynamicLongs(1);
    if (threadIdx.x() == 0) {
      expect(barrier, 4 * BOX);
      TensorCopy.load(box, 0, tensor, from.column, from.row, from.plane, from.volume, barrier, 0);
    }
    await(barrier);
    for (int i = threadIdx.x(); i < BOX; i += 32) {
      layout[i] = box[i];
      box[i] = -box[i];
    }
    TensorCopy.fence();
    syncThreads();
    if (threadIdx.x() == 0) {
      TensorCopy.store(box, 0, tensor, to.column, to.row, to.plane, to.volume);
      TensorCopy.awaitStores();
    }
  }

  /** A block of [3][3][5][40] within [3][4][7][48], which has gaps along each inner axis. */
  private static Slice<int[][][][]> blockOf(Slice<int[]> all) {
    return all.reshape(int[][][][].class, 3, 4, 7, 48)
        .slice(1, 1, 4)
        .slice(2, 1, 6)
        .slice(3, 4, 44);
  }

  /** Where an element of a box lies in the whole array, or -1 if it is outside the block. */
  private static int placeOf(Corner corner, int i) {
    int volume = corner.volume + i / 256;
    int plane = corner.plane + i / 128 % 2;
    int row = corner.row + i / 32 % 4;
    int column = corner.column + i % 32;
    return (volume | plane | row | column) < 0 || volume > 2 || plane > 2 || row > 4 || column > 39
        ? -1
        : ((volume * 4 + plane + 1) * 7 + row + 1) * 48 + column + 4;
  }

  @ParameterizedTest
  @CsvSource({"false, 0, 1, 1, 4", "true, 2, 2, 3, 12", "true, -1, -1, -2, -8"})
  void aBoxIsCutOffAtTheEdgesOfABlockWithGaps(
      boolean swizzled, int volume, int plane, int row, int column) {
    assumeArchitecture(90, 999);
    int[] expected = IntStream.rangeClosed(1, 3 * 4 * 7 * 48).toArray();
    Slice<int[]> all = ints(expected);
    Corner from = new Corner(volume, plane, row, column);
    Corner to = new Corner(1, 2, 2, 16);
    int[] layout = new int[BOX];

    ShapedTensorTestLauncher.negate(
        CONFIG,
        new ShapedTensorSlice<>(blockOf(all), List.of(2, 2, 4, 32), swizzled),
        layout,
        from,
        to);

    for (int i = 0; i < BOX; i++) {
      assertThat(layout[swizzled ? i ^ (i / 32 % 8 * 4) : i]).isEqualTo(placeOf(from, i) + 1);
      if (placeOf(to, i) >= 0) {
        expected[placeOf(to, i)] = -1 - placeOf(from, i);
      }
    }
    assertThat(all.toArray()).isEqualTo(expected);
  }

  /** Gathers one head of [token][head][feature] into a matrix, and stores it as head 0 too. */
  @CudaKernel(blockDim = 32, architecture = "sm_90")
  static void head(TensorMap<short[]> matrix, TensorMap<short[][][]> heads, int head) {
    short[] box = Shared.dynamicShorts(64);
    long[] barrier = Shared.dynamicLongs(1);
    if (threadIdx.x() == 0) {
      expect(barrier, 128);
      TensorCopy.load(box, 0, heads, 0, head, 0, barrier, 0);
    }
    await(barrier);
    if (threadIdx.x() == 0) {
      TensorCopy.store(box, 0, matrix, 0, 0);
      TensorCopy.store(box, 0, heads, 0, 0, 0);
      TensorCopy.awaitStores();
    }
  }

  private static void launchHead(Slice<short[]> matrix, Slice<short[]> heads) {
    ShapedTensorTestLauncher.head(
        CONFIG,
        new TensorSlice<>(matrix, 16, 4, 16, false),
        new ShapedTensorSlice<>(
            heads.reshape(short[][][].class, 4, 3, 16), List.of(4, 1, 16), false),
        2);
  }

  @Test
  void theRowsOfABoxMayComeFromDifferentPlanes() {
    assumeArchitecture(90, 999);
    short[] heads = new short[4 * 3 * 16];
    IntStream.range(0, heads.length).forEach(i -> heads[i] = (short) i);
    short[] matrix = new short[64];

    launchHead(Slice.onHost(matrix), Slice.onHost(heads));

    for (int i = 0; i < matrix.length; i++) {
      int first = i / 16 * 48 + i % 16;
      assertThat(new int[] {matrix[i], heads[first], heads[first + 16]})
          .containsExactly(first + 32, first + 32, first + 16);
    }
  }

  @ParameterizedTest
  @CsvSource({"3, 0, 0", "2, 1, 0", "2, 0, -1"})
  void aCopyThatCannotBeMadeIsAFault(int boxVolumes, int column, int storedVolume) {
    assumeArchitecture(90, 999);
    Slice<int[][][][]> block = blockOf(ints(new int[3 * 4 * 7 * 48]));

    assertThatExceptionOfType(KernelFaultException.class)
        .isThrownBy(
            () ->
                ShapedTensorTestLauncher.negate(
                    CONFIG,
                    new ShapedTensorSlice<>(block, List.of(boxVolumes, 2, 4, 32), false),
                    new int[BOX],
                    new Corner(0, 0, 0, column),
                    new Corner(storedVolume, 0, 0, 0)))
        .withMessageContaining("A box must fit");
  }

  @Test
  void aShapeThatTheHardwareCannotCopyIsRefused() {
    Slice<int[]> all = ints(new int[48]);
    Slice<int[][][]> cube = all.reshape(int[][][].class, 2, 3, 8);
    List<Integer> box = List.of(1, 1, 4);

    assertRefused(all, box, false, "three or four dimensions");
    assertRefused(all.reshape(int[][].class, 6, 8), box, false, "three or four dimensions");
    assertRefused(Slice.onHost(new long[1][1][4]), box, false, "shorts, ints or floats");
    assertRefused(cube.slice(1, 0, 0), box, false, "no elements");
    assertRefused(cube.slice(2, 1, 5), box, false, "multiples of 16 bytes");
    assertRefused(cube.slice(2, 0, 6), box, false, "multiples of 16 bytes");
    assertRefused(all.reshape(int[][][].class, 2, 4, 6).slice(2, 0, 4), box, false, "of 16 bytes");
    assertRefused(cube, List.of(1, 4), false, "Give 3");
    assertRefused(cube, List.of(257, 1, 4), false, "[257, 1, 4]");
    assertRefused(cube, List.of(1, 1, 6), false, "[1, 1, 6]");
    assertRefused(cube, List.of(256, 256, 4), false, "fit in shared memory");
    assertRefused(cube, box, true, "Use 32");
  }

  private static void assertRefused(
      Slice<?> slice, List<Integer> box, boolean swizzled, String message) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new ShapedTensorSlice<>(slice, box, swizzled))
        .withMessageContaining(message);
  }

  /** {@link DriverBindingTest} runs it on the mock driver. */
  static final class OnMock {
    public static void main(String[] arguments) {
      Slice<int[]> all = Device.getDefault().allocate(int[].class, 3 * 4 * 7 * 48);
      Corner origin = new Corner(0, 0, 0, 0);
      ShapedTensorTestLauncher.negate(
          CONFIG,
          new ShapedTensorSlice<>(blockOf(all), List.of(2, 1, 256, 32), true),
          new int[BOX],
          origin,
          origin);
      assertThat(MockDriver.tensorMap())
          .isEqualTo(
              "type 2 at %d swizzle 3, 32 of 40, 256 of 5 by 192, 1 of 3 by 1344, 2 of 3 by 5376",
              all.address() + 4 * ((7 + 1) * 48 + 4));

      launchHead(Slice.onHost(new short[64]), Slice.onHost(new short[192]));
      assertThat(MockDriver.tensorMap())
          .startsWith("type 1 ")
          .endsWith("swizzle 0, 16 of 16, 1 of 3 by 32, 4 of 4 by 96");

      TensorSlice<int[]> matrix = new TensorSlice<>(all, 48, 8, 32, false);
      HopperTestLauncher.boxes(CONFIG, matrix, matrix, new int[256], 0, 0);
      assertThat(MockDriver.tensorMap()).endsWith("swizzle 0, 32 of 48, 8 of 84 by 192");
    }
  }
}
