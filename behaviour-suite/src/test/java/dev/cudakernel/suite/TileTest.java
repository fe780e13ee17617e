package dev.cudakernel.suite;

import static dev.cudakernel.Gpu.blockIdx;
import static dev.cudakernel.Gpu.syncThreads;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.cudakernel.Atomic;
import dev.cudakernel.BFloat16;
import dev.cudakernel.CudaKernel;
import dev.cudakernel.Half;
import dev.cudakernel.Shared;
import dev.cudakernel.algorithms.tiles.FloatTile;
import dev.cudakernel.algorithms.tiles.RowValues;
import dev.cudakernel.algorithms.tiles.SharedTile;
import dev.cudakernel.algorithms.tiles.Tiles;
import dev.cudakernel.runtime.CudaStream;
import dev.cudakernel.runtime.Device;
import dev.cudakernel.runtime.KernelFaultException;
import dev.cudakernel.runtime.LaunchAttribute.ProgrammaticStreamSerialization;
import dev.cudakernel.runtime.LaunchConfig;
import dev.cudakernel.runtime.Slice;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TileTest extends OnMatrices {
  private static final int BOX_BYTES = 64 * 64 * Short.BYTES;

  private static LaunchConfig config(CudaStream stream, int threads, int sharedBytes) {
    return LaunchConfig.builder().blockDim(threads).dynamicSharedBytes(sharedBytes).stream(stream)
        .build();
  }

  private static LaunchConfig config(CudaStream stream, int threads) {
    return config(stream, threads, Tiles.sharedBytes(stream.device()));
  }

  /** A part of a matrix, with zeros where it reaches past an edge. */
  private static double[][] window(double[][] matrix, int top, int left, int rows, int columns) {
    double[][] part = new double[rows][columns];
    for (int y = Math.max(0, -top); y < rows && top + y < matrix.length; y++) {
      for (int x = Math.max(0, -left); x < columns && left + x < matrix[0].length; x++) {
        part[y][x] = matrix[top + y][left + x];
      }
    }
    return part;
  }

  /** Two pipelines, so that the second starts with barriers that the first has used. */
  private static void sumTwice(Tiles tiles, Half[][] in, int steps, float[][] out) {
    FloatTile sums = tiles.zeros(64, 64);
    FloatTile next = tiles.zeros(64, 64);
    for (int round = 0; round < 2; round++) {
      tiles.pipeline(
          steps,
          tiles.down(in, 0, 0, 64, 64),
          (step, tile) -> {
            next.load(tile);
            sums.combine(next, (sum, x) -> sum + (step + 1) * x);
          });
    }
    sums.store(out, 0, 0);
  }

  @CudaKernel(blockDim = 128, architecture = "sm_80")
  static void sum(Half[][][] in, int steps, float[][] out) {
    Tiles tiles = Tiles.of(Shared.dynamicLongs());
    sumTwice(tiles, in[blockIdx.x() + 1], steps, out);
  }

  @CudaKernel(blockDim = 128, architecture = "sm_80")
  static void sumPortably(Half[][][] in, int steps, float[][] out) {
    int[] before = Shared.dynamicInts(4);
    Tiles tiles = Tiles.portable(Shared.dynamicLongs());
    sumTwice(tiles, in[before.length / 4], steps, out);
  }

  @Test
  void aPipelineGivesEachTileInOrderWithAnyNumberOfStages() {
    for (int stages : new int[] {1, 2, 3, 9}) {
      for (int steps :
          thorough ? new int[] {-1, 0, 1, 2, 3, 4, 8, 9, 31} : new int[] {stages % 9 + 1, 0}) {
        double[][] in = integers(Math.max(1, 64 * steps - 3), 56);
        double[][] expected = new double[64][64];
        for (int y = 0; y < in.length && steps > 0; y++) {
          for (int x = 0; x < 56; x++) {
            expected[y % 64][x] += 2 * (y / 64 + 1) * in[y][x];
          }
        }
        Slice<Half[][][]> both =
            place(first, Half[][][].class, 56, 8, integers(in.length, 56), in).slice();
        Placed<float[][]> out = place(first, float[][].class, 0, integers(64, 64));
        Placed<float[][]> portable = place(first, float[][].class, 1, integers(64, 64));
        LaunchConfig config = config(first, 128, 1024 + stages * BOX_BYTES);

        TileTestLauncher.sum(config, both, steps, out.slice());
        TileTestLauncher.sumPortably(config, both, steps, portable.slice());

        out.assertHolds(List.of(stages, steps), 0, expected);
        portable.assertHolds(List.of("portable", stages, steps), 0, expected);
      }
    }
  }

  @CudaKernel(blockDim = 128, architecture = "sm_80")
  static void move(BFloat16[][] in, int row, int column, Half[][] shifted, float[][] floats) {
    Tiles tiles = Tiles.of(Shared.dynamicLongs());
    FloatTile tile = tiles.zeros(64, 64);
    tile.load(tiles.load(in, row, column, 64, 64));
    tile.store(shifted, row, column + 1);
    tile.load(in, row, column + 1);
    tile.store(floats, 0, 0);
  }

  @Test
  void aTileMayReachPastEveryEdge() {
    int[][] corners = {
      {0, 0},
      {-5, -8},
      {30, 24},
      {70, 0},
      {0, -64},
      {Integer.MAX_VALUE - 9, 0},
      {0, Integer.MAX_VALUE - 7}
    };
    for (CudaStream stream : streams()) {
      for (int[] at : corners) {
        // Only the portable form takes rows that are not aligned.
        int margin = (stream == first && !thorough) || random.nextBoolean() ? 8 : 3;
        double[][] in = integers(70, margin == 8 ? 80 : 75);
        double[][] expected = integers(70, 80);
        Placed<Half[][]> shifted = place(stream, Half[][].class, 1, expected);
        Placed<float[][]> floats = place(stream, float[][].class, 0, integers(64, 64));
        double[][] tile = window(in, Math.min(at[0], 99), Math.min(at[1], 99), 64, 64);
        for (long i = 0; i < 64 * 64; i++) {
          long y = at[0] + i / 64;
          long x = at[1] + i % 64 + 1;
          if (y >= 0 && y < 70 && x >= 0 && x < 80) {
            expected[(int) y][(int) x] = tile[(int) i / 64][(int) i % 64];
          }
        }

        TileTestLauncher.move(
            config(stream, 128),
            place(stream, BFloat16[][].class, margin, in).slice(),
            at[0],
            at[1],
            shifted.slice(),
            floats.slice());

        shifted.assertHolds(Arrays.toString(at), 0, expected);
        floats.assertHolds(
            Arrays.toString(at),
            0,
            window(in, Math.min(at[0], 99), Math.min(at[1], 99) + 1, 64, 64));
      }
    }
  }

  /** The body writes into the rows that lie below the matrix, and later steps reuse that stage. */
  @CudaKernel(blockDim = 128, architecture = "sm_80")
  static void low(Half[][] in, int row, int column, Half[][] out) {
    Tiles tiles = Tiles.of(Shared.dynamicLongs());
    FloatTile sums = tiles.zeros(128, 64);
    FloatTile next = tiles.zeros(128, 64);
    tiles.pipeline(
        3,
        tiles.across(in, row, 0, 128, 64),
        (step, tile) -> {
          next.load(tile);
          sums.combine(next, Float::sum);
          next.map(x -> 9);
          tile.load(next);
        });
    sums.storeAbove(125, out, -1, column);
  }

  @Test
  void aLowMatrixHasZerosBelowItInEveryStep() {
    // Each has the matrix's rows, the tile's first row, and the column at which it is stored.
    int[][] cases = {
      {3, 0, 0}, {17, -20, 8}, {40, 9, -3}, {80, 0, 3}, {130, 100, 0}, {121, 0, 0}, {9, 9, 0}
    };
    for (CudaStream stream : streams()) {
      for (int[] each : cases) {
        double[][] in = integers(each[0], 184);
        double[][] expected = integers(130, 64);
        Placed<Half[][]> out = place(stream, Half[][].class, 8, expected);
        double[][] tiles = window(in, each[1] + 1, 0, 125, 192);
        for (int y = 0; y < 125; y++) {
          for (int x = Math.max(0, -each[2]); x < 64 && x + each[2] < 64; x++) {
            expected[y][x + each[2]] = tiles[y][x] + tiles[y][x + 64] + tiles[y][x + 128];
          }
        }

        TileTestLauncher.low(
            config(stream, 128, 1024 + 2 * 2 * BOX_BYTES),
            place(stream, Half[][].class, 0, in).slice(),
            each[1],
            each[2],
            out.slice());

        out.assertHolds(Arrays.toString(each), 0, expected);
      }
    }
  }

  /** A stage is refilled during the next product, and some steps have none. */
  @CudaKernel(blockDim = 256, architecture = "sm_80")
  static void sparse(Half[][] a, Half[][] b, int chosen, float[][] out) {
    Tiles tiles = Tiles.of(Shared.dynamicLongs());
    FloatTile sums = tiles.zeros(128, 64);
    tiles.pipeline(
        b.length / 64,
        tiles.across(a, 0, 0, 128, 64),
        tiles.down(b, 0, 0, 64, 64),
        (step, left, right) -> {
          if ((chosen >> step & 1) != 0) {
            sums.addProduct(left, right);
          }
        });
    sums.store(out, 0, 0);
  }

  @Test
  void aPipelineGoesOnThroughStepsWithoutAProduct() {
    int chosen = 0b10_0110_0011;
    double[][] a = integers(2, 640);
    double[][] b = integers(640, 8);
    Placed<float[][]> out = place(first, float[][].class, 0, integers(2, 8));

    TileTestLauncher.sparse(
        config(first, 256, 1024 + 4 * 3 * BOX_BYTES),
        place(first, Half[][].class, 0, a).slice(),
        place(first, Half[][].class, 0, b).slice(),
        chosen,
        out.slice());

    IntStream.range(0, b.length)
        .filter(k -> (chosen >> (k / 64) & 1) == 0)
        .forEach(k -> Arrays.fill(b[k], 0));
    out.assertHolds("the chosen steps", 0, product(a, b, 8));
  }

  /** With three warp groups, and columns that take three instructions. */
  @CudaKernel(blockDim = 384, architecture = "sm_80")
  static void chain(Half[][] a, Half[][] b, Half[][] out) {
    Tiles tiles = Tiles.of(Shared.dynamicLongs());
    SharedTile<Half> right = tiles.load(b, 0, 0, 64, 64);
    SharedTile<Half> kept = tiles.halves(192, 64);
    FloatTile first = tiles.zeros(192, 64);
    first.addProduct(tiles.load(a, 0, 0, 64, 192).transposed(), right);
    kept.load(first);
    FloatTile second = tiles.zeros(192, 192);
    second.addProduct(first, kept.transposed());
    second.store(out, 0, 0);
  }

  @Test
  void aResultIsAnOperandFromRegistersAndFromSharedMemory() {
    for (CudaStream stream : streams()) {
      double[][] a = matrix(3, 190, () -> random.nextInt(-1, 2));
      double[][] b = matrix(3, 64, () -> random.nextInt(-1, 2));
      Placed<Half[][]> out = place(stream, Half[][].class, 4, integers(192, 192));

      TileTestLauncher.chain(
          config(stream, 384),
          place(stream, Half[][].class, 192, 0, window(a, 0, 0, 3, 192)).slice(),
          place(stream, Half[][].class, 0, b).slice(),
          out.slice());

      double[][] first = window(product(transposed(a, 190), b, 64), 0, 0, 192, 64);
      out.assertHolds(stream.device(), 0, product(first, transposed(first, 64), 192));
    }
  }

  /** The block also reads back what it has stored. */
  @CudaKernel(blockDim = 128, architecture = "sm_80")
  static void rows(Half[][] scratch, float[] offsets, float[] most, float[][] out) {
    Tiles tiles = Tiles.of(Shared.dynamicLongs());
    FloatTile tile = tiles.zeros(128, 64);
    tile.map((row, column, zero) -> row * 7 % 13 * (column % 5) - column);
    tile.store(scratch, 0, 0);
    syncThreads();
    tile.load(tiles.load(scratch, 0, 0, 128, 64));
    tile.reduceRows(Math::max).store(most, -1);
    RowValues values = tiles.rowValues(128, 5);
    RowValues fives = values.copy();
    values.load(offsets, -2);
    values.combine(fives, (offset, five) -> offset - five);
    tile.combine(values, (x, offset) -> x + offset);
    tile.map(x -> 2 * x);
    tile.store(out, 0, 0);
  }

  @Test
  void functionsSeeEachElementWithItsPlaceAndItsRow() {
    float[] offsets = new float[100];
    IntStream.range(0, offsets.length).forEach(i -> offsets[i] = i);
    float[] most = new float[120];
    double[][] expected = new double[128][64];
    for (int y = 0; y < 128; y++) {
      for (int x = 0; x < 64; x++) {
        int value = y * 7 % 13 * (x % 5) - x;
        expected[y][x] = 2 * (value + (y >= 2 && y < 102 ? y - 2 : 0) - 5);
        if (y >= 1 && y <= most.length) {
          most[y - 1] = Math.max(most[y - 1], value);
        }
      }
    }
    Slice<float[]> found = view(new float[most.length], 0);
    Placed<float[][]> out = place(first, float[][].class, 2, integers(128, 64));

    TileTestLauncher.rows(
        config(first, 128),
        own(device.allocate(Half[][].class, 128, 64)),
        view(offsets, 1),
        found,
        out.slice());

    out.assertHolds("the tile", 0, expected);
    assertThat(found.toArray()).containsExactly(most);
  }

  @CudaKernel(blockDim = 128, architecture = "sm_80")
  static void gated(Half[][] x, Half[][] gate, Half[][] up, Half[][] halves, float[][] floats) {
    Tiles tiles = Tiles.of(Shared.dynamicLongs());
    FloatTile left = tiles.zeros(64, 64);
    FloatTile right = tiles.zeros(64, 64);
    tiles.pipeline(
        2,
        tiles.across(x, 0, 0, 64, 64),
        tiles.down(gate, 0, 0, 64, 64),
        tiles.down(up, 0, 0, 64, 64),
        (step, a, b, c) -> {
          left.addProduct(a, b);
          right.addProduct(a, c);
        });
    left.combine(right, (a, b) -> a - 2 * b);
    left.storeAbove(3, halves, 0, 0);
    left.storeAbove(3, floats, 0, 0);
  }

  @Test
  void threeSequencesAdvanceTogetherAndAStoreStopsAtARow() {
    for (CudaStream stream : streams()) {
      double[][] x = integers(5, 72);
      double[][] gate = integers(72, 8);
      double[][] up = integers(72, 8);
      double[][] expected = integers(5, 8);
      Placed<Half[][]> halves = place(stream, Half[][].class, 0, expected);
      Placed<float[][]> floats = place(stream, float[][].class, 0, expected);

      TileTestLauncher.gated(
          config(stream, 128, Tiles.sharedBytes(stream.device(), 2)),
          place(stream, Half[][].class, 0, x).slice(),
          place(stream, Half[][].class, 0, gate).slice(),
          place(stream, Half[][].class, 0, up).slice(),
          halves.slice(),
          floats.slice());

      for (int i = 0; i < 3 * 8; i++) {
        expected[i / 8][i % 8] =
            product(x, gate, 8)[i / 8][i % 8] - 2 * product(x, up, 8)[i / 8][i % 8];
      }
      halves.assertHolds(stream.device(), 0, expected);
      floats.assertHolds(stream.device(), 0, expected);
    }
  }

  /** Only Hopper's form waits, and each form writes another array. */
  @CudaKernel(blockDim = 128, architecture = "sm_80")
  static void form(int[] onHopper, int[] elsewhere) {
    Tiles tiles = Tiles.of(Shared.dynamicLongs());
    Atomic.add(tiles.isHopperForm() ? onHopper : elsewhere, 0, 1);
  }

  @Test
  void eachFormHasItsOwnEffects() {
    for (CudaStream stream : streams()) {
      int[] counts = new int[2];

      TileTestLauncher.form(
          config(stream, 128), Slice.onHost(counts).slice(0, 1), Slice.onHost(counts).slice(1, 2));

      boolean isHopper = stream.device().properties().architecture() % 90 == 0;
      assertThat(counts).containsExactly(isHopper ? 128 : 0, isHopper ? 0 : 128);
    }
  }

  /** One thread's index is bad at one step. */
  @CudaKernel(blockDim = 256, architecture = "sm_80")
  static void faulty(Half[][] a, int badStep, int[] one, float[][] out) {
    Tiles tiles = Tiles.of(Shared.dynamicLongs());
    FloatTile sums = tiles.zeros(128, 64);
    tiles.pipeline(
        4,
        tiles.across(a, 0, 0, 128, 64),
        tiles.across(a, 0, 0, 64, 64),
        (step, left, right) -> {
          sums.map(
              (row, column, x) -> x + one[step == badStep && row == 77 && column == 9 ? 1 : 0]);
          sums.addProduct(left, right.transposed());
        });
    sums.store(out, 0, 0);
  }

  @Test
  void aFaultInAPipelineEndsTheLaunchAndNothingElse() {
    for (CudaStream stream : streams()) {
      Slice<Half[][]> a = place(stream, Half[][].class, 0, new double[8][256]).slice();
      Slice<int[]> one = own(stream.device().copyOf(new int[] {1}));
      LaunchConfig config = config(stream, 256, 1024 + 2 * 3 * BOX_BYTES);
      for (int step = thorough ? 0 : 1; step < (thorough ? 4 : 2); step++) {
        Slice<float[][]> out = own(stream.device().allocate(float[][].class, 2, 2));
        TileTestLauncher.faulty(config, a, step, one, out);

        assertThatExceptionOfType(KernelFaultException.class)
            .isThrownBy(stream::synchronize)
            .withMessageContaining("Index 1 out of bounds for length 1");
      }
      Placed<float[][]> out = place(stream, float[][].class, 0, new double[1][2]);
      TileTestLauncher.faulty(config, a, -1, one, out.slice());
      out.assertHolds("the next launch", 0, new double[][] {{4, 4}});
    }
  }

  @Test
  void tooLittleSharedMemoryAndAnOddColumnAreFaultsThatSayWhatToDo() {
    Slice<BFloat16[][]> in = own(device.allocate(BFloat16[][].class, 8, 8));
    Slice<Half[][]> halves = own(device.allocate(Half[][].class, 8, 8));

    TileTestLauncher.move(
        config(first, 128, 4096), in, 0, 0, halves, own(device.allocate(float[][].class, 8, 8)));
    assertThatExceptionOfType(KernelFaultException.class)
        .isThrownBy(first::synchronize)
        .withMessageContainingAll("Tiles need 8192 more bytes", "Tiles.sharedBytes");
    TileTestLauncher.move(
        config(first, 128), in, 0, 4, halves, own(device.allocate(float[][].class, 8, 8)));
    assertThatExceptionOfType(KernelFaultException.class)
        .isThrownBy(first::synchronize)
        .withMessageContaining("column 4, which is no multiple of 8");
  }

  /** The mock is an sm_90 that runs nothing, and shows what a launch passes. */
  static final class OnMock {
    public static void main(String[] arguments) {
      Device device = Device.getDefault();
      Slice<Half[][][]> all = device.allocate(Half[][][].class, 3, 10, 40);
      Slice<float[][]> out = device.allocate(float[][].class, 5, 6);
      // The slot; 6 for the matrices and their map; the steps; and the result's 4.
      MockDriver.watchParameters(13);
      launch(all.slice(1, 1, 8).slice(2, 8, 29), out);
      assertThat(MockDriver.tensorMap())
          .isEqualTo(
              "type 1 at %d swizzle 3, 64 of 21, 8 of 7 by 80, 1 of 3 by 800, 1 of 1 by 2400",
              all.address() + 2 * (40 + 8));
      assertThat(IntStream.range(8, 13).mapToLong(MockDriver::parameter))
          .containsExactly(77L, out.address(), 5L, 6L, 6L);
      assertThat(MockDriver.launchAttributes()).isOne();

      // Rows that are not aligned have no map, and so take the portable form. That one never
      // starts early, since a kernel may wait for earlier ones in Hopper's form alone.
      MockDriver.watchParameters(12);
      for (Slice<Half[][][]> odd :
          List.of(
              all.slice(2, 1, 9), all.slice(1, 0, 0), device.allocate(Half[][][].class, 2, 2, 9))) {
        launch(odd, out);
        assertThat(IntStream.range(7, 9).mapToLong(MockDriver::parameter))
            .containsExactly(77L, out.address());
        assertThat(MockDriver.launchAttributes()).isZero();
      }
      launch(device.allocate(Half[][][].class, 1, 1, 9), out);
      assertThat(MockDriver.tensorMap())
          .endsWith("64 of 9, 8 of 1 by 32, 1 of 1 by 32, 1 of 1 by 32");
    }

    private static void launch(Slice<Half[][][]> in, Slice<float[][]> out) {
      CudaStream stream = Device.getDefault().defaultStream();
      LaunchConfig early =
          LaunchConfig.builder()
              .blockDim(128)
              .dynamicSharedBytes(Tiles.sharedBytes(stream.device()))
              .stream(stream)
              .attributes(new ProgrammaticStreamSerialization(true))
              .build();
      TileTestLauncher.sum(early, in, 77, out);
      stream.synchronize();
    }
  }
}
