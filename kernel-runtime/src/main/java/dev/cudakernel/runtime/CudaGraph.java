package dev.cudakernel.runtime;

import dev.cudakernel.runtime.internal.order.Graph;

/**
 * Work that {@link CudaStream#capture} has recorded, and that one call launches again. Scalar
 * arguments keep the values that they had then; slices are used as they are at each launch. The
 * graph keeps its slices alive, even closed ones, until it is closed or unreachable.
 */
public final class CudaGraph implements AutoCloseable {
  private final Graph graph;

  CudaGraph(Graph graph) {
    this.graph = graph;
  }

  /** The device that runs it. */
  public Device device() {
    return Device.of(graph.device());
  }

  /** Enqueues its work on its device's default stream. */
  public void launch() {
    launch(device().defaultStream());
  }

  /**
   * Enqueues its work on a stream of its device, after its own earlier launches. For order and
   * faults, that is one operation: a fault spoils all that the graph writes.
   */
  public void launch(CudaStream stream) {
    stream.use(graph::replay);
  }

  /**
   * The {@code CUgraph}, for tools that inspect it. Changing it has no effect on launches.
   *
   * @throws UnsupportedOperationException on the CPU device
   */
  public long handle() {
    return graph.handle();
  }

  /**
   * Releases it once its launches are done; this call does not wait for that. Closing twice does
   * nothing.
   */
  @Override
  public void close() {
    graph.close();
  }

  @Override
  public String toString() {
    return "a graph of " + graph.device();
  }
}
