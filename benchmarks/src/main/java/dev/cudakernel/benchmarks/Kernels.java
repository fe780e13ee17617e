package dev.cudakernel.benchmarks;

import dev.cudakernel.runtime.CudaEvent;
import dev.cudakernel.runtime.Device;
import dev.cudakernel.runtime.DeviceSlice;
import dev.cudakernel.runtime.LaunchConfig;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;

/** Times every version of each workload, and the GPU's ceilings. */
final class Kernels {
  static final int SAMPLES = 15;
  static final int LAUNCHES_PER_SAMPLE = 10;

  /** What the GPU can do in a second: bytes read and written by a copy, and float operations. */
  record Ceilings(double bytes, double flops) {}

  /** Prepares a launch of a kernel in twins.cu. */
  interface TwinLauncher {
    Runnable launch(String name, LaunchConfig config, List<?> arguments);
  }

  private final Device device = Device.getDefault();
  private final TwinLauncher twins;
  private final Failures failures;

  Kernels(TwinLauncher twins, Failures failures) {
    this.twins = twins;
    this.failures = failures;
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
        new RayTracer(2048),
        new SparseProduct(1 << 22),
        new Softmax(16384, 4096),
        new Hash(1 << 26),
        new Resize(6000, 4500, 10240, 7680),
        new Sgemm(3072),
        new Fdtd(1024, 1024, 96),
        new Bitonic(1 << 24),
        new Gemv(16384, 8192, 1024),
        new RowConvolution(8192, 8192),
        new Hotspot(8192),
        new Pathfinder(1 << 22),
        new NeedlemanWunsch(1 << 16),
        new BlellochScan(1 << 26),
        new BinomialOptions(8192, 512),
        new BoxFilter(65536, 1024),
        new KMeans(1 << 20),
        new Srad(6144),
        new BreadthFirstStep(1 << 23),
        new Syrk(1024, 512),
        new Convolution3d(512, 512, 256));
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

  /** A workload that throws is recorded as a failure, and has no timing. */
  List<Timing> measure(List<Workload> workloads, Ceilings ceilings) {
    List<Timing> timings = new ArrayList<>();
    for (Workload workload : workloads) {
      failures.attempt(workload.title(), () -> timings.add(measure(workload, ceilings)));
    }
    return timings;
  }

  private Timing measure(Workload workload, Ceilings ceilings) {
    Plan plan = workload.plan();
    Map<String, Double> times = new LinkedHashMap<>();
    try (Trial trial = new Trial(workload, workload.arguments(new SplittableRandom()))) {
      Map<String, Runnable> verified = verifiedVersions(workload.title(), plan, trial);
      double[] millis = millis(verified.values().toArray(Runnable[]::new));
      for (String version : verified.keySet()) {
        times.put(version, millis[times.size()]);
      }
    }
    double memory = workload.cost().bytes() / ceilings.bytes;
    double arithmetic = workload.cost().flops() / ceilings.flops;
    return new Timing(
        workload.title(),
        List.copyOf(plan.twins().keySet()),
        times,
        1e3 * Math.max(memory, arithmetic),
        memory > arithmetic ? "memory" : "arithmetic");
  }

  /** A version that throws or is wrong is recorded as a failure, and left out. */
  private Map<String, Runnable> verifiedVersions(String title, Plan plan, Trial trial) {
    List<Object> twinArguments = new ArrayList<>(trial.onDevice.values());
    twinArguments.addAll(plan.lengths());
    Map<String, Runnable> all = new LinkedHashMap<>();
    plan.twins()
        .forEach((name, config) -> all.put(name, twins.launch(name, config, twinArguments)));
    plan.javaVersions()
        .forEach((name, kernel) -> all.put(name, () -> kernel.accept(trial.onDevice)));
    Map<String, Runnable> verified = new LinkedHashMap<>();
    all.forEach(
        (name, launch) ->
            failures.attempt(
                title + ", " + name,
                () -> {
                  trial.verify(launch);
                  verified.put(name, launch);
                }));
    return verified;
  }

  /** The versions take turns, so that a change of the GPU's clock falls on all alike. */
  static double[] millis(Runnable... versions) {
    return millis(LAUNCHES_PER_SAMPLE, versions);
  }

  static double[] millis(int launches, Runnable... versions) {
    Device device = Device.getDefault();
    double[][] samples = new double[versions.length][SAMPLES];
    try (CudaEvent start = device.createEvent();
        CudaEvent end = device.createEvent()) {
      for (int sample = -1; sample < SAMPLES; sample++) {
        for (int i = 0; i < versions.length; i++) {
          // The GPU is busy with this one while the timed ones are enqueued.
          versions[i].run();
          start.record();
          for (int launch = 0; launch < launches; launch++) {
            versions[i].run();
          }
          end.record();
          samples[i][Math.max(0, sample)] = start.elapsedTime(end).toNanos() / 1e6 / launches;
        }
      }
    }
    return Arrays.stream(samples)
        .mapToDouble(times -> Arrays.stream(times).sorted().toArray()[SAMPLES / 2])
        .toArray();
  }
}
