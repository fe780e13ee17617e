package dev.cudakernel.suite;

import static dev.cudakernel.Gpu.threadIdx;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cudakernel.CudaKernel;
import dev.cudakernel.Shared;
import dev.cudakernel.Warp;
import dev.cudakernel.runtime.Dim3;
import dev.cudakernel.runtime.LaunchConfig;
import java.util.Arrays;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WarpTest {
  private static final int RESULTS = 12;

  @CudaKernel
  static void shuffles(int amount, int width, long[] out) {
    int t = threadIdx.x();
    int k = t * RESULTS;
    out[k++] = Warp.laneId();
    out[k++] = Warp.shuffle(t, amount);
    out[k++] = Warp.shuffleUp((long) t << 33, amount) >> 33;
    out[k++] = (long) Warp.shuffleDown((float) t, amount);
    out[k++] = (long) Warp.shuffleXor((double) t, amount);
    out[k++] = Warp.shuffle(Warp.ALL, t, amount, width);
    out[k++] = Warp.shuffleUp(Warp.ALL, t, amount, width);
    out[k++] = Warp.shuffleDown(Warp.ALL, t, amount, width);
    out[k] = Warp.shuffleXor(Warp.ALL, t, amount, width);
  }

  @CudaKernel
  static void votes(int living, long[] out) {
    int t = threadIdx.x();
    if (t >= living) {
      return;
    }
    int k = t * RESULTS;
    out[k++] = Warp.ballot(t % 3 == 0);
    out[k++] = (Warp.any(t == 5) ? 1 : 0) + (Warp.all(t < 20) ? 2 : 0);
    out[k++] = Warp.ballot(t % 2 == 0 ? 0x55555555 : 0xAAAAAAAA, t < 8);
    out[k++] = Warp.reduceAdd(Integer.MAX_VALUE - t);
    out[k++] = Warp.reduceMin((long) t - 3 << 40);
    out[k++] = Warp.reduceMax(-t);
    out[k++] = Warp.reduceXor(t * t) + Warp.reduceOr(t) + Warp.reduceAnd(t | 64);
    out[k++] = Float.floatToIntBits(Warp.reduceAdd(1f / (t + 1)));
    out[k] = (long) Warp.reduceMax(t * 2.0);
  }

  @CudaKernel
  static void matches(int[] values, int[] out) {
    int t = threadIdx.x();
    if (t < values.length) {
      out[t] = Warp.matchByte(values[t]);
    }
  }

  @Test
  void lanesMatchByTheirLowestByte() {
    int[] values =
        IntStream.range(0, 32).map(t -> t % 9 == 8 ? 0 : (1 << t % 9) + 256 * t).toArray();
    int[] out = new int[32];

    WarpTestLauncher.matches(LaunchConfig.of(1, 32), values, out);

    for (int t = 0; t < 32; t++) {
      assertThat(out[t]).isEqualTo((int) (0x8040201L << t % 9));
    }
  }

  @CudaKernel(blockDim = {8, 4})
  static void rotate(int[] out) {
    int[] ring = Shared.ints(Warp.SIZE);
    int lane = Warp.laneId();
    ring[lane] = threadIdx.y() * 8 + threadIdx.x();
    Warp.sync();
    out[lane] = ring[(lane + 1) % Warp.SIZE];
  }

  @ParameterizedTest
  @CsvSource({"0,32", "1,8", "5,4", "16,16", "31,2"})
  void shufflesReadTheLanesThatCudaDefines(int amount, int width) {
    long[] out = new long[64 * RESULTS];
    WarpTestLauncher.shuffles(LaunchConfig.of(1, 64), amount, width, out);
    for (int t = 0; t < 64; t++) {
      int lane = t % 32;
      int inGroup = t % width;
      int flipped = t ^ amount;
      assertThat(Arrays.copyOfRange(out, t * RESULTS, t * RESULTS + 9))
          .as("thread %d", t)
          .containsExactly(
              lane,
              t - lane + amount,
              lane >= amount ? t - amount : t,
              lane + amount < 32 ? t + amount : t,
              flipped,
              t - inGroup + amount % width,
              inGroup >= amount ? t - amount : t,
              inGroup + amount < width ? t + amount : t,
              flipped / width > t / width ? t : flipped);
    }
  }

  @ParameterizedTest
  @CsvSource({"32,32", "32,19", "7,7"})
  void votesAndReductionsCountTheLanesThatAreLeft(int threads, int living) {
    long[] out = new long[32 * RESULTS];
    WarpTestLauncher.votes(LaunchConfig.of(1, threads), living, out);
    Supplier<IntStream> lanes = () -> IntStream.range(0, living);
    for (int t = 0; t < living; t++) {
      int parity = t % 2;
      assertThat(Arrays.copyOfRange(out, t * RESULTS, t * RESULTS + 9))
          .containsExactly(
              lanes.get().filter(l -> l % 3 == 0).map(l -> 1 << l).sum(),
              living <= 20 ? 3 : 1,
              lanes.get().filter(l -> l < 8 && l % 2 == parity).map(l -> 1 << l).sum(),
              lanes.get().map(l -> Integer.MAX_VALUE - l).sum(),
              -3L << 40,
              0,
              lanes.get().map(l -> l * l).reduce(0, (a, b) -> a ^ b)
                  + lanes.get().reduce(0, (a, b) -> a | b)
                  + 64,
              Float.floatToIntBits(harmonic(living)),
              2L * (living - 1));
    }
  }

  /** A whole warp adds by halves, and any other from left to right. */
  private static float harmonic(int lanes) {
    float[] terms = new float[lanes];
    float inOrder = 0;
    for (int i = 0; i < lanes; i++) {
      terms[i] = 1f / (i + 1);
      inOrder += terms[i];
    }
    for (int half = 16; half > 0 && lanes == 32; half /= 2) {
      for (int i = 0; i < half; i++) {
        terms[i] += terms[i + half];
      }
    }
    return lanes == 32 ? terms[0] : inOrder;
  }

  @Test
  void aWarpSpansTheRowsOfItsBlock() {
    int[] out = new int[32];
    WarpTestLauncher.rotate(LaunchConfig.of(Dim3.of(1), Dim3.of(8, 4)), out);
    assertThat(out).isEqualTo(IntStream.range(1, 33).map(i -> i % 32).toArray());
  }

  record Tagged(double value, byte tag) {}

  @CudaKernel(blockDim = Warp.SIZE)
  static void swapRecords(Tagged[] values) {
    values[Warp.laneId()] = Warp.shuffleXor(values[Warp.laneId()], 5);
  }

  @Test
  void recordsAreShuffledByXor() {
    Tagged[] values = new Tagged[Warp.SIZE];
    Arrays.setAll(values, i -> new Tagged(i / 3.0, (byte) -i));
    Tagged[] expected = new Tagged[Warp.SIZE];
    Arrays.setAll(expected, i -> values[i ^ 5]);
    WarpTestLauncher.swapRecords(LaunchConfig.of(1, Warp.SIZE), values);

    assertThat(values).isEqualTo(expected);
  }
}
