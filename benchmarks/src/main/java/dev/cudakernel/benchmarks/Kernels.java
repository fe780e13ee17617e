package dev.cudakernel.benchmarks;

import dev.cudakernel.runtime.CudaEvent;
import dev.cudakernel.runtime.Device;
import dev.cudakernel.runtime.DeviceSlice;
import dev.cudakernel.runtime.LaunchConfig;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/** Times each workload in CUDA C, in unchecked Java and in checked Java, and the GPU's ceilings. */
final class Kernels {
  static final int SAMPLES = 15;
  static final int LAUNCHES_PER_SAMPLE = 10;

  /** What the GPU can do in a second: bytes read and written by a copy, and float operations. */
  record Ceilings(double bytes, double flops) {}

  /**
   * One workload's times, in milliseconds.
   *
   * @param share of the nearer ceiling, for the checked kernel
   */
  record Row(
      String title, double twin, double unchecked, double checked, double share, String ceiling) {}

  private final Device device = Device.getDefault();
  private final Twins twins;

  Kernels(Twins twins) {
    this.twins = twins;
  }

  static List<Workload> workloads(int multiprocessors) {
    int blocks = 8 * multiprocessors;
    return List.of(
        new Saxpy(1 << 28),
        new Chain(1 << 26),
        new Stencil(16384),
        new Transpose(8192),
        new Reduction(1 << 27, blocks),
        new Histogram(1 << 28, blocks),
        new NaiveMatmul(2048),
        new TiledMatmul(2048),
        new NBody(1 << 17),
        new BlackScholes(1 << 26),
        new Mandelbrot(4096),
        new SparseProduct(1 << 22),
        new Softmax(16384, 4096),
        new Hash(1 << 26));
  }

  Ceilings ceilings() {
    int bytes = 1 << 30;
    int passes = 4096;
    long threads = 2048L * 8 * device.properties().multiprocessors();
    try (DeviceSlice<byte[]> from = device.allocate(byte[].class, bytes);
        DeviceSlice<byte[]> to = device.allocate(byte[].class, bytes)) {
      double[] millis =
          millis(
              () -> to.copyFromAsync(from, device.defaultStream()),
              twins.launch("peak", LaunchConfig.covering(threads, 256), List.of(from, passes)));
      return new Ceilings(2e3 * bytes / millis[0], 1e3 * 2 * 8 * passes * threads / millis[1]);
    }
  }

  Row measure(Workload workload, Ceilings ceilings) {
    Workload.Plan plan = workload.plan();
    try (Trial trial = new Trial(workload, workload.arguments(new SplittableRandom()))) {
      Runnable twin =
          twins.launch(
              plan.twin(),
              plan.config(),
              Stream.concat(trial.onDevice.values().stream(), plan.lengths().stream()).toList());
      Runnable unchecked = () -> plan.launch(plan.unchecked(), trial.onDevice);
      Runnable checked = () -> plan.launch(plan.checked(), trial.onDevice);
      trial.verify("CUDA C", twin);
      trial.verify("unchecked Java", unchecked);
      trial.verify("checked Java", checked);
      double[] millis = millis(twin, unchecked, checked);
      double memory = workload.cost().bytes() / ceilings.bytes;
      double arithmetic = workload.cost().flops() / ceilings.flops;
      return new Row(
          workload.title(),
          millis[0],
          millis[1],
          millis[2],
          1e3 * Math.max(memory, arithmetic) / millis[2],
          memory > arithmetic ? "memory" : "arithmetic");
    }
  }

  /** The versions take turns, so that a change of the GPU's clock falls on all alike. */
  static double[] millis(Runnable... versions) {
    Device device = Device.getDefault();
    double[][] samples = new double[versions.length][SAMPLES];
    try (CudaEvent start = device.createEvent();
        CudaEvent end = device.createEvent()) {
      for (int sample = -1; sample < SAMPLES; sample++) {
        for (int i = 0; i < versions.length; i++) {
          // The GPU is busy with this one while the timed ones are enqueued.
          versions[i].run();
          start.record();
          for (int launch = 0; launch < LAUNCHES_PER_SAMPLE; launch++) {
            versions[i].run();
          }
          end.record();
          samples[i][Math.max(0, sample)] =
              start.elapsedTime(end).toNanos() / 1e6 / LAUNCHES_PER_SAMPLE;
        }
      }
    }
    return Arrays.stream(samples)
        .mapToDouble(times -> Arrays.stream(times).sorted().toArray()[SAMPLES / 2])
        .toArray();
  }
}
