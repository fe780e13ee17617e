package dev.cudakernel.suite;

import static dev.cudakernel.Gpu.blockIdx;
import static dev.cudakernel.Gpu.syncThreads;
import static dev.cudakernel.Gpu.threadIdx;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.cudakernel.Aligned;
import dev.cudakernel.AsyncCopy;
import dev.cudakernel.BFloat16;
import dev.cudakernel.Cluster;
import dev.cudakernel.ClusterShared;
import dev.cudakernel.CudaKernel;
import dev.cudakernel.Half;
import dev.cudakernel.Index;
import dev.cudakernel.MBarrier;
import dev.cudakernel.Mma;
import dev.cudakernel.Shared;
import dev.cudakernel.TensorCopy;
import dev.cudakernel.TensorMap;
import dev.cudakernel.Unroll;
import dev.cudakernel.Wgmma;
import dev.cudakernel.runtime.KernelFaultException;
import dev.cudakernel.runtime.LaunchAttribute;
import dev.cudakernel.runtime.LaunchConfig;
import dev.cudakernel.runtime.Range;
import dev.cudakernel.runtime.Slice;
import dev.cudakernel.runtime.TensorSlice;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * What of the tensor and cluster intrinsics the matrix products do not use, and the faults of all.
 */
class HopperTest extends OnAlgorithms {
  private static LaunchConfig config(int blocks, int threads, int sharedBytes) {
    return LaunchConfig.builder()
        .gridDim(blocks)
        .blockDim(threads)
        .dynamicSharedBytes(sharedBytes)
        .attributes(new LaunchAttribute.ClusterDimension(blocks))
        .build();
  }

  @CudaKernel(blockDim = 32, architecture = "sm_90")
  static void neighbours(int[] out, int distance) {
    int[] own = Shared.ints(34);
    long[] barrier = Shared.longs(1);
    int t = threadIdx.x();
    own[t] = 100 * Cluster.rank() + t;
    if (t == 0) {
      own[32] = 0;
      MBarrier.init(barrier, 0, 32);
    }
    Cluster.sync();
    int next = Cluster.rank() + distance == Cluster.size() ? 0 : Cluster.rank() + distance;
    int seen = ClusterShared.get(own, t, next);
    ClusterShared.add(own, 32, 0, 1);
    if (t == 0) {
      ClusterShared.set(own, 33, next, Cluster.rank());
    }
    MBarrier.arriveAt(barrier, 0, next);
    while (!MBarrier.hasEnded(barrier, 0, 0)) {
      // The block before this one arrives.
    }
    Cluster.sync();
    out[blockIdx.x() * 32 + t] = seen + 1000 * own[32] + 1_000_000 * own[33];
  }

  @Test
  void blocksOfAClusterReachEachOthersSharedMemory() {
    assumeArchitecture(90, 999);
    int[] out = new int[96];

    HopperTestLauncher.neighbours(config(3, 32, 0), out, 1);

    assertThat(out)
        .isEqualTo(
            IntStream.range(0, 96)
                .map(
                    i ->
                        (i / 32 + 1) % 3 * 100
                            + i % 32
                            + (i < 32 ? 96_000 : 0)
                            + (i / 32 + 2) % 3 * 1_000_000)
                .toArray());
    assertFaults(
        () -> HopperTestLauncher.neighbours(config(3, 32, 0), out, 9),
        "the rank of a block of this cluster");
  }

