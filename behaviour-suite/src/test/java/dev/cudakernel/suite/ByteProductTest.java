package dev.cudakernel.suite;

import static dev.cudakernel.Gpu.syncThreads;
import static dev.cudakernel.Gpu.threadIdx;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.cudakernel.AsyncCopy;
import dev.cudakernel.ByteMath;
import dev.cudakernel.CudaKernel;
import dev.cudakernel.Index;
import dev.cudakernel.Int4;
import dev.cudakernel.Mma;
import dev.cudakernel.Shared;
import dev.cudakernel.runtime.KernelFaultException;
import dev.cudakernel.runtime.LaunchConfig;
import dev.cudakernel.runtime.Range;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The tensor cores' product of bytes, and the copies and loads that feed it. */
class ByteProductTest extends OnAlgorithms {
  private static final LaunchConfig WARP = LaunchConfig.of(1, 32);
  private static final int BYTES = 16 * 32;

  @BeforeEach
  void needsAmpere() {
    assumeArchitecture(80, 999);
  }

  /** Adds A of 16 × 32 times B of 32 × 16, which is stored column by column, to C. */
  @CudaKernel(blockDim = 32, architecture = "sm_80")
  static void product(byte[] a, byte[] b, int[] c, int copyShift, int loadShift) {
    byte[] tiles = Shared.bytes(2 * BYTES);
    int lane = threadIdx.x();
    AsyncCopy.start(tiles, 16 * lane + copyShift, a, 16 * lane);
    AsyncCopy.start(tiles, BYTES + 16 * lane, b, 16 * lane);
    AsyncCopy.commit();
    AsyncCopy.await(0);
    syncThreads();
    int row = lane % 16 * 32 + lane / 16 * 16;
    Int4 ofA = Mma.load(tiles, row);
    Int4 ofB = Mma.load(tiles, BYTES + row + loadShift);
    Mma.ByteA left = new Mma.ByteA(ofA.x(), ofA.y(), ofA.z(), ofA.w());
    int at = lane / 4 * 16 + lane % 4 * 2;
    addTo(c, at, left, new Mma.ByteB(ofB.x(), ofB.z()));
    addTo(c, at + 8, left, new Mma.ByteB(ofB.y(), ofB.w()));
  }

  /** The same, with fragments that are put together as the Javadoc describes them. */
  @CudaKernel(blockDim = 32, architecture = "sm_80")
  static void byLayout(byte[] a, byte[] b, int[] c) {
    int g = threadIdx.x() / 4;
    int t = 2 * (threadIdx.x() % 4);
    int at = 32 * g + 2 * t;
    Mma.ByteA left =
        new Mma.ByteA(four(a, at), four(a, at + 256), four(a, at + 16), four(a, at + 272));
    addTo(c, 16 * g + t, left, new Mma.ByteB(four(b, at), four(b, at + 16)));
    addTo(c, 16 * g + t + 8, left, new Mma.ByteB(four(b, at + 256), four(b, at + 272)));
  }

  private static int four(byte[] bytes, int at) {
    int word = 0;
    for (int i = 0; i < 4; i++) {
      word |= (bytes[at + i] & 0xFF) << 8 * i;
    }
    return word;
  }

  private static void addTo(int[] c, int at, Mma.ByteA a, Mma.ByteB b) {
    Mma.IntSums sums =
        Mma.multiplyAdd(a, b, new Mma.IntSums(c[at], c[at + 1], c[at + 128], c[at + 129]));
    c[at] = sums.topLeft();
    c[at + 1] = sums.topRight();
    c[at + 128] = sums.bottomLeft();
    c[at + 129] = sums.bottomRight();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void signedBytesMultiplyExactlyAndTheirSumsWrapAround(boolean jvmThreads) {
    byte[] a = new byte[BYTES];
    byte[] b = new byte[BYTES];
    random.nextBytes(a);
    random.nextBytes(b);
    int[] loaded = random.ints(256, -9, 9).map(near -> Integer.MAX_VALUE + near).toArray();
    int[] assembled = loaded.clone();
    int[] expected = loaded.clone();
    for (int i = 0; i < expected.length; i++) {
      for (int k = 0; k < 32; k++) {
        expected[i] += a[i / 16 * 32 + k] * b[i % 16 * 32 + k];
      }
    }

    CpuThreads.with(
        jvmThreads,
        () -> {
          ByteProductTestLauncher.product(WARP, a, b, loaded, 0, 0);
          ByteProductTestLauncher.byLayout(WARP, a, b, assembled);
          return null;
        });

    assertThat(loaded).isEqualTo(expected);
    assertThat(assembled).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({
    "8, 0, at multiples of 16 bytes",
    "0, -8, a row of a shared array",
    "0, 16, Index 1024 out of bounds for length 1024"
  })
  void aMisplacedRowIsAFault(int copyShift, int loadShift, String message) {
    assertThatExceptionOfType(KernelFaultException.class)
        .isThrownBy(
            () ->
                ByteProductTestLauncher.product(
                    WARP, new byte[BYTES], new byte[BYTES], new int[256], copyShift, loadShift))
        .withMessageContaining(message);
  }

  @CudaKernel
  static void dots(@Index int i, int[] a, int[] b, int[] sums) {
    sums[i] = ByteMath.dotAdd(a[i], b[i], sums[i]);
  }

  @Test
  void aDotProductTakesSignedBytesAndWraps() {
    int[] a = {0x01020304, 0x80808080, 0xFF7F0080, 1};
    int[] b = {0x05060708, 0x80808080, 0x7FFF5501, 1};
    int[] sums = {1000, 0, 0, Integer.MAX_VALUE};

    ByteProductTestLauncher.dots(Range.of(sums.length), a, b, sums);

    assertThat(sums).containsExactly(1070, 65_536, -382, Integer.MIN_VALUE);
  }
}
