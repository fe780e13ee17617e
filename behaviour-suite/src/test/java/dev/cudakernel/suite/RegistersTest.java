package dev.cudakernel.suite;

import static dev.cudakernel.Gpu.blockIdx;
import static dev.cudakernel.Gpu.syncThreads;
import static dev.cudakernel.Gpu.threadIdx;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cudakernel.CudaKernel;
import dev.cudakernel.Half;
import dev.cudakernel.MBarrier;
import dev.cudakernel.NamedBarrier;
import dev.cudakernel.Registers;
import dev.cudakernel.Shared;
import dev.cudakernel.TensorCopy;
import dev.cudakernel.TensorMap;
import dev.cudakernel.Unroll;
import dev.cudakernel.Wgmma;
import dev.cudakernel.runtime.LaunchConfig;
import dev.cudakernel.runtime.ShapedTensorSlice;
import dev.cudakernel.runtime.Slice;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A kernel whose warp groups have roles, and share the registers to suit them. */
class RegistersTest extends OnAlgorithms {
  private static final int BOX = Wgmma.BOX * Wgmma.BOX;

  /** One group loads three boxes. Each of two others multiplies one of them by the third. */
  @CudaKernel(blockDim = 384, minBlocks = 1, architecture = "sm_90a")
  static void roles(TensorMap<short[][][]> boxes, float[] out, int blocks) {
    short[] tiles = Shared.dynamicShorts(3 * BOX);
    long[] full = Shared.dynamicLongs(1);
    if (blockIdx.x() >= blocks) {
      return;
    }
    int t = threadIdx.x();
    if (t == 0) {
      MBarrier.init(full, 0, 1);
    }
    syncThreads();
    int group = t / 128;
    if (group == 0) {
      Registers.decreaseTo(24);
      if (t == 0) {
        MBarrier.arriveExpecting(full, 0, Short.BYTES * tiles.length);
        TensorCopy.load(tiles, 0, boxes, 0, 0, 0, full, 0);
      }
      return;
    }
    Registers.increaseTo(240);
    while (!MBarrier.hasEnded(full, 0, 0)) {
      // The copy ends the phase.
    }
    float[] sums = new float[32];
    Wgmma.begin(sums);
    Wgmma.multiplyHalves(sums, tiles, group * BOX, tiles, 0, 0);
    Wgmma.commit();
    Wgmma.await(sums, 0);
    NamedBarrier.sync(group, 128);
    for (@Unroll int i = 0; i < sums.length; i++) {
      out[(t - 128) * 32 + i] = sums[i];
    }
  }

  @Test
  void aProducerGivesItsRegistersToTwoConsumers() {
    assumeArchitecture(90, 90);
    short[] boxes = new short[3 * BOX];
    IntStream.range(0, boxes.length).forEach(i -> boxes[i] = Half.of(i / BOX + 1).bits());
    float[] out = new float[2 * BOX];

    RegistersTestLauncher.roles(
        LaunchConfig.builder().gridDim(2).blockDim(384).dynamicSharedBytes(6 * BOX + 8).build(),
        new ShapedTensorSlice<>(
            Slice.onHost(boxes).reshape(short[][][].class, 3, 64, 64), List.of(3, 64, 64), true),
        out,
        1);

    assertThat(IntStream.range(0, out.length).filter(i -> out[i] != 16 * (i / BOX + 2))).isEmpty();
  }
}
