package dev.cudakernel.runtime.internal.cuda.stream;

import static dev.cudakernel.runtime.internal.cuda.driver.Cuda.CU_STREAM_NON_BLOCKING;
import static java.util.Objects.requireNonNull;

import dev.cudakernel.runtime.LaunchAttribute;
import dev.cudakernel.runtime.LaunchAttribute.SynchronizationPolicy;
import dev.cudakernel.runtime.StreamFlag;
import dev.cudakernel.runtime.internal.Lazy;
import dev.cudakernel.runtime.internal.backend.BackendGraph;
import dev.cudakernel.runtime.internal.backend.BackendPool;
import dev.cudakernel.runtime.internal.backend.BackendStream;
import dev.cudakernel.runtime.internal.backend.KernelCode;
import dev.cudakernel.runtime.internal.backend.Launch;
import dev.cudakernel.runtime.internal.backend.Recording;
import dev.cudakernel.runtime.internal.backend.Signal;
import dev.cudakernel.runtime.internal.backend.StoredAttributes;
import dev.cudakernel.runtime.internal.cuda.driver.Context;
import dev.cudakernel.runtime.internal.cuda.driver.Events;
import dev.cudakernel.runtime.internal.cuda.driver.HostCallbacks;
import dev.cudakernel.runtime.internal.cuda.memory.DriverPool;
import dev.cudakernel.runtime.internal.fault.Failure;
import dev.cudakernel.runtime.internal.fault.Upstream;
import dev.cudakernel.runtime.internal.memory.ElementType;
import dev.cudakernel.runtime.internal.memory.HostMemory;
import dev.cudakernel.runtime.internal.memory.Memory;
import java.util.Arrays;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A {@code CUstream} that runs its work. */
public final class DriverStream extends DriverCommands
    implements BackendStream, Context.KernelsInFlight {
  private final @Nullable KernelCode[] launches = new KernelCode[SLOTS];
  private final DriverGraph.@Nullable Replay[] replays = new DriverGraph.Replay[SLOTS];
  private final Lazy<StoredAttributes> stored = new Lazy<>(StoredAttributes::new);
  private final Partials partials = new Partials(gpu);
  private @Nullable FaultSlots faults;
  private @Nullable Upstream upstream;
  private SynchronizationPolicy policy = SynchronizationPolicy.AUTO;

  public DriverStream(StartedGpu gpu, long stream) {
    super(gpu, stream);
    context.streams.add(this);
  }

  @Override
  public void launch(Launch launch, int slot) {
    launches[slot] = launch.code();
    super.launch(launch, slot);
  }

  @Override
  public void beginOperation(int slot, Upstream next) {
    upstream = next;
  }

  @Override
  long armFaultSlot(KernelCode code, int slot) {
    return slots().arm(slot, requireNonNull(upstream).number());
  }

  @Override
  UpstreamArgument upstreamOf(int slot) {
    return slots().upstreamLists.write(slot, requireNonNull(upstream));
  }

  @Override
  Partials partials() {
    return partials;
  }

  private FaultSlots slots() {
    if (faults == null) {
      FaultSlots spare = gpu.spareFaultSlots.poll();
      faults = spare == null ? new FaultSlots(gpu) : spare;
    }
    return faults;
  }

  @Override
  public @Nullable Failure takeFault(int slot) {
    KernelCode code = launches[slot];
    DriverGraph.Replay replay = replays[slot];
    Failure fault =
        replay != null
            ? replay.takeFault()
            : code == null || faults == null ? null : faults.take(slot, code);
    // Only now, because a full heap may end the call above, which is then made again.
    launches[slot] = null;
    replays[slot] = null;
    return fault;
  }

  @Override
  public Stream<String> kernelsInFlight() {
    return Stream.concat(
            Arrays.stream(launches).filter(Objects::nonNull),
            Arrays.stream(replays).filter(Objects::nonNull).flatMap(DriverGraph.Replay::kernels))
        .map(code -> code.descriptor().name());
  }

  @Override
  public void runOnHost(Runnable task) {
    var unused = gpu.services.get();
    HostCallbacks.enqueueOnce(context, stream, task);
  }

  @Override
  public Memory allocate(BackendPool pool, ElementType<?> type, long length) {
    return pool instanceof DriverPool real
        ? real.allocateOn(stream, type.bytes(length))
        : pool.allocate(type, length);
  }

  @Override
  public void free(Memory memory) {
    if (memory instanceof DriverPool.Block block) {
      block.freeOn(stream);
    }
  }

  /** Waits go through events, so these must carry the stream's policy. */
  @Override
  public Signal signal(boolean timed, boolean blocking) {
    Events.Taken event =
        gpu.events.take(timed, blocking || policy == SynchronizationPolicy.BLOCKING_SYNC);
    if (!blocking) {
      event.waitAs(policy);
    }
    return event.recordOn(stream);
  }

  @Override
  public Signal signalAgain(Signal spent) {
    if (policy == SynchronizationPolicy.AUTO && ((Events.Taken) spent).isOrdinary()) {
      return ((Events.Taken) spent).recordOn(stream);
    }
    spent.release();
    return signal(false, false);
  }

  @Override
  public void waitFor(Signal signal) {
    gpu.events.enqueueWait(stream, signal);
  }

  @Override
  public Recording record() {
    return DriverRecording.like(this);
  }

  @Override
  public void replay(BackendGraph graph, int slot) {
    DriverGraph recorded = (DriverGraph) graph;
    if (recorded.parts.needsSoundInput()) {
      recorded.parts.markInput(stream, upstreamOf(slot));
    }
    replays[slot] = recorded.launch(stream, requireNonNull(upstream).number());
  }

  @Override
  public boolean isIdle() {
    return context.isReady("cuStreamQuery", context.current().cuStreamQuery(stream));
  }

  @Override
  public StreamFlag flag() {
    int[] flags = new int[1];
    context.check("cuStreamGetFlags", context.current().cuStreamGetFlags(stream, flags));
    return (flags[0] & CU_STREAM_NON_BLOCKING) == 0 ? StreamFlag.DEFAULT : StreamFlag.NON_BLOCKING;
  }

  @Override
  public int priority() {
    int[] priority = new int[1];
    context.check("cuStreamGetPriority", context.current().cuStreamGetPriority(stream, priority));
    return priority[0];
  }

  @Override
  public long contextHandle() {
    long[] owner = new long[1];
    context.check("cuStreamGetCtx", context.current().cuStreamGetCtx(stream, owner));
    return owner[0];
  }

  @Override
  public void setAttribute(LaunchAttribute attribute) {
    if (StoredAttributes.isIgnored(attribute, gpu.properties)) {
      stored.get().set(attribute);
      return;
    }
    context.check(
        "cuStreamSetAttribute",
        context.current().cuStreamSetAttribute(stream, attribute.id(), attribute.value()));
    if (attribute instanceof SynchronizationPolicy chosen) {
      policy = chosen;
    }
  }

  @Override
  public LaunchAttribute attribute(int id) {
    LaunchAttribute fallback = stored.get().get(id);
    if (StoredAttributes.isIgnored(fallback, gpu.properties)) {
      return fallback;
    }
    byte[] value = fallback.value();
    context.check(
        "cuStreamGetAttribute", context.current().cuStreamGetAttribute(stream, id, value));
    // Until a policy is set, the driver gives one that cuda.h does not list.
    boolean unset =
        fallback instanceof SynchronizationPolicy && HostMemory.wrap(value).getInt() < 0;
    return unset ? fallback : LaunchAttribute.of(id, value);
  }

  @Override
  public void close() {
    context.streams.remove(this);
    if (faults != null) {
      faults.giveBack(gpu);
      faults = null;
    }
    partials.free();
    destroy();
  }
}
