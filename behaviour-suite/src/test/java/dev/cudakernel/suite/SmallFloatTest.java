package dev.cudakernel.suite;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cudakernel.BFloat16;
import dev.cudakernel.BFloat16x2;
import dev.cudakernel.CudaKernel;
import dev.cudakernel.Half;
import dev.cudakernel.Half2;
import dev.cudakernel.Index;
import dev.cudakernel.runtime.Range;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SmallFloatTest extends OnAlgorithms {
  @ParameterizedTest
  @CsvSource({
    "1, 3C00, 3F80",
    "-0.0, 8000, 8000",
    "65504, 7BFF, 4780",
    "65519, 7BFF, 4780",
    "65520, 7C00, 4780",
    "0x1p-24, 0001, 3380",
    "0x1p-25, 0000, 3300",
    "0x3p-25, 0002, 33C0",
    "0x1.002p0, 3C00, 3F80",
    "0x1.006p0, 3C02, 3F80",
    "0x1.01p0, 3C04, 3F80",
    "0x1.03p0, 3C0C, 3F82",
    "0x1.ffp127, 7C00, 7F80",
    "0x1p-133, 0000, 0001",
    "-Infinity, FC00, FF80"
  })
  void floatsRoundToTheNearestAndToEven(String value, String half, String bfloat) {
    assertThat(Half.of(Float.parseFloat(value)).bits())
        .isEqualTo((short) Integer.parseInt(half, 16));
    assertThat(BFloat16.of(Float.parseFloat(value)).bits())
        .isEqualTo((short) Integer.parseInt(bfloat, 16));
  }

  @Test
  void aFusedOperationRoundsOnce() {
    BFloat16 tiny = BFloat16.of(0x1p-100f);

    // The product is 1.5234375 + 1 / 256, halfway between two values.
    assertThat(BFloat16.of(17 / 16f).fma(BFloat16.of(23 / 16f), BFloat16.of(0)).toFloat())
        .isEqualTo(196 / 128f);
    assertThat(
            BFloat16.of(17 / 16f).fma(BFloat16.of(23 / 16f), BFloat16.of(0).minus(tiny)).toFloat())
        .isEqualTo(195 / 128f);
  }

  @CudaKernel(architecture = "sm_80")
  static void compute(@Index int i, int[] in, float[] out) {
    Half2 a = new Half2(in[i]);
    Half2 b = new Half2(in[i ^ 1]);
    Half2 c = Half2.of(new Half((short) i), a.high());
    BFloat16x2 p = new BFloat16x2(in[i]);
    BFloat16x2 q = new BFloat16x2(in[i ^ 1]);
    BFloat16x2 r = BFloat16x2.of(new BFloat16((short) i), p.high());
    float real = Float.intBitsToFloat(in[i]);
    Half[] halves = {
      c.low(),
      Half.of(real),
      a.low().plus(b.low()),
      a.low().minus(b.low()),
      a.low().times(b.low()),
      a.low().fma(b.low(), c.low()),
      a.plus(b).high(),
      a.minus(b).high(),
      a.times(b).low(),
      a.fma(b, c).high(),
      Half2.of(1, real).high()
    };
    BFloat16[] bfloats = {
      r.low(),
      BFloat16.of(real),
      p.low().plus(q.low()),
      p.low().minus(q.low()),
      p.low().times(q.low()),
      p.low().fma(q.low(), r.low()),
      p.plus(q).high(),
      p.minus(q).high(),
      p.times(q).low(),
      p.fma(q, r).high(),
      BFloat16x2.of(1, real).high()
    };
    for (int j = 0; j < 11; j++) {
      out[22 * i + j] = halves[j].toFloat();
      out[22 * i + 11 + j] = bfloats[j].toFloat();
    }
  }

  @Test
  void aDeviceAgreesWithPlainJava() {
    assumeArchitecture(80, 999);
    int[] in = random.ints(1 << 17).toArray();
    float[] out = new float[22 * in.length];
    float[] expected = new float[out.length];
    IntStream.range(0, in.length).forEach(i -> compute(i, in, expected));

    SmallFloatTestLauncher.compute(Range.of(in.length), in, out);

    assertThat(Arrays.mismatch(out, expected)).isEqualTo(-1);
    for (int bits = 0; bits < 1 << 16; bits++) {
      assertThat(Float.compare(out[22 * bits + 11], Float.intBitsToFloat(bits << 16))).isZero();
      assertThat(Float.isNaN(out[22 * bits]) || Half.of(out[22 * bits]).bits() == (short) bits)
          .isTrue();
    }
  }
}
