package dev.cudakernel.suite;

import static dev.cudakernel.Gpu.blockIdx;
import static dev.cudakernel.Gpu.syncThreads;
import static dev.cudakernel.Gpu.threadIdx;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.cudakernel.CudaKernel;
import dev.cudakernel.NamedBarrier;
import dev.cudakernel.Shared;
import dev.cudakernel.runtime.CudaStream;
import dev.cudakernel.runtime.Device;
import dev.cudakernel.runtime.KernelFaultException;
import dev.cudakernel.runtime.LaunchConfig;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.assertj.core.api.AbstractThrowableAssert;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Barriers for some of a block's warps. */
class NamedBarrierTest extends OnDevice {
  private static final int FULL = 1;
  private static final int EMPTY = 2;
  private static final int ROUNDS = 3;

  private final CudaStream checking = own(Device.checkingCpu().createStream());

  /**
   * One warp fills a buffer again and again, and two others add it up. The fourth takes no part,
   * and waits for them at the block's barrier.
   *
   * @param flaw 1 or 2 to put an access on the wrong side of an arrival, or else 0
   */
  @CudaKernel(blockDim = 128)
  static void pipeline(int[] out, int flaw) {
    int[] buffer = Shared.ints(32);
    int t = threadIdx.x();
    int sum = 0;
    for (int round = 1; round <= ROUNDS; round++) {
      if (t < 32) {
        buffer[t] = round * t;
        NamedBarrier.arrive(FULL, 96);
        if (flaw == 1) {
          buffer[t] = 0;
        }
        NamedBarrier.sync(EMPTY, 96);
      } else if (t < 96) {
        NamedBarrier.sync(FULL, 96);
        sum += buffer[31 - t % 32];
        NamedBarrier.arrive(EMPTY, 96);
        if (flaw == 2) {
          sum += buffer[0];
        }
      }
    }
    syncThreads();
    out[blockIdx.x() * 128 + t] = sum;
  }

  /** The two halves of the block meet apart, at barriers whose numbers are computed. */
  @CudaKernel(blockDim = 128)
  static void halves(int[] out, int firstId, int threads, int quitters, int reach) {
    int[] tile = Shared.ints(128);
    int t = threadIdx.x();
    tile[t] = t;
    if (t < quitters) {
      return;
    }
    NamedBarrier.sync(firstId + t / 64, threads);
    out[t] = t % 64 < 32 ? tile[t ^ reach] : -1;
  }

  private static void launch(
      boolean jvmThreads, CudaStream stream, int blocks, Consumer<LaunchConfig> kernel) {
    CpuThreads.with(
        jvmThreads,
        () -> {
          kernel.accept(LaunchConfig.of(blocks, 128).on(stream));
          stream.synchronize();
          return null;
        });
  }

  private static AbstractThrowableAssert<?, ?> assertFaults(
      boolean jvmThreads, CudaStream stream, Consumer<LaunchConfig> kernel) {
    return assertThatThrownBy(() -> launch(jvmThreads, stream, 1, kernel))
        .isInstanceOf(KernelFaultException.class);
  }

  @ParameterizedTest
  @CsvSource({"false, false", "true, false", "false, true", "true, true"})
  void aProducerAndItsConsumersTakeTurns(boolean jvmThreads, boolean checked) {
    int[] out = new int[256];

    launch(
        jvmThreads,
        checked ? checking : first,
        2,
        config -> NamedBarrierTestLauncher.pipeline(config, out, 0));

    assertThat(out)
        .isEqualTo(
            IntStream.range(0, 256)
                .map(i -> i % 128 >= 32 && i % 128 < 96 ? 6 * (31 - i % 32) : 0)
                .toArray());
  }

  @ParameterizedTest
  @CsvSource({"false, false", "true, false", "false, true"})
  void aWarpCountsInFullThoughSomeOfItsLanesHaveReturned(boolean jvmThreads, boolean checked) {
    int[] out = new int[128];

    launch(
        jvmThreads,
        checked ? checking : first,
        1,
        config -> NamedBarrierTestLauncher.halves(config, out, 14, 64, 5, 32));

    assertThat(out)
        .isEqualTo(
            IntStream.range(0, 128).map(t -> t < 5 ? 0 : t % 64 < 32 ? t ^ 32 : -1).toArray());
  }

  @ParameterizedTest
  @CsvSource({
    "false, 0, 64",
    "false, 15, 64",
    "true, 15, 64",
    "false, 1, 0",
    "false, 1, 48",
    "false, 1, 160"
  })
  void aWrongNumberOrCountIsAFault(boolean jvmThreads, int firstId, int threads) {
    assertFaults(
            jvmThreads,
            first,
            config -> NamedBarrierTestLauncher.halves(config, new int[128], firstId, threads, 0, 0))
        .hasMessageContaining("A named barrier has a number from 1 to 15");
  }

  /** The second warp comes to barrier 1 for 64 threads, unless it is told otherwise. */
  @CudaKernel(blockDim = 128)
  static void pair(int oddLanesId, int threads, boolean fails) {
    int t = threadIdx.x();
    if (t < 32) {
      NamedBarrier.sync(1, 64);
    } else if (t < 64) {
      if (fails) {
        throw new IllegalStateException("absent");
      }
      NamedBarrier.sync(t % 2 == 0 ? 1 : oddLanesId, threads);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aFaultEndsTheWaitForItsWarp(boolean jvmThreads) {
    assertFaults(jvmThreads, first, config -> NamedBarrierTestLauncher.pair(config, 1, 64, true))
        .hasMessageContaining("absent");
  }

  @ParameterizedTest
  @CsvSource({"2, 64", "1, 96"})
  void theCpuDeviceRefusesThreadsThatDisagree(int oddLanesId, int threads) {
    assumeFalse(device.isGpu(), "a GPU may hang");

    assertFaults(
            false,
            first,
            config -> NamedBarrierTestLauncher.pair(config, oddLanesId, threads, false))
        .hasMessageContaining("must come to the same named barrier");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void anArrivalOrdersNothingThatFollowsIt(int flaw) {
    assertFaults(
            false,
            checking,
            config -> NamedBarrierTestLauncher.pipeline(config, new int[128], flaw))
        .hasMessageContaining("Data race on buffer[");
  }

  @Test
  void aBarrierOrdersOnlyTheWarpsThatMeetThere() {
    assertFaults(
            false,
            checking,
            config -> NamedBarrierTestLauncher.halves(config, new int[128], 1, 64, 0, 64))
        .hasMessageContaining("Data race on tile[");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theCheckingDeviceFindsAWaitForAWarpThatHasReturned(boolean jvmThreads) {
    assertFaults(
            jvmThreads,
            checking,
            config -> NamedBarrierTestLauncher.halves(config, new int[128], 1, 64, 32, 0))
        .hasMessageContainingAll(
            "Named barrier 1 never opens", "NamedBarrierTest.java", "32 more threads");
  }
}
