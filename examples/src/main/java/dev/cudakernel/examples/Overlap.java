package dev.cudakernel.examples;

import dev.cudakernel.CudaKernel;
import dev.cudakernel.Index;
import dev.cudakernel.runtime.CudaStream;
import dev.cudakernel.runtime.Device;
import dev.cudakernel.runtime.DeviceSlice;
import dev.cudakernel.runtime.HostSlice;
import dev.cudakernel.runtime.Range;
import dev.cudakernel.runtime.Slice;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** Streams: while one part of the data is computed, the next is copied in and the last out. */
public final class Overlap {
  private static final int PARTS = 8;

  private Overlap() {}

  @CudaKernel
  static void scramble(@Index int i, int[] values) {
    values[i] = scrambled(values[i]);
  }

  private static int scrambled(int seed) {
    int value = seed;
    for (int round = 0; round < 200; round++) {
      value = Integer.rotateLeft(value * 31, 7) + round;
    }
    return value;
  }

  /** Does the same work on one stream, and then on two. */
  public static void main(String[] args) {
    Device device = Device.getDefault();
    int[] seeds = IntStream.range(0, device.isGpu() ? 1 << 25 : 1 << 16).toArray();

    // Only pinned memory is copied while the caller goes on.
    try (HostSlice<int[]> host = device.allocatePinned(int[].class, seeds.length);
        DeviceSlice<int[]> data = device.allocate(int[].class, seeds.length);
        CudaStream first = device.createStream();
        CudaStream second = device.createStream()) {
      process(host, data, List.of(first, second)); // The first use of anything is slow.
      for (List<CudaStream> streams : List.of(List.of(first), List.of(first, second))) {
        host.copyFrom(seeds);
        long start = System.nanoTime();
        process(host, data, streams);
        System.out.printf(
            Locale.ROOT,
            "On %d of 2 streams: %.1f ms%n",
            streams.size(),
            (System.nanoTime() - start) / 1e6);

        int[] results = host.toArray();
        if (IntStream.range(0, seeds.length / 97)
            .anyMatch(i -> results[97 * i] != scrambled(97 * i))) {
          throw new AssertionError("The results differ from plain Java's.");
        }
      }
    }
  }

  private static void process(Slice<int[]> host, Slice<int[]> data, List<CudaStream> streams) {
    long size = host.length() / PARTS;
    for (int part = 0; part < PARTS; part++) {
      // Views that do not overlap never wait for each other.
      CudaStream stream = streams.get(part % streams.size());
      Slice<int[]> outside = host.slice(part * size, (part + 1) * size);
      Slice<int[]> inside = data.slice(part * size, (part + 1) * size);
      inside.copyFromAsync(outside, stream);
      OverlapLauncher.scramble(Range.of(size).on(stream), inside);
      inside.copyToAsync(outside, stream);
    }
    streams.forEach(CudaStream::synchronize);
  }
}
