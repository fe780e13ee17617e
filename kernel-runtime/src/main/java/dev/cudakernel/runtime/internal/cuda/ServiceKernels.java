package dev.cudakernel.runtime.internal.cuda;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.cudakernel.runtime.internal.backend.BackendStream;
import dev.cudakernel.runtime.internal.memory.Region;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import jcuda.driver.CUfunction;
import jcuda.driver.CUmodule;
import jcuda.driver.JCudaDriver;

/** The runtime's own kernels, which services.ptx describes. */
final class ServiceKernels {
  private static final int COLLECTOR_THREADS = 256;

  private final Context context;
  private final CUmodule module = new CUmodule();
  private final CUfunction collectFaults;
  private final CUfunction markSpoiled;
  private final CUfunction writeValue;
  private final CUfunction waitValue;

  ServiceKernels(Context context) {
    this.context = context;
    byte[] ptx = HostCompiler.terminated(text());
    context.call("cuModuleLoadData", () -> JCudaDriver.cuModuleLoadData(module, ptx));
    collectFaults = function("collect_faults");
    markSpoiled = function("mark_spoiled");
    writeValue = function("write_value");
    waitValue = function("wait_value");
  }

  private static String text() {
    try (InputStream in = ServiceKernels.class.getResourceAsStream("services.ptx")) {
      if (in == null) {
        throw new IllegalStateException(
            "kernel-runtime lacks services.ptx. Keep its resources when you repackage it.");
      }
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private CUfunction function(String name) {
    CUfunction function = new CUfunction();
    context.call(
        "cuModuleGetFunction", () -> JCudaDriver.cuModuleGetFunction(function, module, name));
    return function;
  }

  void collectFaults(
      Handles.Stream stream,
      long table,
      int slots,
      FaultReports reports,
      long graphLog,
      GpuFaultLog log) {
    launch(
        collectFaults,
        COLLECTOR_THREADS,
        stream,
        table,
        slots,
        reports.address(0),
        BackendStream.SLOTS,
        graphLog,
        log.address);
  }

  void markSpoiled(Handles.Stream stream, long graphLog, UpstreamArgument upstream) {
    launch(markSpoiled, 1, stream, graphLog, upstream.log, upstream.checked, upstream.launches);
  }

  void writeValue(Handles.Stream stream, Region element, long value, boolean fenced) {
    launch(writeValue, 1, stream, element.start(), element.bytes(), value, fenced ? 1 : 0);
  }

  void waitValue(Handles.Stream stream, Region element, long value, int condition) {
    launch(waitValue, 1, stream, element.start(), element.bytes(), value, condition);
  }

  private void launch(CUfunction function, int threads, Handles.Stream stream, long... arguments) {
    jcuda.Pointer[] pointers =
        Arrays.stream(arguments)
            .mapToObj(value -> jcuda.Pointer.to(new long[] {value}))
            .toArray(jcuda.Pointer[]::new);
    context.call(
        "cuLaunchKernel",
        () ->
            JCudaDriver.cuLaunchKernel(
                function, 1, 1, 1, threads, 1, 1, 0, stream, jcuda.Pointer.to(pointers), null));
  }
}
