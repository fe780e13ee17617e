package dev.cudakernel.suite;

import static dev.cudakernel.Gpu.blockIdx;
import static dev.cudakernel.Gpu.syncThreads;
import static dev.cudakernel.Gpu.threadIdx;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.cudakernel.Atomic;
import dev.cudakernel.CudaKernel;
import dev.cudakernel.Index;
import dev.cudakernel.Shared;
import dev.cudakernel.runtime.DeviceSlice;
import dev.cudakernel.runtime.Dim3;
import dev.cudakernel.runtime.KernelFaultException;
import dev.cudakernel.runtime.LaunchConfig;
import dev.cudakernel.runtime.Range;
import dev.cudakernel.runtime.Slice;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Kernels whose parameters are arrays of arrays. */
class MatrixTest extends OnDevice {
  private static final int TILE = 4;

  record Point(float x, short y) {}

  @CudaKernel
  static void transpose(@Index int x, @Index int y, int[][] in, int[][] out) {
    out[x][y] = in[y][x];
  }

  @CudaKernel
  static void add(@Index int x, @Index int y, int[][] in, int[][] out) {
    out[y][x] += in[y][x];
  }

  @CudaKernel
  static void poke(int y, int x, int[][] out) {
    out[y][x] = -1;
  }

  @CudaKernel
  static void sumRows(@Index int y, int[][] in, int[] out) {
    for (int value : in[y]) {
      out[y] += value;
    }
  }

  @CudaKernel
  static void count(@Index int i, long[][][][] in, long[][] out) {
    for (long[][] plane : in[i]) {
      for (long[] row : plane) {
        Atomic.add(out[1], 0, row[row.length - 1]);
      }
    }
  }

  @CudaKernel
  static void mark(@Index int y, Point[][] out) {
    out[y][y] = new Point(y, (short) out[y].length);
  }

  @CudaKernel(blockDim = {TILE, TILE})
  static void multiply(int[][] a, int[][] b, int[][] c) {
    int[][] left = Shared.ints(TILE, TILE);
    int[][] right = Shared.ints(TILE, TILE);
    int x = threadIdx.x();
    int y = threadIdx.y();
    int row = blockIdx.y() * TILE + y;
    int column = blockIdx.x() * TILE + x;
    int sum = 0;
    for (int start = 0; start < a[row].length; start += TILE) {
      left[y][x] = a[row][start + x];
      right[y][x] = b[start + y][column];
      syncThreads();
      sum += dot(left[y], right, x);
      syncThreads();
    }
    c[row][column] = sum;
  }

  private static int dot(int[] row, int[][] matrix, int column) {
    int sum = 0;
    for (int k = 0; k < row.length; k++) {
      sum += row[k] * matrix[k][column];
    }
    return sum;
  }

  @CudaKernel
  static void label(@Index int x, @Index int y, byte[][] out) {
    out[y][x] = (byte) (x + 3 * y);
  }

  /** Each element is 100 times its row plus its column. */
  static int[][] numbered(int rows, int columns) {
    return IntStream.range(0, rows)
        .mapToObj(y -> IntStream.range(100 * y, 100 * y + columns).toArray())
        .toArray(int[][]::new);
  }

  @Test
  void aPlainCallWritesIntoTheSameRows() {
    int[][] out = new int[3][2];
    int[] row = out[2];
    MatrixTestLauncher.transpose(Range.of(3, 2), numbered(2, 3), out);

    assertThat(out).isDeepEqualTo(new int[][] {{0, 100}, {1, 101}, {2, 102}});
    assertThat(out[2]).isSameAs(row);
  }

  @Test
  void eachAxisIsCheckedAsJavaChecksIt() {
    for (int[] at : new int[][] {{0, 3}, {2, 0}, {-1, 7}, {1, -1}}) {
      int[][] out = new int[2][3];
      Faults.assertSameAsJava(
          () -> poke(at[0], at[1], out),
          () -> MatrixTestLauncher.poke(LaunchConfig.of(1, 1), at[0], at[1], out));
    }
  }

  @Test
  void aMatrixMayHaveNoRowsOrEmptyOnes() {
    int[] sums = {5, 6};
    MatrixTestLauncher.sumRows(Range.of(2), new int[2][0], sums);

    assertThat(sums).containsExactly(5, 6);
    assertThat(own(device.allocate(int[][].class, 0, 5)).toArray()).isEqualTo(new int[0][]);
    Faults.assertSameAsJava(
        () -> sumRows(0, new int[0][], sums),
        () -> MatrixTestLauncher.sumRows(Range.of(1), new int[0][], sums));
  }

