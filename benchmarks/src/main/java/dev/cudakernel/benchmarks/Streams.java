package dev.cudakernel.benchmarks;

import dev.cudakernel.CudaKernel;
import dev.cudakernel.Index;
import dev.cudakernel.runtime.CudaGraph;
import dev.cudakernel.runtime.CudaStream;
import dev.cudakernel.runtime.Device;
import dev.cudakernel.runtime.DeviceSlice;
import dev.cudakernel.runtime.HostSlice;
import dev.cudakernel.runtime.Range;
import java.util.Arrays;
import java.util.Locale;

/** Times copies beside kernels on two streams, and a graph beside the launches that it holds. */
public final class Streams {
  private static final int FLOATS = 1 << 26;
  private static final int STEPS = 2000;
  private static final int GRAPH_LAUNCHES = 100;
  private static final int SAMPLES = 9;

  private Streams() {}

  @CudaKernel
  static void churn(@Index int i, int steps, float[] data) {
    float value = data[i];
    for (int step = 0; step < steps; step++) {
      value = Math.fma(value, 0.999f, 0.5f);
    }
    data[i] = value;
  }

  /** Runs on the default device. */
  public static void main(String[] args) {
    Device device = Device.getDefault();
    try (CudaStream copies = device.createStream();
        CudaStream kernels = device.createStream();
        HostSlice<float[]> pinned = device.allocatePinned(float[].class, FLOATS);
        DeviceSlice<float[]> data = device.allocate(float[].class, 2L * FLOATS)) {
      // Disjoint views of one slice, which the runtime must not take for a conflict.
      DeviceSlice<float[]> incoming = data.slice(0, FLOATS);
      DeviceSlice<float[]> current = data.slice(FLOATS, 2L * FLOATS);
      Runnable copy = () -> incoming.copyFromAsync(pinned, copies);
      Runnable kernel = () -> StreamsLauncher.churn(Range.of(FLOATS).on(kernels), STEPS, current);
      double copyAlone = millis(copy, copies);
      double kernelAlone = millis(kernel, kernels);
      double both =
          millis(
              () -> {
                copy.run();
                kernel.run();
              },
              copies,
              kernels);
      System.out.printf(
          Locale.ROOT,
          "%s%n256 MiB copy %.2f ms, kernel %.2f ms, both on two streams %.2f ms: %.2f of their"
              + " sum%n",
          device,
          copyAlone,
          kernelAlone,
          both,
          both / (copyAlone + kernelAlone));
      timeGraph(kernels, current.slice(0, 256));
    }
  }

  private static void timeGraph(CudaStream stream, DeviceSlice<float[]> data) {
    Range range = Range.of(data.length()).on(stream);
    Runnable launches =
        () -> {
          for (int i = 0; i < GRAPH_LAUNCHES; i++) {
            StreamsLauncher.churn(range, 1, data);
          }
        };
    try (CudaGraph graph = stream.capture(launches)) {
      for (int warmUp = 0; warmUp < 500; warmUp++) {
        launches.run();
        graph.launch(stream);
      }
      double direct = millis(launches, stream);
      double replayed = millis(() -> graph.launch(stream), stream);
      System.out.printf(
          Locale.ROOT,
          "%d small launches %.3f ms, as a graph %.3f ms: %.2f%n",
          GRAPH_LAUNCHES,
          direct,
          replayed,
          replayed / direct);
    }
  }

  /** The median time from enqueuing the work to its end, on the host's clock. */
  private static double millis(Runnable work, CudaStream... streams) {
    double[] samples = new double[SAMPLES];
    for (int sample = -2; sample < SAMPLES; sample++) {
      long start = System.nanoTime();
      work.run();
      Arrays.stream(streams).forEach(CudaStream::synchronize);
      samples[Math.max(0, sample)] = (System.nanoTime() - start) / 1e6;
    }
    Arrays.sort(samples);
    return samples[SAMPLES / 2];
  }
}
