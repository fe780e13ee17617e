package dev.cudakernel.runtime.internal.cpu;

import static java.util.Objects.requireNonNull;

import dev.cudakernel.runtime.LaunchAttribute;
import dev.cudakernel.runtime.StreamFlag;
import dev.cudakernel.runtime.internal.backend.BackendGraph;
import dev.cudakernel.runtime.internal.backend.BackendPool;
import dev.cudakernel.runtime.internal.backend.BackendStream;
import dev.cudakernel.runtime.internal.backend.Failure;
import dev.cudakernel.runtime.internal.backend.Recording;
import dev.cudakernel.runtime.internal.backend.Signal;
import dev.cudakernel.runtime.internal.backend.StoredAttributes;
import dev.cudakernel.runtime.internal.backend.Upstream;
import dev.cudakernel.runtime.internal.memory.ArrayMemory;
import dev.cudakernel.runtime.internal.memory.ElementType;
import dev.cudakernel.runtime.internal.memory.HostCopy;
import dev.cudakernel.runtime.internal.memory.Memory;
import dev.cudakernel.runtime.internal.memory.Region;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** A stream of the CPU device. */
final class CpuStream extends CpuCommands implements BackendStream {
  private final TaskLine line;

  /** Null for a non-blocking stream. */
  private final @Nullable LegacyOrder order;

  private final StoredAttributes attributes = new StoredAttributes();
  private final AtomicReferenceArray<@Nullable Failure> faults = new AtomicReferenceArray<>(SLOTS);

  private final CpuFaultLog log;
  private @Nullable Upstream upstream;

  CpuStream(TaskLine line, @Nullable LegacyOrder order, CpuFaultLog log) {
    this.log = log;
    this.line = line;
    this.order = order;
  }

  private TaskLine caughtUp() {
    if (order != null) {
      order.catchUp(line);
    }
    return line;
  }

  @Override
  public void runOnHost(Runnable task) {
    caughtUp().add(task);
  }

  @Override
  public void setUpstream(Upstream next) {
    upstream = next;
  }

  @Override
  void addLaunch(Step launch, int slot) {
    long number = requireNonNull(upstream).number();
    BooleanSupplier spoiled = log.verdictOn(upstream);
    runOnHost(
        () -> {
          Failure fault = launch.run(spoiled.getAsBoolean());
          faults.set(slot, fault);
          if (fault != null) {
            log.add(number);
          }
        });
  }

  @Override
  public @Nullable Failure takeFault(int slot) {
    return faults.getAndSet(slot, null);
  }

  @Override
  public void copy(Region from, Region to) {
    if (isObjectArray(from) || isObjectArray(to)) {
      // Converting objects may throw, which the caller must see. It waits for a heap array anyway.
      signal(false, true).await();
      HostCopy.copy(from, to);
    } else {
      super.copy(from, to);
    }
  }

  private static boolean isObjectArray(Region region) {
    return region.memory() instanceof ArrayMemory<?> memory && memory.type().holdsObjects();
  }

  @Override
  public Memory allocate(BackendPool pool, ElementType<?> type, long length) {
    return pool.allocate(type, length);
  }

  @Override
  public void free(Memory memory) {}

  @Override
  public Signal signal(boolean timed, boolean blocking) {
    return caughtUp().signal();
  }

  @Override
  public Signal signalAgain(Signal spent) {
    return signal(false, false);
  }

  @Override
  public void waitFor(Signal signal) {
    runOnHost(signal::await);
  }

  @Override
  public Recording record() {
    return new CpuGraph();
  }

  @Override
  public void replay(BackendGraph graph, int slot) {
    addLaunch(((CpuGraph.Finished) graph)::run, slot);
  }

  @Override
  public boolean isIdle() {
    return line.isIdle();
  }

  @Override
  public StreamFlag flag() {
    return order == null ? StreamFlag.NON_BLOCKING : StreamFlag.DEFAULT;
  }

  @Override
  public int priority() {
    return 0;
  }

  @Override
  public long contextHandle() {
    throw CpuBackend.gpuOnly("A context's handle");
  }

  @Override
  public void setAttribute(LaunchAttribute attribute) {
    attributes.set(attribute);
  }

  @Override
  public LaunchAttribute attribute(int id) {
    return attributes.get(id);
  }

  @Override
  public void close() {
    if (order != null) {
      order.leave(line);
    }
  }
}
