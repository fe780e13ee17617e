package dev.cudakernel.suite;

import static dev.cudakernel.Gpu.blockDim;
import static dev.cudakernel.Gpu.syncThreads;
import static dev.cudakernel.Gpu.threadIdx;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cudakernel.CudaKernel;
import dev.cudakernel.Double2;
import dev.cudakernel.Float4;
import dev.cudakernel.Index;
import dev.cudakernel.Int4;
import dev.cudakernel.Long2;
import dev.cudakernel.Shared;
import dev.cudakernel.runtime.Device;
import dev.cudakernel.runtime.DeviceSlice;
import dev.cudakernel.runtime.Dim3;
import dev.cudakernel.runtime.KernelFaultException;
import dev.cudakernel.runtime.LaunchConfig;
import dev.cudakernel.runtime.Range;
import dev.cudakernel.runtime.Slice;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SharedMemoryTest {
  @CudaKernel(blockDim = {8, 8})
  static void transpose(float[] matrix) {
    float[][] tile = Shared.floats(8, 9);
    int x = threadIdx.x();
    int y = threadIdx.y();
    tile[y][x] = matrix[y * 8 + x];
    syncThreads();
    matrix[y * 8 + x] = tile[x][y] + tile.length * tile[0].length;
  }

  @CudaKernel
  static void dynamic(int count, long[] out) {
    byte[] bytes = Shared.dynamicBytes(count);
    long[] rest = Shared.dynamicLongs();
    int t = threadIdx.x();
    for (int i = t; i < rest.length; i += blockDim.x()) {
      rest[i] = i;
    }
    if (t < count) {
      bytes[t] = -1;
    }
    syncThreads();
    if (t == 0) {
      out[0] = rest.length;
      out[1] = rest[0] + rest[rest.length - 1] + bytes[count - 1];
      out[2] = Shared.dynamicSize();
    }
  }

  private static int padded(int length, int bytes) {
    return bytes == Integer.BYTES ? length + 1 : length;
  }

  @CudaKernel
  static void sizedByAHelper(int[] out) {
    int[] shared = Shared.ints(padded(32, Integer.BYTES));
    long[] local = new long[padded(3, Long.BYTES)];
    out[0] = 100 * shared.length + local.length;
  }

  @Test
  void aHelperMayComputeALengthFromConstants() {
    int[] out = new int[1];

    SharedMemoryTestLauncher.sizedByAHelper(LaunchConfig.of(1, 1), out);

    assertThat(out).containsExactly(3303);
  }

  record Padded(short tag, int value, byte last) {}

  @CudaKernel(specialize = Padded.class)
  static <T> void dynamicRecords(T[] data, int[] room) {
    byte[] first = Shared.dynamicBytes(3);
    T[] rest = Shared.dynamicLike(data);
    int t = threadIdx.x();
    rest[rest.length - 1 - t] = data[t];
    syncThreads();
    data[t] = rest[rest.length - data.length + t];
    room[t] = first.length + rest.length;
  }

  @Test
  void theRestOfDynamicMemoryMayHoldRecords() {
    Padded one = new Padded((short) 1, 2, (byte) 3);
    Padded other = new Padded((short) 4, 5, (byte) 6);
    Padded[] data = {one, other};
    int[] room = new int[2];

    SharedMemoryTestLauncher.DynamicRecordsFunction.PADDED.launch(
        LaunchConfig.builder().blockDim(2).dynamicSharedBytes(16 + 5 * 12 + 11).build(),
        new SharedMemoryTestLauncher.DynamicRecordsArguments<>(
            Slice.onHost(data), Slice.onHost(room)));

    assertThat(data).containsExactly(other, one);
    assertThat(room).containsOnly(3 + 5);
  }

  @CudaKernel
  static void vectors(@Index int i, float[] floats, int[] ints, double[] doubles, long[] longs) {
    Float4 f = Float4.load(floats, 4 * i);
    Float4.store(floats, 4 * i, new Float4(f.w(), f.z(), f.y(), f.x()));
    Int4 n = Int4.load(ints, 4 * i);
    Int4.store(ints, 4 * i, new Int4(n.y(), n.z(), n.w(), n.x()));
    Double2 d = Double2.load(doubles, 2 * i);
    Long2 l = Long2.load(longs, 2 * i);
    Double2.store(doubles, 2 * i, new Double2(d.y(), l.x()));
    Long2.store(longs, 2 * i, new Long2(l.y(), (long) d.x()));
  }

  @Test
  void aTwoDimensionalTileTransposes() {
    float[] matrix = new float[64];
    IntStream.range(0, 64).forEach(i -> matrix[i] = i);
    SharedMemoryTestLauncher.transpose(LaunchConfig.of(Dim3.of(1), Dim3.of(8, 8)), matrix);
    IntStream.range(0, 64).forEach(i -> assertThat(matrix[i]).isEqualTo(i % 8 * 8 + i / 8 + 72));
  }

  @ParameterizedTest
  @ValueSource(ints = {64, 60_005})
  void dynamicArraysAreCutFromTheLaunchsBytes(int bytes) {
    long[] out = new long[3];
    SharedMemoryTestLauncher.dynamic(
        LaunchConfig.builder().blockDim(32).dynamicSharedBytes(bytes).build(), 17, out);
    long longs = (bytes - 32) / 8;
    assertThat(out).containsExactly(longs, longs - 2, bytes);
  }

  @Test
  void aDynamicArrayThatDoesNotFitIsAFault() {
    assertThatThrownBy(
            () ->
                SharedMemoryTestLauncher.dynamic(
                    LaunchConfig.builder().dynamicSharedBytes(16).build(), 17, new long[3]))
        .isInstanceOf(KernelFaultException.class)
        .hasMessageContainingAll("length 17 does not fit", "room for 16", "SharedMemoryTest.java");
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1})
  void vectorsMoveAtAnyAlignment(int offset) {
    Device device = Device.getDefault();
    try (DeviceSlice<float[]> floats = device.copyOf(new float[] {0, 1, 2, 3, 4});
        DeviceSlice<int[]> ints = device.copyOf(new int[] {0, 1, 2, 3, 4});
        DeviceSlice<double[]> doubles = device.copyOf(new double[] {0, 1, 2});
        DeviceSlice<long[]> longs = device.copyOf(new long[] {5, 6, 7})) {
      int o = offset;
      SharedMemoryTestLauncher.vectors(
          Range.of(1),
          floats.slice(o, o + 4),
          ints.slice(o, o + 4),
          doubles.slice(o, o + 2),
          longs.slice(o, o + 2));
      assertThat(floats.slice(o, o + 4).toArray()).containsExactly(o + 3, o + 2, o + 1, o);
      assertThat(ints.slice(o, o + 4).toArray()).containsExactly(o + 1, o + 2, o + 3, o);
      assertThat(doubles.slice(o, o + 2).toArray()).containsExactly(o + 1, o + 5);
      assertThat(longs.slice(o, o + 2).toArray()).containsExactly(o + 6, o);
    }
  }

  @CudaKernel
  static void requireEachType(int unshared, int[] passed) {
    boolean[] booleans = Shared.booleans(1);
    byte[] bytes = Shared.bytes(1);
    short[] shorts = Shared.shorts(1);
    char[] chars = Shared.chars(1);
    int[] ints = Shared.ints(1);
    long[] longs = Shared.longs(1);
    float[] floats = Shared.floats(1);
    double[] doubles = Shared.doubles(1);
    boolean[] ownBooleans = new boolean[1];
    byte[] ownBytes = new byte[1];
    short[] ownShorts = new short[1];
    char[] ownChars = new char[1];
    int[] ownInts = new int[1];
    long[] ownLongs = new long[1];
    float[] ownFloats = new float[1];
    double[] ownDoubles = new double[1];
    Shared.require(unshared == 0 ? ownBooleans : booleans);
    Shared.require(unshared == 1 ? ownBytes : bytes);
    Shared.require(unshared == 2 ? ownShorts : shorts);
    Shared.require(unshared == 3 ? ownChars : chars);
    Shared.require(unshared == 4 ? ownInts : ints);
    Shared.require(unshared == 5 ? ownLongs : longs);
    Shared.require(unshared == 6 ? ownFloats : floats);
    Shared.require(unshared == 7 ? ownDoubles : doubles);
    passed[0]++;
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2, 3, 4, 5, 6, 7})
  void requireTellsASharedArrayOfEachTypeFromALocalOne(int unshared) {
    int[] passed = new int[1];

    SharedMemoryTestLauncher.requireEachType(LaunchConfig.of(1, 1), -1, passed);

    assertThat(passed).containsExactly(1);
    assertThatThrownBy(
            () -> SharedMemoryTestLauncher.requireEachType(LaunchConfig.of(1, 1), unshared, passed))
        .hasCauseInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("must be shared");
  }

  @Test
  void aVectorThatEndsPastItsArrayIsAFault() {
    assertThatThrownBy(
            () ->
                SharedMemoryTestLauncher.vectors(
                    Range.of(2), new float[6], new int[8], new double[4], new long[4]))
        .hasRootCauseMessage("Index 6 out of bounds for length 6");
  }
}