  @Test
  void theRowsOfFourDimensionsAreOrdinaryArrays() {
    long[][][][] in = new long[2][3][4][5];
    in[1][2][3][4] = 7;
    in[0][1][0][4] = 1L << 40;
    in[0][1][0][3] = 100;
    long[][] out = new long[2][1];
    MatrixTestLauncher.count(Range.of(2), in, out);

    assertThat(out).isDeepEqualTo(new long[][] {{0}, {7 + (1L << 40)}});
  }

  @Test
  void recordsThatAKernelLeavesAloneStayAsTheyWere() {
    Point kept = new Point(9, (short) 9);
    Point[][] out = {{null, kept, null}, {null, null, null}};
    MatrixTestLauncher.mark(Range.of(2), out);

    assertThat(out)
        .isDeepEqualTo(
            new Point[][] {
              {new Point(0, (short) 3), kept, null}, {null, new Point(1, (short) 3), null}
            });
    DeviceSlice<Point[][]> slice = own(device.allocate(Point[][].class, 2, 4));
    slice.fill(kept);
    MatrixTestLauncher.mark(Range.of(2), slice.slice(1, 2, 4));
    assertThat(slice.toArray()[1]).containsExactly(kept, kept, kept, new Point(1, (short) 2));
  }

  @Test
  void aHelperTakesSharedAndArgumentMatricesAlike() {
    int[][] a = numbered(4, 8);
    int[][] b = numbered(8, 4);
    int[][] c = new int[4][4];
    MatrixTestLauncher.multiply(LaunchConfig.of(Dim3.of(1), Dim3.of(TILE, TILE)), a, b, c);

    for (int i = 0; i < 16; i++) {
      assertThat(c[i / 4][i % 4]).isEqualTo(dot(a[i / 4], b, i % 4));
    }
  }

  @Test
  void oneMatrixMayBePassedTwice() {
    int[][] both = numbered(2, 2);
    MatrixTestLauncher.add(Range.of(2, 2), both, both);

    assertThat(both).isDeepEqualTo(new int[][] {{0, 2}, {200, 202}});
  }

  @Test
  void disjointBlocksOfOneMatrixMayBePassedTogether() {
    int[][] onHeap = numbered(2, 5);
    for (Slice<int[][]> whole :
        List.<Slice<int[][]>>of(own(device.copyOf(onHeap)), Slice.onHost(onHeap))) {
      MatrixTestLauncher.add(Range.of(2, 2), whole.slice(1, 0, 2), whole.slice(1, 2, 4));

      assertThat(whole.toArray())
          .isDeepEqualTo(new int[][] {{0, 1, 2, 4, 4}, {100, 101, 202, 204, 104}});
      assertThatIllegalArgumentException()
          .isThrownBy(
              () ->
                  MatrixTestLauncher.add(
                      Range.of(2, 2), whole.slice(1, 0, 2), whole.slice(1, 1, 3)))
          .withMessageContaining("partly overlaps 'in'");
    }
  }

  @Test
  void workOnOneBlockDoesNotWaitForWorkOnTheNext() {
    DeviceSlice<int[][]> whole = own(device.copyOf(numbered(3, 4)));
    Gate gate = Gate.on(first);
    whole.slice(1, 0, 2).fillAsync(7, first);
    whole.slice(1, 2, 4).fillAsync(8, second);

    assertThat(whole.slice(1, 2, 4).toArray()).isDeepEqualTo(new int[][] {{8, 8}, {8, 8}, {8, 8}});
    whole.slice(1, 1, 3).fillAsync(9, second);
    Gate.pause();
    assertThat(second.isFinished()).isFalse();
    gate.open();
    assertThat(whole.toArray()[2]).containsExactly(7, 9, 9, 8);
  }

  @Test
  void aFaultSpoilsOnlyItsBlockUntilThatIsOverwritten() {
    DeviceSlice<int[][]> whole = own(device.copyOf(numbered(3, 4)));
    DeviceSlice<int[][]> left = whole.slice(1, 0, 2);
    DeviceSlice<int[][]> right = whole.slice(1, 2, 4);
    MatrixTestLauncher.poke(LaunchConfig.of(1, 1).on(first), 0, 2, left);
    MatrixTestLauncher.add(Range.of(2, 3).on(first), right, right);
    assertThatThrownBy(first::synchronize).isInstanceOf(KernelFaultException.class);

    assertThat(right.toArray()[1]).containsExactly(204, 206);
    right.fill(1);
    assertThatThrownBy(left.slice(1, 2)::toArray).isInstanceOf(KernelFaultException.class);
    left.fillAsync(2, second);
    MatrixTestLauncher.add(Range.of(4, 3).on(second), whole, whole);
    assertThat(whole.toArray()[1]).containsExactly(4, 4, 2, 2);
  }

