package dev.cudakernel.runtime.internal.cuda.stream;

import static dev.cudakernel.runtime.internal.cuda.driver.Cuda.CU_STREAM_CAPTURE_MODE_RELAXED;

import dev.cudakernel.runtime.CudaException;
import dev.cudakernel.runtime.StreamFlag;
import dev.cudakernel.runtime.internal.backend.BackendGraph;
import dev.cudakernel.runtime.internal.backend.KernelCode;
import dev.cudakernel.runtime.internal.backend.Launch;
import dev.cudakernel.runtime.internal.backend.Recording;
import dev.cudakernel.runtime.internal.cuda.driver.Context;
import dev.cudakernel.runtime.internal.cuda.driver.HostCallbacks;

/**
 * A capture on a stream of its own, so that the user's stream goes on. The capture is relaxed: it
 * restricts no thread, and may end on another carrier than it began on.
 */
final class DriverRecording extends DriverCommands implements Recording {
  private final GraphParts parts;

  private DriverRecording(StartedGpu gpu, long stream) {
    super(gpu, stream);
    this.parts = new GraphParts(gpu);
  }

  static Recording like(DriverStream model) {
    Context context = model.context;
    DriverRecording recording =
        new DriverRecording(
            model.gpu, context.createStream(StreamFlag.NON_BLOCKING, model.priority()));
    try {
      context.check(
          "cuStreamCopyAttributes",
          context.current().cuStreamCopyAttributes(recording.stream, model.stream));
      context.check(
          "cuStreamBeginCapture",
          context.current().cuStreamBeginCapture(recording.stream, CU_STREAM_CAPTURE_MODE_RELAXED));
    } catch (CudaException e) {
      recording.destroy();
      throw e;
    }
    return recording;
  }

  @Override
  public void launch(Launch launch, int slot) {
    parts.kernels.add(launch.code());
    super.launch(launch, slot);
  }

  @Override
  long armFaultSlot(KernelCode code, int slot) {
    return parts.addFaultSlot(code);
  }

  @Override
  UpstreamArgument upstreamOf(int slot) {
    return parts.addReaderOfLog();
  }

  @Override
  Partials partials() {
    return parts.partials;
  }

  @Override
  public void runOnHost(Runnable task) {
    var unused = gpu.services.get();
    parts.hostFunctions.add(HostCallbacks.enqueueForReplay(context, stream, task));
  }

  @Override
  public BackendGraph finish() {
    try {
      parts.appendFaultCollector(stream);
    } catch (RuntimeException e) {
      discard();
      throw e;
    }
    long[] graph = new long[1];
    try {
      context.check("cuStreamEndCapture", context.current().cuStreamEndCapture(stream, graph));
      return new DriverGraph(context, graph[0], parts);
    } catch (CudaException e) {
      drop(graph[0]);
      throw e;
    } finally {
      destroy();
    }
  }

  @Override
  public void discard() {
    long[] graph = new long[1];
    // The capture may be broken, and the caller has a better error than that.
    var unused = context.current().cuStreamEndCapture(stream, graph);
    drop(graph[0]);
    destroy();
  }

  private void drop(long graph) {
    if (graph != 0) {
      context.release("cuGraphDestroy", context.current().cuGraphDestroy(graph));
    }
    parts.free();
  }
}
