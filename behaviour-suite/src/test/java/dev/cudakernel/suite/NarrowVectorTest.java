package dev.cudakernel.suite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cudakernel.BFloat16;
import dev.cudakernel.CudaKernel;
import dev.cudakernel.Half;
import dev.cudakernel.Index;
import dev.cudakernel.Int4;
import dev.cudakernel.runtime.Range;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Sixteen bytes of narrow elements move as an {@link Int4}. */
class NarrowVectorTest {
  @CudaKernel
  static void relay(
      @Index int i,
      int at,
      byte[] in,
      short[] shorts,
      Half[] halves,
      BFloat16[] bfloats,
      int[] words,
      byte[] out) {
    Int4.store(shorts, at, Int4.load(in, at));
    Int4.store(halves, at, Int4.load(shorts, at));
    Int4.store(bfloats, at, Int4.load(halves, at));
    Int4.store(words, 0, Int4.load(bfloats, at));
    Int4.store(out, at, Int4.load(words, 0));
  }

  @CudaKernel
  static void first(@Index int i, int at, byte[] in, int[] out) {
    out[0] = Int4.load(in, at).x();
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2, 4, 8, 16})
  void theBitsStayInLittleEndianOrderAtAnyAlignment(int at) {
    byte[] in = new byte[32];
    new SplittableRandom(at).nextBytes(in);
    short[] shorts = new short[24];
    Half[] halves = new Half[24];
    Arrays.fill(halves, Half.of(0));
    BFloat16[] bfloats = new BFloat16[24];
    Arrays.fill(bfloats, BFloat16.of(0));
    int[] words = new int[4];
    byte[] out = new byte[32];
    NarrowVectorTestLauncher.relay(Range.of(1), at, in, shorts, halves, bfloats, words, out);

    ByteBuffer bits = ByteBuffer.wrap(in).order(ByteOrder.LITTLE_ENDIAN);
    assertThat(words[3]).isEqualTo(bits.getInt(at + 12));
    assertThat(new short[] {shorts[at + 5], halves[at + 5].bits(), bfloats[at + 5].bits()})
        .containsOnly(bits.getShort(at + 10));
    byte[] expected = new byte[32];
    System.arraycopy(in, at, expected, at, 16);
    assertThat(out).isEqualTo(expected);
  }

  @Test
  void allSixteenAreChecked() {
    byte[] in = new byte[20];
    assertThatThrownBy(() -> NarrowVectorTestLauncher.first(Range.of(1), 5, in, new int[1]))
        .cause()
        .isInstanceOf(ArrayIndexOutOfBoundsException.class)
        .hasMessage("Index 20 out of bounds for length 20");
  }
}
