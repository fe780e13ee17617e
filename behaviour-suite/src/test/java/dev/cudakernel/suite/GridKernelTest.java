package dev.cudakernel.suite;

import static dev.cudakernel.Gpu.blockDim;
import static dev.cudakernel.Gpu.blockIdx;
import static dev.cudakernel.Gpu.gridDim;
import static dev.cudakernel.Gpu.syncThreads;
import static dev.cudakernel.Gpu.threadIdx;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cudakernel.Atomic;
import dev.cudakernel.CudaKernel;
import dev.cudakernel.Shared;
import dev.cudakernel.runtime.Dim3;
import dev.cudakernel.runtime.LaunchConfig;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GridKernelTest {
  @CudaKernel
  static void place(int[] out) {
    int block = (blockIdx.z() * gridDim.y() + blockIdx.y()) * gridDim.x() + blockIdx.x();
    int thread = (threadIdx.z() * blockDim.y() + threadIdx.y()) * blockDim.x() + threadIdx.x();
    int rank = block * blockDim.x() * blockDim.y() * blockDim.z() + thread;
    out[rank] += rank + gridDim.z();
  }

  @CudaKernel(blockDim = 128)
  static void sum(long[] in, long[] total) {
    long[] partial = Shared.longs(128);
    int t = threadIdx.x();
    int i = blockIdx.x() * blockDim.x() + t;
    partial[t] = i < in.length ? in[i] : 0;
    reduce(partial, t);
    if (t == 0) {
      Atomic.add(total, 0, partial[0]);
    }
  }

  private static void reduce(long[] partial, int t) {
    for (int step = partial.length / 2; step > 0; step /= 2) {
      syncThreads();
      if (t < step) {
        partial[t] += partial[t + step];
      }
    }
  }

  @CudaKernel(blockDim = 64)
  static void reverseSome(int[] data) {
    byte[] padding = Shared.bytes(3);
    int[] copy = Shared.ints(64);
    int t = threadIdx.x();
    if (t >= data.length) {
      return;
    }
    copy[t] = data[t];
    syncThreads();
    data[t] = copy[data.length - 1 - t] + padding.length;
  }

  @CudaKernel(blockDim = 64)
  static void passAlong(int[] ring, int rounds) {
    int t = threadIdx.x();
    for (int round = 0; round < rounds; round++) {
      int next = ring[(t + 1) % 64];
      syncThreads();
      ring[t] = next;
      syncThreads();
    }
  }

  @CudaKernel
  static void tally(int[] tickets, int[] ints, long[] longs, float[] floats, double[] doubles) {
    int[] inBlock = Shared.ints(1);
    if (threadIdx.x() == 0) {
      inBlock[0] = 0;
    }
    syncThreads();
    Atomic.add(inBlock, 0, 1);
    tickets[Atomic.add(ints, 0, 1)]++;
    Atomic.add(longs, 0, -(1L << 33));
    Atomic.add(floats, 0, 0.5f);
    Atomic.add(doubles, 0, 0.25);
    syncThreads();
    if (threadIdx.x() == 0) {
      Atomic.add(ints, 1, inBlock[0]);
    }
  }

  @Test
  void everyThreadKnowsItsPlace() {
    int[] out = new int[2 * 3 * 4 * 5 * 3 * 2];
    GridKernelTestLauncher.place(LaunchConfig.of(Dim3.of(2, 3, 4), Dim3.of(5, 3, 2)), out);
    assertThat(out).isEqualTo(IntStream.range(4, out.length + 4).toArray());
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 128, 129, 5000})
  void aReductionThroughSharedMemoryAddsUp(int length) {
    long[] in = new SplittableRandom(length).longs(length).toArray();
    long[] total = {5};
    GridKernelTestLauncher.sum(LaunchConfig.covering(length, 128), in, total);
    assertThat(total[0]).isEqualTo(5 + Arrays.stream(in).sum());
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 20, 32, 41, 64})
  void aThreadThatHasReturnedTakesNoPartInBarriers(int length) {
    int[] data = Inputs.ascending(length);
    GridKernelTestLauncher.reverseSome(LaunchConfig.of(1, 64), data);
    assertThat(data).isEqualTo(IntStream.range(0, length).map(i -> length + 2 - i).toArray());
  }

  @Test
  void aBarrierMakesGlobalWritesVisible() {
    int[] ring = Inputs.ascending(64);
    GridKernelTestLauncher.passAlong(LaunchConfig.of(1, 64), ring, 5);
    assertThat(ring).isEqualTo(IntStream.range(5, 69).map(i -> i % 64).toArray());
  }

  @Test
  void atomicAddsLoseNothingAndReturnTheOldValue() {
    int[] tickets = new int[1000];
    int[] ints = new int[2];
    long[] longs = new long[1];
    float[] floats = new float[1];
    double[] doubles = new double[1];
    GridKernelTestLauncher.tally(LaunchConfig.of(20, 50), tickets, ints, longs, floats, doubles);

    assertThat(tickets).containsOnly(1);
    assertThat(ints).containsExactly(1000, 1000);
    assertThat(longs).containsExactly(-1000 * (1L << 33));
    assertThat(floats).containsExactly(500);
    assertThat(doubles).containsExactly(250);
  }

  @Test
  void callingAGridKernelDirectlySaysHowToLaunchIt() {
    assertThatThrownBy(() -> place(new int[1]))
        .isInstanceOf(IllegalStateException.class)
        .hasMessageContaining("launcher");
  }
}