  @Test
  void aRaggedOrNullRowIsNamedBeforeAnythingIsWritten() {
    int[][] out = numbered(2, 2);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> MatrixTestLauncher.add(Range.of(1, 1), new int[][] {{1, 2}, {3}}, out))
        .withMessageContainingAll("'in'", "Row [1]", "has length 1, and row [0] has 2");
    long[][][][] deep = new long[2][3][4][5];
    deep[1][2][0] = null;
    assertThatIllegalArgumentException()
        .isThrownBy(() -> MatrixTestLauncher.count(Range.of(1), deep, new long[2][1]))
        .withMessageContainingAll("'in'", "Row [1][2][0]", "is null");
    assertThat(out).isDeepEqualTo(numbered(2, 2));
  }

  @Test
  void aWrittenRowMayBeReachedOnlyOnce() {
    int[] row = {1, 2};
    int[][] twice = {row, row};
    int[] sums = new int[2];
    MatrixTestLauncher.sumRows(Range.of(2), twice, sums);

    assertThat(sums).containsExactly(3, 3);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> MatrixTestLauncher.add(Range.of(2, 2), new int[2][2], twice))
        .withMessageContainingAll("row [0] of argument 'out'", "row [1] of argument 'out'");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> MatrixTestLauncher.sumRows(Range.of(2), twice, row))
        .withMessageContainingAll("argument 'out'", "row [0] of argument 'in'");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> own(device.copyOf(numbered(2, 2))).copyTo(twice))
        .withMessageContaining("row [1] of the target");
  }

  @Test
  void aHeapSliceKeepsTheRowsThatItWasMadeOf() {
    int[][] rows = numbered(2, 1);
    Slice<int[][]> slice = Slice.onHost(rows);
    int[] row = rows[1];
    rows[1] = new int[1];
    MatrixTestLauncher.poke(LaunchConfig.of(1, 1), 1, 0, slice);
    assertThat(List.of(row[0], rows[1][0])).containsExactly(-1, 0);

    int[][] other = {{5}, {6}};
    MatrixTestLauncher.sumRows(
        Range.of(1), Slice.onHost(other).slice(0, 1), Slice.onHost(other[1]));
    assertThat(other[1]).containsExactly(11);
  }

  @Test
  void aNullRecordIsNamedAndLeavesTheTargetAlone() {
    DeviceSlice<Point[][]> slice = own(device.allocate(Point[][].class, 2, 1));

    assertThatIllegalArgumentException()
        .isThrownBy(() -> slice.copyFrom(new Point[][] {{new Point(1, (short) 1)}, {null}}))
        .withMessageContainingAll("row [1]", "Element 0");
    assertThat(slice.toArray()[0]).containsExactly(new Point(0, (short) 0));
  }

  @Test
  void aLaunchOnBlocksAllocatesNothingOnAGpu() {
    assumeTrue(device.isGpu(), "the CPU device copies each launch's arguments");
    DeviceSlice<int[][]> whole = own(device.copyOf(numbered(3, 4)));
    Slice<int[][]> left = whole.slice(1, 0, 2);
    Slice<int[][]> right = whole.slice(1, 2, 4);
    Range range = Range.of(2, 3).on(first);

    assertThat(leastAllocatedBy(() -> MatrixTestLauncher.add(range, left, right))).isZero();
  }

  @Test
  @Tag("large")
  void oneLaunchReachesMoreThanTwoToThe32Elements() {
    int side = 66_000;
    assumeTrue(device.isGpu() && device.freeMemory() > 5L << 30, "needs a large GPU");
    DeviceSlice<byte[][]> huge = own(device.allocate(byte[][].class, side, side));
    MatrixTestLauncher.label(Range.of(side, side), huge);

    byte[][] column = huge.slice(1, side - 1, side).toArray();
    assertThat(IntStream.range(0, side)).allMatch(y -> column[y][0] == (byte) (side - 1 + 3 * y));
    byte[] row = huge.slice(side - 1, side).toArray()[0];
    assertThat(IntStream.range(0, side)).allMatch(x -> row[x] == (byte) (x + 3 * (side - 1)));
    MatrixTestLauncher.label(Range.of(side, side + 1).on(first), huge);
    assertThatThrownBy(first::synchronize)
        .hasMessageContaining(", 66000)")
        .cause()
        .hasMessage("Index 66000 out of bounds for length 66000");
  }
}