  /**
   * Both blocks get one box. The first writes it out as it lies, and the second stores it negated.
   */
  @CudaKernel(blockDim = 32, architecture = "sm_90a")
  static void boxes(TensorMap<int[]> in, TensorMap<int[]> out, int[] layout, int column, int row) {
    int[] box = Shared.dynamicInts(256);
    long[] barrier = Shared.dynamicLongs(1);
    int t = threadIdx.x();
    if (t == 0) {
      MBarrier.init(barrier, 0, 1);
      MBarrier.arriveExpecting(barrier, 0, 1024);
    }
    Cluster.sync();
    if (t == 0 && Cluster.rank() == 0) {
      TensorCopy.multicast(box, 0, in, column, row, barrier, 0, 3);
    }
    while (!MBarrier.hasEnded(barrier, 0, 0)) {
      // The copy ends the phase.
    }
    for (int i = t; i < box.length; i += 32) {
      if (Cluster.rank() == 0) {
        layout[i] = box[i];
      }
      box[i] = -box[i];
    }
    TensorCopy.fence();
    Cluster.sync();
    if (t == 0 && Cluster.rank() == 1) {
      TensorCopy.store(box, 0, out, column, row);
      TensorCopy.awaitStores();
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aBoxIsCutOffAtTheEdgesOfItsMatrix(boolean swizzled) {
    assumeArchitecture(90, 90);
    Slice<int[]> in = ints(IntStream.rangeClosed(1, 400).toArray());
    Slice<int[]> out = ints(new int[400]);
    int[] layout = new int[256];

    HopperTestLauncher.boxes(
        config(2, 32, 1032),
        new TensorSlice<>(in, 40, 8, 32, swizzled),
        new TensorSlice<>(out, 40, 8, 32, swizzled),
        layout,
        12,
        3);

    for (int i = 0; i < 256; i++) {
      int row = 3 + i / 32;
      int column = 12 + i % 32;
      assertThat(layout[swizzled ? i ^ (i / 32 * 4) : i])
          .isEqualTo(row < 10 && column < 40 ? row * 40 + column + 1 : 0);
    }
    assertThat(out.toArray())
        .isEqualTo(
            IntStream.range(0, 400).map(i -> i / 40 >= 3 && i % 40 >= 12 ? -1 - i : 0).toArray());
  }

  @Test
  void aCopyThatCannotBeMadeIsAFaultAndNoHang() {
    assumeArchitecture(90, 90);
    for (int[] rowsAndColumn : new int[][] {{9, 0}, {8, 1}}) {
      TensorSlice<int[]> in =
          new TensorSlice<>(ints(new int[400]), 40, rowsAndColumn[0], 32, false);
      TensorSlice<int[]> out = new TensorSlice<>(ints(new int[400]), 40, 8, 32, false);

      assertFaults(
          () ->
              HopperTestLauncher.boxes(
                  config(2, 32, 1032), in, out, new int[256], rowsAndColumn[1], 0),
          "A box must fit");
    }
  }

  @Test
  void aShapeThatTheHardwareCannotCopyIsRefused() {
    Slice<int[]> slice = ints(new int[28]);

    assertThatIllegalArgumentException()
        .isThrownBy(() -> new TensorSlice<>(slice, 7, 1, 4, false))
        .withMessageContaining("multiples of 16 bytes");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new TensorSlice<>(slice.slice(1, 9), 4, 1, 4, false))
        .withMessageContaining("multiples of 16 bytes");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new TensorSlice<>(slice, 4, 300, 4, false))
        .withMessageContaining("300 rows");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new TensorSlice<>(slice, 4, 1, 4, true))
        .withMessageContaining("Use 32");
  }

  /** Multiplies by A = 1, 2, … on the diagonal, into sums of both narrower widths. */
  @CudaKernel(blockDim = 128, architecture = "sm_90a")
  static void narrow(float[] out, int quitter) {
    short[] tiles = Shared.dynamicShorts(3 * 4096);
    int t = threadIdx.x();
    for (int i = t; i < tiles.length; i += 128) {
      int row = i / 64 % 64;
      int column = (i % 64) ^ (row % 8 * 8);
      tiles[i] =
          Half.of(i < 4096 ? (row == column ? row + 1 : 0) : (i / 4096 - 1) * 64 + column).bits();
    }
    TensorCopy.fence();
    syncThreads();
    if (t == quitter) {
      throw new IllegalStateException("quit");
    }
    float[] few = new float[32];
    float[] more = new float[64];
    Wgmma.begin(few);
    Wgmma.begin(more);
    for (int step = 0; step < 4; step++) {
      Wgmma.multiplyHalves(few, tiles, 0, tiles, 4096, step);
      Wgmma.multiplyHalves(more, tiles, 0, tiles, 4096, step);
    }
    Wgmma.commit();
    Wgmma.await(few, 0);
    Wgmma.await(more, 0);
    for (@Unroll int i = 0; i < 64; i++) {
      out[(t / 32 * 16 + t % 32 / 4 + i % 4 / 2 * 8) * 128 + i / 4 * 8 + t % 4 * 2 + i % 2] =
          more[i] + (i < 32 ? few[i % 32] : more[i]);
    }
  }

  @Test
  void aWarpGroupMultipliesAtEachWidth() {
    assumeArchitecture(90, 90);
    float[] out = new float[64 * 128];

    HopperTestLauncher.narrow(config(1, 128, 24_576), out, -1);

    assertThat(IntStream.range(0, out.length).filter(i -> out[i] != 2f * (i / 128 + 1) * (i % 128)))
        .isEmpty();
  }

  private static int valueAt(int box, int row, int column) {
    return (box * 5 + row * 3 + column * column) % 7 - 3;
  }

  private static short bitsOf(boolean bfloats, int value) {
    return bfloats ? BFloat16.of(value).bits() : Half.of(value).bits();
  }

  private static int pairAt(boolean bfloats, int row, int column) {
    return bitsOf(bfloats, valueAt(0, row, column + 1)) << 16
        | (bitsOf(bfloats, valueAt(0, row, column)) & 0xFFFF);
  }

  /** Adds A × Bᵀ twice and A × B once, where A is the first box and B the second. */
  @CudaKernel(blockDim = 128, architecture = "sm_90a")
  static void otherForms(boolean bfloats, float[] out) {
    short[] boxes = Shared.dynamicShorts(2 * 4096);
    int t = threadIdx.x();
    for (int i = t; i < boxes.length; i += 128) {
      boxes[i ^ (i / 64 % 8 * 8)] = bitsOf(bfloats, valueAt(i / 4096, i / 64 % 64, i % 64));
    }
    TensorCopy.fence();
    syncThreads();
    int row = t / 32 * 16 + t % 32 / 4;
    float[] sums = new float[32];
    Wgmma.begin(sums);
    for (@Unroll int step = 0; step < 4; step++) {
      int k = 16 * step + t % 4 * 2;
      int top = pairAt(bfloats, row, k);
      int bottom = pairAt(bfloats, row + 8, k);
      int topRight = pairAt(bfloats, row, k + 8);
      int bottomRight = pairAt(bfloats, row + 8, k + 8);
      if (bfloats) {
        Mma.BFloatA a = new Mma.BFloatA(top, bottom, topRight, bottomRight);
        Wgmma.multiplyHeld(sums, a, boxes, 4096, step, false);
        Wgmma.multiplyHeld(sums, a, boxes, 4096, step, true);
        Wgmma.multiplyBFloatsTransposed(sums, boxes, 0, boxes, 4096, step);
      } else {
        Mma.HalfA a = new Mma.HalfA(top, bottom, topRight, bottomRight);
        Wgmma.multiplyHeld(sums, a, boxes, 4096, step, false);
        Wgmma.multiplyHeld(sums, a, boxes, 4096, step, true);
        Wgmma.multiplyHalvesTransposed(sums, boxes, 0, boxes, 4096, step);
      }
    }
    Wgmma.commit();
    Wgmma.await(sums, 0);
    for (@Unroll int i = 0; i < 32; i++) {
      out[(row + i % 4 / 2 * 8) * 64 + i / 4 * 8 + t % 4 * 2 + i % 2] = sums[i];
    }
  }

  @Test
  void aWarpGroupTakesAFromRegistersAndBTransposed() {
    assumeArchitecture(90, 90);
    float[] expected = new float[64 * 64];
    for (int i = 0; i < expected.length; i++) {
      for (int k = 0; k < 64; k++) {
        expected[i] += valueAt(0, i / 64, k) * (2 * valueAt(1, i % 64, k) + valueAt(1, k, i % 64));
      }
    }
    for (boolean bfloats : new boolean[] {false, true}) {
      float[] out = new float[expected.length];

      HopperTestLauncher.otherForms(config(1, 128, 16_384), bfloats, out);

      assertThat(out).containsExactly(expected);
    }
  }

  @Test
  void aLaneThatFaultsDoesNotHangItsWarpGroup() {
    assumeArchitecture(90, 90);

    assertFaults(
        () -> HopperTestLauncher.narrow(config(1, 128, 24_576), new float[64 * 128], 37), "quit");
  }

  @CudaKernel(blockDim = 32, architecture = "sm_80")
  static void misuse(short[] global, float[] floats, int how) {
    short[] shared = Shared.shorts(512);
    int t = threadIdx.x();
    switch (how) {
      case 0 -> AsyncCopy.start(shared, 8 * t + 1, global, 0);
      case 1 -> AsyncCopy.start(global, 8 * t, global, 0);
      case 2 -> floats[t] = Mma.load(global, 0).x();
      case 3 -> floats[t] = Mma.load(shared, t == 5 ? 512 : 0).x();
      case 4 -> floats[t] = Aligned.load(floats, 2).x();
      default -> {
        if (t > 0) {
          floats[t] =
              Mma.multiplyAdd(
                      new Mma.HalfA(t, t, t, t), new Mma.HalfB(t, t), new Mma.Sums(0, 0, 0, 0))
                  .topLeft();
        }
      }
    }
  }

  @ParameterizedTest
  @CsvSource({
    "0, at multiples of 16 bytes",
    "1, to a shared array",
    "2, a row of a shared array",
    "3, Index 512 out of bounds for length 512",
    "4, no multiple of the access",
    "5, All 32 lanes"
  })
  void misuseIsAFault(int how, String message) {
    assumeArchitecture(80, 999);

    assertFaults(
        () -> HopperTestLauncher.misuse(LaunchConfig.of(1, 32), new short[512], new float[32], how),
        message);
  }

  @CudaKernel(architecture = "sm_100")
  static void newer(@Index int i, int[] out) {
    out[i] = 1;
  }

  @Test
  void anOlderCardRefusesAKernelByName() {
    assumeTrue(device.isGpu() && device.properties().architecture() < 100, "needs an older GPU");

    assertThatExceptionOfType(UnsupportedOperationException.class)
        .isThrownBy(() -> HopperTestLauncher.newer(Range.of(1), new int[1]))
        .withMessageContaining("HopperTest.newer needs a GPU of sm_100 or later");
  }

  private static void assertFaults(Runnable launch, String message) {
    assertThatExceptionOfType(KernelFaultException.class)
        .isThrownBy(launch::run)
        .withMessageContaining(message);
  }
}
