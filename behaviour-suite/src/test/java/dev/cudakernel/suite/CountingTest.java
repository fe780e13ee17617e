package dev.cudakernel.suite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.cudakernel.CudaKernel;
import dev.cudakernel.Float4;
import dev.cudakernel.Index;
import dev.cudakernel.Int4;
import dev.cudakernel.algorithms.Compaction;
import dev.cudakernel.algorithms.Histogram;
import dev.cudakernel.algorithms.Philox;
import dev.cudakernel.runtime.Range;
import dev.cudakernel.runtime.Slice;
import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Compaction, histograms and random numbers. */
class CountingTest extends OnAlgorithms {
  @ParameterizedTest
  @ValueSource(doubles = {0, 0.4, 1})
  void flaggedElementsAreGatheredInOrder(double share) {
    for (int n : sizes(4096)) {
      long[] in = random.longs(n).toArray();
      boolean[] keep = new boolean[n];
      IntStream.range(0, n).forEach(i -> keep[i] = random.nextDouble() < share);
      long[] kept = IntStream.range(0, n).filter(i -> keep[i]).mapToLong(i -> in[i]).toArray();
      Slice<long[]> out = view(new long[n], 1);
      Slice<int[]> count = ints(-1);

      Compaction.select(view(in, 1), view(keep, 3), out, count, first);

      assertThat(count.toArray()).containsExactly(kept.length);
      assertThat(out.toArray()).isEqualTo(Arrays.copyOf(kept, n));
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 5})
  void bytesAreCounted(int offset) {
    for (int n : sizes(16, 32_768)) {
      byte[] in = new byte[n];
      random.nextBytes(in);
      int[] expected = new int[256];
      IntStream.range(0, n).forEach(i -> expected[in[i] & 0xFF]++);
      Slice<int[]> counts = view(random.ints(256).toArray(), 1);

      Histogram.ofBytes(view(in, offset), counts, first);

      assertThat(counts.toArray()).isEqualTo(expected);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 8, 16_384})
  void numbersAreCountedInEvenBins(int bins) {
    for (int n : sizes(32_768)) {
      int[] ints = random.ints(n).toArray();
      float[] floats = floats(n);
      int[] ofInts = new int[bins];
      int[] ofFloats = new int[bins];
      for (int i = 0; i < n; i++) {
        floats[i] = i % 50 > 2 ? floats[i] : new float[] {Float.NaN, -1, 1}[i % 50];
        ofInts[(int) (Math.max(0, ints[i]) / ((1L << 31) / bins))] += ints[i] >= 0 ? 1 : 0;
        if (floats[i] >= -1 && floats[i] < 1) {
          ofFloats[(int) ((floats[i] + 1d) * bins / 2)]++;
        }
      }
      Slice<int[]> counts = view(new int[bins], 0);

      Histogram.ofInts(view(ints, 1), 0, 1L << 31, counts, first);
      assertThat(counts.toArray()).isEqualTo(ofInts);
      Histogram.ofFloats(view(floats, 1), -1, 1, counts, first);
      assertThat(counts.toArray()).isEqualTo(ofFloats);
    }
  }

  @Test
  void anEmptyRangeIsRefused() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Histogram.ofInts(ints(1), 3, 3, ints(0), first))
        .withMessageContaining("1 bins from 3 to 3");
  }

  @Test
  void countsThatOverlapTheInputAreRefusedAndLeftAlone() {
    Slice<int[]> both = ints(1, 2, 3);

    assertThatIllegalArgumentException()
        .isThrownBy(() -> Histogram.ofInts(both, 0, 4, both.slice(0, 2), first))
        .withMessageContaining("overlaps");
    assertThat(both.toArray()).containsExactly(1, 2, 3);
  }

  @CudaKernel
  static void philox(@Index int i, long seed, long sequence, long position, Int4[] out) {
    out[i] = Philox.ints(seed, sequence, position);
  }

  /** The known answers that its authors publish with Random123, as counter, key and result. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "00000000 00000000 00000000 00000000 00000000 00000000 6627e8d5 e169c58d bc57ac4c 9b00dbd8",
        "ffffffff ffffffff ffffffff ffffffff ffffffff ffffffff 408f276d 41c83b0e a20bc7c6 6d5451fd",
        "243f6a88 85a308d3 13198a2e 03707344 a4093822 299f31d0 d16cfe09 94fdcceb 5001e420 24126ea1"
      })
  void philoxGivesItsPublishedAnswers(String vector) {
    long[] w = Stream.of(vector.split(" ")).mapToLong(word -> Long.parseLong(word, 16)).toArray();
    Int4[] out = new Int4[1];

    CountingTestLauncher.philox(
        Range.of(1), w[5] << 32 | w[4], w[3] << 32 | w[2], w[1] << 32 | w[0], out);

    assertThat(out).containsExactly(new Int4((int) w[6], (int) w[7], (int) w[8], (int) w[9]));
  }

  @CudaKernel
  static void draw(@Index int i, double[] uniform, double[] normal) {
    uniform[i] = i % 2 == 0 ? Philox.floats(1, i, 0).w() : Philox.doubles(1, i, 0).y();
    Float4 four = Philox.gaussians(1, i / 4, 1);
    normal[i] = i % 4 == 0 ? four.x() : i % 4 == 1 ? four.y() : i % 4 == 2 ? four.z() : four.w();
  }

  @Test
  void itsNumbersHaveTheirDistributions() {
    double[] uniform = new double[100_000];
    double[] normal = new double[uniform.length];

    CountingTestLauncher.draw(Range.of(uniform.length), uniform, normal);

    assertThat(Arrays.stream(uniform).allMatch(x -> x >= 0 && x < 1)).isTrue();
    assertThat(Arrays.stream(uniform).average().orElseThrow()).isBetween(0.495, 0.505);
    assertThat(Arrays.stream(normal).average().orElseThrow()).isBetween(-0.015, 0.015);
    assertThat(Arrays.stream(normal).map(x -> x * x).average().orElseThrow()).isBetween(0.98, 1.02);
  }
}
