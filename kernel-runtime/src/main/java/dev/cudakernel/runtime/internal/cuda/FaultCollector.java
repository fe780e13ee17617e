package dev.cudakernel.runtime.internal.cuda;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.cudakernel.runtime.internal.backend.BackendPool;
import dev.cudakernel.runtime.internal.backend.BackendStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.LongStream;
import jcuda.driver.CUmodule;
import jcuda.driver.JCudaDriver;

/**
 * The kernel of collect.ptx, which ends each graph that can fault, and the memory that it needs.
 */
final class FaultCollector {
  private static final int THREADS = 256;

  /** Apart from the user's pools, whose figures it would blur. */
  final BackendPool pool;

  private final Context context;
  private final Allocator allocator;
  private final Handles.Function function = new Handles.Function();

  /** Freeing pinned memory waits for the whole device, so closed graphs leave theirs here. */
  private final Queue<FaultReports> spare = new ConcurrentLinkedQueue<>();

  FaultCollector(Context context, Allocator allocator) {
    this.context = context;
    this.allocator = allocator;
    CUmodule module = new CUmodule();
    byte[] ptx = HostCompiler.terminated(text());
    context.call("cuModuleLoadData", () -> JCudaDriver.cuModuleLoadData(module, ptx));
    context.call(
        "cuModuleGetFunction",
        () -> JCudaDriver.cuModuleGetFunction(function, module, "collect_faults"));
    pool = allocator.createPool();
    pool.setReleaseThreshold(Long.MAX_VALUE);
  }

  private static String text() {
    try (InputStream in = FaultCollector.class.getResourceAsStream("collect.ptx")) {
      if (in == null) {
        throw new IllegalStateException(
            "kernel-runtime lacks collect.ptx. Keep its resources when you repackage it.");
      }
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  FaultReports takeReports() {
    FaultReports reports = spare.poll();
    return reports == null ? new FaultReports(allocator) : reports;
  }

  void giveBack(FaultReports reports) {
    spare.add(reports);
  }

  void launch(Handles.Stream stream, long table, int slots, FaultReports reports) {
    jcuda.Pointer[] arguments =
        LongStream.of(table, slots, reports.address(0), BackendStream.SLOTS)
            .mapToObj(value -> jcuda.Pointer.to(new long[] {value}))
            .toArray(jcuda.Pointer[]::new);
    context.call(
        "cuLaunchKernel",
        () ->
            JCudaDriver.cuLaunchKernel(
                function, 1, 1, 1, THREADS, 1, 1, 0, stream, jcuda.Pointer.to(arguments), null));
  }
}
