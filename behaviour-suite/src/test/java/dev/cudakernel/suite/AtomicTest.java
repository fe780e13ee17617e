package dev.cudakernel.suite;

import static dev.cudakernel.Gpu.blockIdx;
import static dev.cudakernel.Gpu.syncThreads;
import static dev.cudakernel.Gpu.threadFence;
import static dev.cudakernel.Gpu.threadIdx;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cudakernel.Atomic;
import dev.cudakernel.CudaKernel;
import dev.cudakernel.Gpu;
import dev.cudakernel.Index;
import dev.cudakernel.Shared;
import dev.cudakernel.runtime.LaunchConfig;
import dev.cudakernel.runtime.Range;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AtomicTest {
  private static final int THREADS = 500;

  private static void update(int i, int[] ints, long[] longs) {
    Atomic.min(ints, 0, 7 - i);
    Atomic.max(ints, 1, i - 7);
    Atomic.and(ints, 2, ~(1 << i % 8));
    Atomic.or(ints, 3, 1 << i % 20);
    Atomic.xor(ints, 4, i * i);
    Atomic.min(longs, 0, -((long) i << 33));
    Atomic.max(longs, 1, (long) i - 3 << 33);
    Atomic.and(longs, 2, ~(1L << 40 + i % 8));
    Atomic.or(longs, 3, 1L << i % 64);
    Atomic.xor(longs, 4, (long) i * i << 30);
    int seen = 0;
    for (int old = -1; old != seen; ) {
      old = seen;
      seen = Atomic.compareAndExchange(ints, 5, old, old + 3);
    }
    long last;
    do {
      last = Atomic.getAcquire(longs, 5);
    } while (!Atomic.compareAndSet(longs, 5, last, last - (1L << 32)));
  }

  @CudaKernel
  static void inGlobal(@Index int i, int[] ints, long[] longs) {
    update(i, ints, longs);
  }

  @CudaKernel(blockDim = THREADS)
  static void inShared(int[] ints, long[] longs) {
    int[] sharedInts = Shared.ints(6);
    long[] sharedLongs = Shared.longs(6);
    int t = threadIdx.x();
    if (t < 6) {
      sharedInts[t] = ints[t];
      sharedLongs[t] = longs[t];
    }
    syncThreads();
    update(t, sharedInts, sharedLongs);
    syncThreads();
    if (t < 6) {
      ints[t] = sharedInts[t];
      longs[t] = sharedLongs[t];
    }
  }

  @CudaKernel
  static void exchange(
      @Index int i, int[] ints, long[] longs, float[] floats, double[] doubles, short[] shorts) {
    ints[i + 1] = Atomic.exchange(ints, 0, i + 1);
    longs[i + 1] = Atomic.exchange(longs, 0, i + 1L);
    floats[i + 1] = Atomic.exchange(floats, 0, i + 1f);
    doubles[i + 1] = Atomic.exchange(doubles, 0, i + 1.0);
    if (Atomic.compareAndSet(shorts, 1, (short) -1, (short) 5)) {
      shorts[0]++;
    }
  }

  /** Each block waits for the one before it, as a single-pass scan does. */
  @CudaKernel(blockDim = 1)
  static void relay(int[] ready, double[] totals) {
    int block = blockIdx.x();
    while (block > 0 && Atomic.getAcquire(ready, block - 1) == 0) {
      threadFence();
    }
    totals[block] += block == 0 ? 0 : totals[block - 1];
    Gpu.threadFenceBlock();
    Gpu.threadFenceSystem();
    Atomic.setRelease(ready, block, 1);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void noUpdateIsLost(boolean shared) {
    int[] ints = {0, 0, -1, 0, 0, 0};
    long[] longs = {0, Long.MIN_VALUE, -1, 0, 0, 0};
    if (shared) {
      AtomicTestLauncher.inShared(LaunchConfig.of(1, THREADS), ints, longs);
    } else {
      AtomicTestLauncher.inGlobal(Range.of(THREADS), ints, longs);
    }
    int squares = IntStream.range(0, THREADS).map(i -> i * i).reduce(0, (a, b) -> a ^ b);
    assertThat(ints)
        .containsExactly(8 - THREADS, THREADS - 8, ~255, (1 << 20) - 1, squares, 3 * THREADS);
    assertThat(longs)
        .containsExactly(
            -(THREADS - 1L << 33),
            THREADS - 4L << 33,
            ~(255L << 40),
            -1,
            (long) squares << 30,
            -((long) THREADS << 32));
  }

  @Test
  void exchangesHandEveryValueOn() {
    int[] ints = new int[THREADS + 1];
    long[] longs = new long[THREADS + 1];
    float[] floats = new float[THREADS + 1];
    double[] doubles = new double[THREADS + 1];
    short[] shorts = {0, -1};
    AtomicTestLauncher.exchange(Range.of(THREADS), ints, longs, floats, doubles, shorts);
    Arrays.sort(ints);
    Arrays.sort(longs);
    Arrays.sort(floats);
    Arrays.sort(doubles);
    for (int i = 0; i <= THREADS; i++) {
      assertThat(new double[] {ints[i], longs[i], floats[i], doubles[i]}).containsOnly(i);
    }
    assertThat(shorts).containsExactly(1, 5);
  }

  @Test
  void anAcquireSeesWhatCameBeforeTheRelease() {
    double[] totals = new double[200];
    Arrays.fill(totals, 1);
    AtomicTestLauncher.relay(LaunchConfig.of(200, 1), new int[200], totals);
    assertThat(totals).isEqualTo(IntStream.rangeClosed(1, 200).asDoubleStream().toArray());
  }

  @CudaKernel
  static void onReals(@Index int i, float[] floats, double[] doubles) {
    Atomic.min(floats, 0, 7.5f - i);
    Atomic.max(floats, 1, i % 2 == 0 ? -0f : -i);
    Atomic.min(floats, 2, i == 3 ? -0f : 0f);
    Atomic.max(floats, 3, i == 9 ? Float.NaN : i);
    Atomic.min(doubles, 0, i == 9 ? Double.NaN : -i);
    Atomic.max(doubles, 1, i - 1e10);
    float seen = 0;
    for (float old = -1; old != seen; ) {
      old = seen;
      seen = Atomic.compareAndExchange(floats, 4, old, old + 2);
    }
    double last;
    do {
      last = Atomic.getAcquire(doubles, 2);
    } while (!Atomic.compareAndSet(doubles, 2, last, last - 0.5));
    Atomic.compareAndSet(floats, 5, -0f, 1);
    Atomic.compareAndExchange(doubles, 3, Double.NaN, 1);
  }

  @Test
  void floatsHaveTheOrderOfMathAndAreComparedByTheirBits() {
    float[] floats = {0, Float.NEGATIVE_INFINITY, 0, 0, 0, 0};
    double[] doubles = {0, Double.NEGATIVE_INFINITY, 0, Double.NaN};
    AtomicTestLauncher.onReals(Range.of(THREADS), floats, doubles);

    assertThat(floats).isEqualTo(new float[] {8.5f - THREADS, -0f, -0f, Float.NaN, 2 * THREADS, 0});
    assertThat(doubles).isEqualTo(new double[] {Double.NaN, THREADS - 1 - 1e10, -0.5 * THREADS, 1});
  }
}
