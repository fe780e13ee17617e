package dev.cudakernel.runtime.internal.cuda;

import dev.cudakernel.runtime.internal.backend.BackendGraph;
import dev.cudakernel.runtime.internal.backend.Failure;
import dev.cudakernel.runtime.internal.backend.KernelCode;
import java.util.stream.Stream;
import jcuda.driver.CUgraphExec;
import jcuda.driver.JCudaDriver;
import org.jspecify.annotations.Nullable;

/** A {@code CUgraph} and its executable form. */
final class DriverGraph implements BackendGraph {
  private static final long USE_NODE_PRIORITY = 8;

  private final Context context;
  private final Handles.Graph graph;
  final GraphParts parts;
  private final CUgraphExec executable = new CUgraphExec();
  private long launches;

  DriverGraph(Context context, Handles.Graph graph, GraphParts parts) {
    this.context = context;
    this.graph = graph;
    this.parts = parts;
    context.call(
        "cuGraphInstantiate",
        () -> JCudaDriver.cuGraphInstantiate(executable, graph, USE_NODE_PRIORITY));
  }

  record Replay(GraphParts parts, long number) {
    @Nullable Failure takeFault() {
      return parts.takeFault(number);
    }

    Stream<KernelCode> kernels() {
      return parts.kernels.stream();
    }
  }

  /** {@code operation} is what a fault of this replay is logged as. */
  Replay launch(Handles.Stream stream, long operation) {
    parts.arm(launches, operation);
    context.call("cuGraphLaunch", () -> JCudaDriver.cuGraphLaunch(executable, stream));
    return new Replay(parts, launches++);
  }

  @Override
  public boolean mayFault() {
    return parts.hasFaultSlots();
  }

  @Override
  public long handle() {
    return graph.value();
  }

  @Override
  public void free() {
    context.release("cuGraphExecDestroy", () -> JCudaDriver.cuGraphExecDestroy(executable));
    context.release("cuGraphDestroy", () -> JCudaDriver.cuGraphDestroy(graph));
    parts.free();
  }
}
