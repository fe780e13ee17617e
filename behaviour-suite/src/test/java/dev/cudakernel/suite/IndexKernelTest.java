package dev.cudakernel.suite;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cudakernel.Atomic;
import dev.cudakernel.CudaKernel;
import dev.cudakernel.Index;
import dev.cudakernel.runtime.CudaStream;
import dev.cudakernel.runtime.Device;
import dev.cudakernel.runtime.DeviceSlice;
import dev.cudakernel.runtime.HostSlice;
import dev.cudakernel.runtime.Range;
import dev.cudakernel.runtime.Slice;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class IndexKernelTest {
  @CudaKernel
  static void count1(@Index int i, int[] visits) {
    visits[i]++;
  }

  @CudaKernel
  static void count2(@Index int x, @Index int y, int width, int[] visits) {
    visits[y * width + x]++;
  }

  @CudaKernel
  static void count3(
      @Index int x, @Index int y, @Index int z, int width, int height, int[] visits) {
    visits[(z * height + y) * width + x]++;
  }

  @CudaKernel
  static void last(@Index int i, int[] seen) {
    if (i < 0 || i >= Integer.MAX_VALUE - 1) {
      Atomic.add(seen, 0, 1);
    }
  }

  @CudaKernel
  static void everyType(
      @Index int i,
      boolean z,
      byte b,
      short s,
      char c,
      int n,
      long l,
      float f,
      double d,
      boolean[] zs,
      byte[] bs,
      short[] ss,
      char[] cs,
      int[] ns,
      long[] ls,
      float[] fs,
      double[] ds) {
    zs[i] ^= z;
    bs[i] += b;
    ss[i] += s;
    cs[i] += c;
    ns[i] += n + b + c;
    ls[i] += l;
    fs[i] += f;
    ds[i] += d;
  }

  @CudaKernel
  static void addTwice(@Index int i, int[] in, int[] out) {
    out[i] += in[i];
    out[i] += in[i];
  }

  @CudaKernel
  static void writeEven(@Index int i, int[] out) {
    if (i % 2 == 0) {
      out[i] = -1;
    }
  }

  @CudaKernel
  static void overwrite(@Index int i, int[] unread, int[] out) {
    out[i] = unread.length;
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 31, 255, 256, 257, 100_003})
  void eachIndexIsVisitedOnce(int length) {
    int[] visits = new int[length + 1];
    IndexKernelTestLauncher.count1(Range.of(length), visits);
    assertVisitedOnce(visits);
  }

  @ParameterizedTest
  @CsvSource({"1,1", "0,5", "65,5", "1000,1", "3,700", "64,300000"})
  void eachPairIsVisitedOnce(int width, int height) {
    int[] visits = new int[width * height + 1];
    IndexKernelTestLauncher.count2(Range.of(width, height), width, visits);
    assertVisitedOnce(visits);
  }

  @ParameterizedTest
  @CsvSource({"5,7,3", "70,9,2", "1,1,500", "1,1,4200000", "33,3,70000"})
  void eachTripleIsVisitedOnce(int width, int height, int depth) {
    int[] visits = new int[width * height * depth + 1];
    IndexKernelTestLauncher.count3(Range.of(width, height, depth), width, height, visits);
    assertVisitedOnce(visits);
  }

  private static void assertVisitedOnce(int[] visits) {
    int[] expected = new int[visits.length];
    Arrays.fill(expected, 0, visits.length - 1, 1);
    assertThat(Arrays.mismatch(visits, expected)).isEqualTo(-1);
  }

  @Test
  void theLongestRangeEndsWithoutOverflow() {
    int[] seen = new int[1];
    IndexKernelTestLauncher.last(Range.of(Integer.MAX_VALUE), seen);
    assertThat(seen).containsExactly(1);
  }

  @Test
  void everyPrimitiveTypePassesAsScalarAndAsArray() {
    boolean[] zs = {true, false};
    byte[] bs = {1, -128};
    short[] ss = {1, -1};
    char[] cs = {1, 'a'};
    int[] ns = {1, -1};
    long[] ls = {1, -1};
    float[] fs = {1, -1};
    double[] ds = {1, -1};
    IndexKernelTestLauncher.everyType(
        Range.of(2),
        true,
        (byte) -2,
        (short) -300,
        '\uffff',
        7,
        1L << 40,
        0.5f,
        0.25,
        zs,
        bs,
        ss,
        cs,
        ns,
        ls,
        fs,
        ds);

    assertThat(zs).containsExactly(false, true);
    assertThat(bs).containsExactly(-1, 126);
    assertThat(ss).containsExactly(-299, -301);
    assertThat(cs).containsExactly('\0', '`');
    assertThat(ns).containsExactly(65541, 65539);
    assertThat(ls).containsExactly((1L << 40) + 1, (1L << 40) - 1);
    assertThat(fs).containsExactly(1.5f, -0.5f);
    assertThat(ds).containsExactly(1.25, -0.75);
  }

  @Test
  void oneArrayForTwoParametersIsOneArray() {
    int[] both = {1, 2, 3};
    IndexKernelTestLauncher.addTwice(Range.of(3), both, both);
    assertThat(both).containsExactly(4, 8, 12);

    try (DeviceSlice<int[]> slice = Device.getDefault().copyOf(both)) {
      IndexKernelTestLauncher.addTwice(Range.of(2), slice.slice(1, 3), slice.slice(1, 3));
      assertThat(slice.toArray()).containsExactly(4, 32, 48);
    }
  }

  @Test
  void elementsThatTheKernelLeavesAloneKeepTheirValues() {
    int[] out = {1, 2, 3, 4};
    IndexKernelTestLauncher.writeEven(Range.of(4), out);
    assertThat(out).containsExactly(-1, 2, -1, 4);

    IndexKernelTestLauncher.overwrite(Range.of(3), new int[9], out);
    assertThat(out).containsExactly(9, 9, 9, 4);

    IndexKernelTestLauncher.overwrite(Range.of(4), new int[0], out);
    assertThat(out).containsExactly(0, 0, 0, 0);
  }

  @Test
  void anArrayThatIsOnlyReadIsNotCopiedBack() {
    int[] in = {1};
    Device device = Device.getDefault();
    new IndexKernelTestLauncher.AddTwiceFunction().load(device);
    try (CudaStream stream = device.createStream();
        DeviceSlice<int[]> out = device.allocate(int[].class, 1)) {
      Gate gate = Gate.on(stream);
      out.fillAsync(0, stream);
      // The launch waits for the gate with its copy made, so a copy back would undo the change.
      CompletableFuture<Void> launch =
          CompletableFuture.runAsync(
              () -> IndexKernelTestLauncher.addTwice(Range.of(1), Slice.onHost(in), out));
      Gate.pause();
      in[0] = 50;
      gate.open();
      launch.join();
    }
    assertThat(in).containsExactly(50);
  }

  @Test
  void heapPinnedAndDeviceSlicesMixInOneLaunch() {
    Device device = Device.getDefault();
    int[] heap = {9, 1, 2, 9};
    try (HostSlice<int[]> pinned = device.allocatePinned(int[].class, 2);
        DeviceSlice<int[]> onDevice = device.allocate(int[].class, 2)) {
      IndexKernelTestLauncher.addTwice(Range.of(2), Slice.onHost(heap).slice(1, 3), pinned);
      IndexKernelTestLauncher.addTwice(Range.of(2), pinned, onDevice);
      IndexKernelTestLauncher.addTwice(Range.of(2), onDevice, Slice.onHost(heap).slice(2, 4));
    }
    assertThat(heap).containsExactly(9, 1, 10, 25);
  }
}
