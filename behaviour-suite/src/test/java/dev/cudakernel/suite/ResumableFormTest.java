package dev.cudakernel.suite;

import static dev.cudakernel.Gpu.blockIdx;
import static dev.cudakernel.Gpu.gridDim;
import static dev.cudakernel.Gpu.syncThreads;
import static dev.cudakernel.Gpu.threadIdx;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cudakernel.Atomic;
import dev.cudakernel.CudaKernel;
import dev.cudakernel.Intrinsic;
import dev.cudakernel.Warp;
import dev.cudakernel.runtime.Device;
import dev.cudakernel.runtime.KernelFaultException;
import dev.cudakernel.runtime.LaunchConfig;
import dev.cudakernel.suite.elsewhere.Stepper;
import java.util.function.BiConsumer;
import java.util.function.IntSupplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What is particular to the way in which the CPU device runs a block on one JVM thread. */
class ResumableFormTest {
  @Intrinsic(value = "0", effect = Intrinsic.Effect.NONE)
  static int jvmThread() {
    return System.identityHashCode(Thread.currentThread());
  }

  static int repeat(int times, IntSupplier step) {
    return times == 1 ? step.getAsInt() : step.getAsInt() & repeat(times - 1, step);
  }

  @CudaKernel
  static void identify(int[] out) {
    out[threadIdx.x()] =
        repeat(
            3,
            () -> {
              syncThreads();
              return jvmThread();
            });
  }

  /** Its body has what the language of kernels lacks. */
  @Intrinsic(value = "__shfl_xor_sync(~0u, $0, 1)", effect = Intrinsic.Effect.COLLECTIVE)
  static int neighbour(int value) {
    String text = String.valueOf(Warp.shuffleXor(value, 1));
    try {
      return Warp.shuffleXor(Warp.shuffleXor(Integer.parseInt(text), 2), 2);
    } catch (NumberFormatException e) {
      return -1;
    }
  }

  @CudaKernel
  static void swap(int[] out) {
    out[blockIdx.x() * 64 + threadIdx.x()] = neighbour(threadIdx.x());
  }

  /** A constructor has no resumable form. */
  static final class Spinner {
    final int result;

    Spinner(int[] flags) {
      while (Atomic.getAcquire(flags, 0) == 0) {
        // The last thread sets it.
      }
      result = 2;
    }
  }

  static final class Meeting {
    Meeting() {
      syncThreads();
    }
  }

  @CudaKernel
  static void spinInConstructor(int[] flags) {
    syncThreads();
    if (threadIdx.x() == 63) {
      Atomic.setRelease(flags, 0, 1);
    } else if (threadIdx.x() < 3) {
      flags[1 + threadIdx.x()] = new Spinner(flags).result;
    }
  }

  @CudaKernel
  static void awaitLaterBlock(int[] flags) {
    int block = blockIdx.x();
    while (threadIdx.x() == 0
        && block + 1 < gridDim.x()
        && Atomic.getAcquire(flags, block + 1) == 0) {
      // That block sets it.
    }
    syncThreads();
    if (threadIdx.x() == 1) {
      Atomic.setRelease(flags, block, 1);
    }
  }

  static int descend(int depth) {
    syncThreads();
    return depth < 0 ? 0 : 1 + descend(depth + 1);
  }

  @CudaKernel
  static void overflow(int[] out) {
    out[0] = descend(out[0]);
  }

  @CudaKernel
  static void deadlock(int[] out) {
    if (threadIdx.x() == 0) {
      Warp.sync();
    }
    syncThreads();
    out[0] = 1;
  }

  @CudaKernel
  static void faultWhileBlocked(int[] out) {
    syncThreads();
    out[threadIdx.x()] = 1;
    var unused = new Meeting();
  }

  static final class Lookalike extends Stepper {
    int step(int value) {
      syncThreads();
      return -value;
    }
  }

  @CudaKernel
  static void step(int[] out) {
    out[threadIdx.x()] = new Lookalike().go(4) + new Lookalike().step(1);
  }

  @CudaKernel
  static void stepOnNull(int[] out) {
    Stepper stepper = out.length > 0 ? null : new Stepper();
    out[0] = stepper.go(1);
  }

  private static int[] launch(
      boolean jvmThreads, int blocks, int length, BiConsumer<LaunchConfig, int[]> kernel) {
    return CpuThreads.with(
        jvmThreads,
        () -> {
          int[] out = new int[length];
          kernel.accept(LaunchConfig.of(blocks, 64).on(Device.cpu().defaultStream()), out);
          return out;
        });
  }

  @Test
  void oneJvmThreadRunsABlockUnlessTheSettingAsksForMore() {
    assertThat(IntStream.of(launch(false, 1, 64, ResumableFormTestLauncher::identify)).distinct())
        .hasSize(1);
    assertThat(IntStream.of(launch(true, 1, 64, ResumableFormTestLauncher::identify)).distinct())
        .hasSizeGreaterThan(60);
  }

  @Test
  void anIntrinsicsBodyMayWaitInAnyJava() {
    assertThat(launch(false, 5, 320, ResumableFormTestLauncher::swap))
        .containsExactly(IntStream.range(0, 320).map(i -> (i % 64) ^ 1).toArray());
  }

  @Test
  void aSpinLoopWithoutAFormLetsOthersRun() {
    assertThat(launch(false, 1, 4, ResumableFormTestLauncher::spinInConstructor))
        .containsExactly(1, 2, 2, 2);
  }

  @Test
  void aBlockMayWaitForALaterOneThatCanBeResident() {
    assertThat(launch(false, 12, 12, ResumableFormTestLauncher::awaitLaterBlock)).containsOnly(1);
  }

  @Test
  void aRecursionWithoutEndOverflowsTheStack() {
    assertThatThrownBy(() -> launch(false, 1, 1, ResumableFormTestLauncher::overflow))
        .hasCauseInstanceOf(StackOverflowError.class);
  }

  @Test
  void aMethodWithTheSameSignatureNeedNotOverride() {
    assertThat(launch(false, 1, 64, ResumableFormTestLauncher::step)).containsOnly(4);
  }

  @Test
  void aNullReceiverIsNamedAsTheJvmNamesIt() {
    assertThatThrownBy(() -> launch(false, 1, 1, ResumableFormTestLauncher::stepOnNull))
        .hasMessageContaining("Stepper.go(int)\" because \"stepper\" is null");
  }

  @Test
  void aDeadlockIsAFault() {
    assertThatThrownBy(() -> launch(false, 1, 1, ResumableFormTestLauncher::deadlock))
        .isInstanceOf(KernelFaultException.class)
        .hasMessageContaining("block (0, 0, 0) wait for each other");
  }

  @Test
  void aFaultEndsTheThreadsThatAreBlocked() {
    assertThatThrownBy(() -> launch(false, 1, 63, ResumableFormTestLauncher::faultWhileBlocked))
        .hasMessageContaining("thread (63, 0, 0)")
        .hasCauseInstanceOf(ArrayIndexOutOfBoundsException.class);
  }
}
