package dev.cudakernel.suite;

import static dev.cudakernel.Gpu.blockIdx;
import static dev.cudakernel.Gpu.syncThreads;
import static dev.cudakernel.Gpu.threadIdx;
import static dev.cudakernel.suite.Faults.assertSameAsJava;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.cudakernel.Atomic;
import dev.cudakernel.CudaKernel;
import dev.cudakernel.Gpu;
import dev.cudakernel.Index;
import dev.cudakernel.Shared;
import dev.cudakernel.runtime.CudaStream;
import dev.cudakernel.runtime.Device;
import dev.cudakernel.runtime.DeviceSlice;
import dev.cudakernel.runtime.KernelFaultException;
import dev.cudakernel.runtime.LaunchConfig;
import dev.cudakernel.runtime.Range;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FaultTest {
  @CudaKernel
  static void store(@Index int i, int shift, int[] out) {
    out[i + shift] = 7;
  }

  @CudaKernel
  static void viaHelpers(@Index int i, int first, int second, int[] data) {
    data[0] = divide(data, 1, first);
    data[1] = divide(data, second, 1);
  }

  private static int divide(int[] data, int index, int divisor) {
    int value = read(data, index);
    return value / divisor;
  }

  private static int read(int[] data, int index) {
    return data[index];
  }

  @CudaKernel
  static void twoFaults(@Index int i, int kind, int zero, int[] data) {
    switch (kind) {
      case 0 -> data[9] = 1 / zero;
      case 1 -> data[9] += 1 / zero;
      case 2 -> data[0] = Math.floorMod(5, zero);
      case 3 -> Atomic.add(data, -1, 1);
      case 4 -> throw new IllegalStateException("bad " + kind + " of {2} at " + (zero - 1L));
      case 5 -> throw new Custom();
      default -> {
        assert zero > 0 : "zero is " + zero;
      }
    }
  }

  static final class Custom extends RuntimeException {
    private static final long serialVersionUID = 1;

    Custom() {
      super("custom");
    }
  }

  @CudaKernel
  static void at(@Index int x, @Index int y, @Index int z, int[] data) {
    if (x == 40 && y == 2 && z == 69_000) {
      data[1] = 1;
    }
  }

  @CudaKernel(blockDim = 64)
  static void beforeBarrier(int[] data) {
    int[] tile = Shared.ints(64);
    int t = threadIdx.x();
    tile[t == 37 && blockIdx.x() == 2 ? 64 : t] = t;
    syncThreads();
    data[blockIdx.x() * 64 + t] = tile[63 - t];
  }

  @CudaKernel(blockDim = 64)
  static void waitForever(int[] flag, boolean inBarrier) {
    if (threadIdx.x() == 63) {
      flag[1] = 1;
      Atomic.add(flag, 0, 1);
    }
    while (Atomic.add(flag, 0, 0) == 0) {
      if (inBarrier) {
        syncThreads();
      }
    }
  }

  @Test
  void aWritePastTheEndNamesKernelIndexAndLine() {
    KernelFaultException fault =
        assertSameAsJava(
            () -> store(100, 0, new int[100]),
            () -> FaultTestLauncher.store(Range.of(101), 0, new int[100]));
    assertThat(fault.kernel()).isEqualTo("FaultTest.store");
    assertThat(fault).hasMessageContainingAll("FaultTest.store", "at index 100", "FaultTest.java:");
  }

  @Test
  void theNextLaunchWorks() {
    int[] out = new int[4];
    assertThatThrownBy(() -> FaultTestLauncher.store(Range.of(1 << 24), 4, out))
        .isInstanceOf(KernelFaultException.class);
    FaultTestLauncher.store(Range.of(3), 1, out);
    assertThat(out).containsExactly(0, 7, 7, 7);
  }

  @ParameterizedTest
  @ValueSource(ints = {-1, 4, Integer.MIN_VALUE, Integer.MAX_VALUE})
  void nothingIsWrittenOutsideAView(int index) {
    try (DeviceSlice<int[]> whole = Device.getDefault().allocate(int[].class, 12);
        CudaStream stream = Device.getDefault().createStream()) {
      FaultTestLauncher.store(Range.of(1).on(stream), index, whole.slice(4, 8));
      assertThatThrownBy(stream::synchronize)
          .hasRootCauseMessage("Index " + index + " out of bounds for length 4");
      assertThat(whole.slice(0, 4).toArray()).containsOnly(0);
      assertThat(whole.slice(8, 12).toArray()).containsOnly(0);
    }
  }

  @ParameterizedTest
  @CsvSource({"0,1", "1,2"})
  void theTraceRunsThroughEachHelper(int first, int second) {
    assertSameAsJava(
        () -> viaHelpers(0, first, second, new int[2]),
        () -> FaultTestLauncher.viaHelpers(Range.of(1), first, second, new int[2]));
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2, 3, 4, 5, 6})
  void theFaultIsTheOneThatJavaMeetsFirst(int kind) {
    assertSameAsJava(
        () -> twoFaults(0, kind, 0, new int[1]),
        () -> FaultTestLauncher.twoFaults(Range.of(1), kind, 0, new int[1]));
  }

  @Test
  void theIndexIsRightInARangeThatNeedsSeveralGrids() {
    assertThatThrownBy(() -> FaultTestLauncher.at(Range.of(64, 4, 70_000), new int[1]))
        .hasMessageContaining("at index (40, 2, 69000)");
  }

  @Test
  void aFaultedThreadDoesNotHoldUpABarrier() {
    assertThatThrownBy(() -> FaultTestLauncher.beforeBarrier(LaunchConfig.of(4, 64), new int[256]))
        .isInstanceOf(KernelFaultException.class)
        .hasMessageContaining("in thread (37, 0, 0) of block (2, 0, 0)")
        .hasRootCauseMessage("Index 64 out of bounds for length 64");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aLoopThatWaitsForAFaultedThreadEnds(boolean inBarrier) {
    assertThatThrownBy(
            () -> FaultTestLauncher.waitForever(LaunchConfig.of(1, 64), new int[1], inBarrier))
        .isInstanceOf(KernelFaultException.class);
  }

  /** The first thread polls until a thread of another warp posts, or faults. */
  @CudaKernel(blockDim = 64)
  static void poll(boolean inRing, int posted, int[] boxes, int[] found) {
    if (threadIdx.x() == 32) {
      Atomic.setRelease(boxes, posted, 1);
    } else if (threadIdx.x() == 0 && inRing) {
      for (int box = 0; box < 4; box = (box + 1) % 4) {
        if (Atomic.getAcquire(boxes, box) != 0) {
          found[0] = box;
          break;
        }
      }
    } else if (threadIdx.x() == 0) {
      for (long tries = 0; tries < Long.MAX_VALUE; tries++) {
        if (Atomic.getAcquire(boxes, 2) != 0) {
          found[0] = 2;
          return;
        }
      }
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aLoopThatPollsIsAWaitWhateverItsCounterDoes(boolean inRing) {
    int[] found = new int[1];
    FaultTestLauncher.poll(LaunchConfig.of(1, 64), inRing, 2, new int[4], found);
    assertThat(found).containsExactly(2);
    assertThatThrownBy(
            () -> FaultTestLauncher.poll(LaunchConfig.of(1, 64), inRing, 4, new int[4], found))
        .hasRootCauseMessage("Index 4 out of bounds for length 4");
  }

  @CudaKernel(blockDim = 64)
  static void awaitThroughFence(int divisor, int[] flag) {
    if (threadIdx.x() == 32) {
      flag[0] = 1 / divisor;
    } else if (threadIdx.x() == 0) {
      while (flag[0] == 0) {
        Gpu.threadFence();
      }
    }
  }

  @Test
  void aLoopThatWaitsThroughAFenceEnds() {
    assertThatThrownBy(
            () -> FaultTestLauncher.awaitThroughFence(LaunchConfig.of(1, 64), 0, new int[1]))
        .hasRootCauseInstanceOf(ArithmeticException.class);
  }

  @Test
  void plainArrayCallsOfDifferentThreadsShareNoFault() {
    List<CompletableFuture<Integer>> faults = new ArrayList<>();
    for (int shift : new int[] {0, 1, 0, 1}) {
      faults.add(
          CompletableFuture.supplyAsync(
              () -> countFaults(shift), task -> new Thread(task).start()));
    }
    assertThat(faults).extracting(CompletableFuture::join).containsExactly(0, 50, 0, 50);
  }

  private static int countFaults(int shift) {
    Runnable call = () -> FaultTestLauncher.store(Range.of(8), shift, new int[8]);
    return (int)
        IntStream.range(0, 50)
            .filter(i -> catchThrowableOfType(KernelFaultException.class, call::run) != null)
            .count();
  }
}
