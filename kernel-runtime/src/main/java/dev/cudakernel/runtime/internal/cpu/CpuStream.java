package dev.cudakernel.runtime.internal.cpu;

import static java.util.Objects.requireNonNull;

import dev.cudakernel.runtime.LaunchAttribute;
import dev.cudakernel.runtime.StreamFlag;
import dev.cudakernel.runtime.internal.SerialExecutor;
import dev.cudakernel.runtime.internal.backend.BackendGraph;
import dev.cudakernel.runtime.internal.backend.BackendPool;
import dev.cudakernel.runtime.internal.backend.BackendStream;
import dev.cudakernel.runtime.internal.backend.Recording;
import dev.cudakernel.runtime.internal.backend.Signal;
import dev.cudakernel.runtime.internal.backend.StoredAttributes;
import dev.cudakernel.runtime.internal.fault.Failure;
import dev.cudakernel.runtime.internal.fault.Upstream;
import dev.cudakernel.runtime.internal.memory.ArrayMemory;
import dev.cudakernel.runtime.internal.memory.ElementType;
import dev.cudakernel.runtime.internal.memory.HostCopy;
import dev.cudakernel.runtime.internal.memory.Memory;
import dev.cudakernel.runtime.internal.memory.Region;
import dev.cudakernel.runtime.internal.memory.RowsMemory;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** A stream of the CPU device. */
final class CpuStream extends CpuCommands implements BackendStream {
  private final SerialExecutor executor;

  /** Null for a non-blocking stream. */
  private final @Nullable LegacyOrder order;

  private final StoredAttributes attributes = new StoredAttributes();

  /** For each slot, a kernel's {@link Failure}, or an error that left no room to make one. */
  private final AtomicReferenceArray<@Nullable Object> faults = new AtomicReferenceArray<>(SLOTS);

  private final CpuFaultLog log;
  private @Nullable Upstream upstream;
  private int currentSlot;

  CpuStream(SerialExecutor executor, @Nullable LegacyOrder order, CpuFaultLog log) {
    this.log = log;
    this.executor = executor;
    this.order = order;
  }

  private SerialExecutor caughtUp() {
    if (order != null) {
      order.catchUp(executor);
    }
    return executor;
  }

  @Override
  public void runOnHost(Runnable task) {
    int slot = currentSlot;
    long number = requireNonNull(upstream).number();
    caughtUp()
        .add(
            () -> {
              try {
                task.run();
              } catch (Throwable e) {
                // This is most often an OutOfMemoryError, so nothing here allocates.
                faults.set(slot, e);
                log.add(number);
              }
            });
  }

  @Override
  public void beginOperation(int slot, Upstream next) {
    currentSlot = slot;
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
    Object outcome = faults.get(slot);
    Failure fault =
        outcome instanceof Throwable error
            ? Failure.ofHostCode("The CPU device", error)
            : (Failure) outcome;
    faults.set(slot, null);
    return fault;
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
    return (region.memory() instanceof ArrayMemory<?> memory && memory.type().holdsObjects())
        || (region.memory() instanceof RowsMemory<?> rows && rows.elementType().holdsObjects());
  }

  @Override
  public Memory allocate(BackendPool pool, ElementType<?> type, long length) {
    return pool.allocate(type, length);
  }

  @Override
  public void free(Memory memory) {}

  @Override
  public Signal signal(boolean timed, boolean blocking) {
    return CpuSignal.after(caughtUp());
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
    return executor.isIdle();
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
      order.leave(executor);
    }
  }
}
