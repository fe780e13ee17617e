package dev.cudakernel.suite;

import static dev.cudakernel.Gpu.blockDim;
import static dev.cudakernel.Gpu.blockIdx;
import static dev.cudakernel.Gpu.gridDim;
import static dev.cudakernel.Gpu.syncGrid;
import static dev.cudakernel.Gpu.syncThreadsAnd;
import static dev.cudakernel.Gpu.syncThreadsCount;
import static dev.cudakernel.Gpu.syncThreadsOr;
import static dev.cudakernel.Gpu.threadIdx;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cudakernel.CudaKernel;
import dev.cudakernel.runtime.Device;
import dev.cudakernel.runtime.KernelFaultException;
import dev.cudakernel.runtime.LaunchConfig;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class BarrierTest {
  private static final int THREADS = 64;

  @CudaKernel
  static void count(int living, int[] out) {
    int t = threadIdx.x();
    if (t >= living) {
      return;
    }
    out[t] =
        syncThreadsCount(t % 2 == 0)
            + (syncThreadsAnd(t < 70) ? 100 : 0)
            + (syncThreadsOr(t == 69) ? 1000 : 0);
  }

  /** Passes values round a ring. Threads outside it, whole blocks among them, return at once. */
  @CudaKernel(blockDim = THREADS)
  static void ring(int rounds, int faulty, int[] data) {
    int i = (gridDim.x() - blockIdx.x()) * blockDim.x() - 1 - threadIdx.x();
    if (i >= data.length) {
      return;
    }
    for (int round = 0; round < rounds; round++) {
      int next = data[i == faulty ? -1 : (i + THREADS + 1) % data.length];
      syncGrid();
      data[i] = next;
      syncGrid();
    }
  }

  @ParameterizedTest
  @CsvSource({"96,1048", "70,1135", "5,103"})
  void countingBarriersCountTheThreadsThatAreLeft(int living, int expected) {
    int[] out = new int[living];
    BarrierTestLauncher.count(LaunchConfig.of(1, 96), living, out);
    assertThat(out).containsOnly(expected);
  }

  private static int mostBlocks() {
    return new BarrierTestLauncher.RingFunction()
        .maxResidentBlocks(Device.getDefault(), THREADS, 0);
  }

  private static void assertRingTurns(int blocks, int length) {
    int[] data = Inputs.ascending(length);
    BarrierTestLauncher.ring(LaunchConfig.of(blocks, THREADS), 5, -1, data);
    assertThat(
            Arrays.mismatch(
                data,
                IntStream.range(0, length).map(i -> (i + 5 * (THREADS + 1)) % length).toArray()))
        .isEqualTo(-1);
  }

  @Test
  void theGridsBarrierHoldsEveryThreadThatHasNotReturned() {
    assertRingTurns(mostBlocks(), mostBlocks() * THREADS);
    assertRingTurns(6, 3 * THREADS + 10);
    assertRingTurns(1, 5);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, THREADS})
  void aFaultDoesNotHangTheGridOrSpoilItsBarrier(int faulty) {
    assertThatThrownBy(
            () ->
                BarrierTestLauncher.ring(
                    LaunchConfig.of(4, THREADS), 5, faulty, new int[THREADS + 1]))
        .isInstanceOf(KernelFaultException.class);
    assertRingTurns(4, 200);
  }

  @Test
  void aGridThatCannotRunAtOnceIsRefused() {
    assertThatThrownBy(
            () ->
                BarrierTestLauncher.ring(
                    LaunchConfig.of(mostBlocks() + 1, THREADS), 1, -1, new int[1]))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContainingAll("limit is " + mostBlocks(), "maxResidentBlocks");
  }
}
