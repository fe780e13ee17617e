package dev.cudakernel.benchmarks;

import dev.cudakernel.nvrtc.NvrtcException;
import dev.cudakernel.runtime.Device;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.OptionalInt;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import jcuda.driver.CUmodule;
import jcuda.driver.JCudaDriver;

/** Times each workload in CUDA C, in unchecked Java and in checked Java, and prints a table. */
public final class Benchmarks {
  private static final int SAMPLES = 15;
  private static final int LAUNCHES_PER_SAMPLE = 10;

  private Benchmarks() {}

  /** Runs all workloads on the default device, which must be a GPU. */
  public static void main(String[] args) throws IOException, InterruptedException, NvrtcException {
    Device device = Device.getDefault();
    if (!device.isGpu()) {
      System.err.println("The benchmarks need a GPU, but the default device is " + device + ".");
      System.exit(1);
    }
    // Opening the device has made its context current on this thread.
    JCudaDriver.setExceptionsEnabled(true);
    Twins twins = Twins.compile();
    CUmodule module = new CUmodule();
    JCudaDriver.cuModuleLoadData(module, twins.image().array());

    System.out.println(
        device
            + "; CUDA C by "
            + twins.compiler()
            + "; median of "
            + SAMPLES
            + " x "
            + LAUNCHES_PER_SAMPLE
            + " launches\n");
    System.out.println(
        "| workload | CUDA C, ms | unchecked / CUDA C | checked / CUDA C |\n|---|---|---|---|");
    for (Workload workload :
        List.of(new Saxpy(1 << 28), new Stencil(16384), new TiledMatmul(2048))) {
      double[] millis = measure(workload, module);
      System.out.printf(
          Locale.ROOT,
          "| %s | %.3f | %.3f | %.3f |%n",
          workload.title(),
          millis[0],
          millis[1] / millis[0],
          millis[2] / millis[0]);
    }
  }

  private static double[] measure(Workload workload, CUmodule module) {
    List<float[]> arrays = workload.arrays(new SplittableRandom());
    try (Contender twin = new TwinContender(module, workload.twin(), arrays);
        Contender unchecked = new JavaContender(workload, false, arrays);
        Contender checked = new JavaContender(workload, true, arrays)) {
      List<Contender> contenders = List.of(twin, unchecked, checked);
      for (Contender contender : contenders) {
        verify(workload, contender, arrays);
        contender.time(LAUNCHES_PER_SAMPLE);
      }
      // In turns, so that a change of the GPU's clock falls on all alike.
      double[][] samples = new double[contenders.size()][SAMPLES];
      for (int sample = 0; sample < SAMPLES; sample++) {
        for (int i = 0; i < contenders.size(); i++) {
          samples[i][sample] = contenders.get(i).time(LAUNCHES_PER_SAMPLE) / LAUNCHES_PER_SAMPLE;
        }
      }
      return Arrays.stream(samples)
          .mapToDouble(times -> Arrays.stream(times).sorted().toArray()[SAMPLES / 2])
          .toArray();
    }
  }

  /** Launches a fresh contender once, and compares its output with plain Java's, bit for bit. */
  static void verify(Workload workload, Contender contender, List<float[]> arrays) {
    contender.time(1);
    float[] output = contender.output();
    int stride = workload.checkStride();
    OptionalInt wrong =
        IntStream.range(0, (output.length + stride - 1) / stride)
            .parallel()
            .map(i -> i * stride)
            .filter(i -> Float.compare(output[i], workload.expected(arrays, i)) != 0)
            .findAny();
    if (wrong.isPresent()) {
      throw new AssertionError(
          workload.title()
              + ": element "
              + wrong.getAsInt()
              + " of "
              + contender.getClass().getSimpleName()
              + " is wrong");
    }
  }
}
