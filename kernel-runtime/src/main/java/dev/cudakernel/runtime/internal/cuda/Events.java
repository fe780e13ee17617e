package dev.cudakernel.runtime.internal.cuda;

import dev.cudakernel.runtime.internal.VirtualThreads;
import dev.cudakernel.runtime.internal.backend.Signal;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.IntSupplier;
import java.util.stream.Stream;
import jcuda.driver.CUevent;
import jcuda.driver.CUevent_flags;
import jcuda.driver.JCudaDriver;
import org.jspecify.annotations.Nullable;

/** The driver's events, as signals. They are reused, and never destroyed. */
final class Events {
  private final Context context;

  /** By their {@code CUevent_flags}. */
  private final List<Queue<Handles.Event>> spares =
      Stream.<Queue<Handles.Event>>generate(ConcurrentLinkedQueue::new).limit(4).toList();

  Events(Context context) {
    this.context = context;
  }

  /** An event that is still to be recorded. */
  Taken take(boolean timed, boolean blocking) {
    int flags =
        (timed ? 0 : CUevent_flags.CU_EVENT_DISABLE_TIMING)
            | (blocking ? CUevent_flags.CU_EVENT_BLOCKING_SYNC : 0);
    Handles.Event spare = spares.get(flags).poll();
    return new Taken(spare == null ? create(flags) : spare, flags);
  }

  private Handles.Event create(int flags) {
    Handles.Event event = new Handles.Event();
    context.call("cuEventCreate", () -> JCudaDriver.cuEventCreate(event, flags));
    return event;
  }

  void enqueueWait(Handles.Stream stream, Signal signal) {
    CUevent event = ((Taken) signal).event;
    context.call("cuStreamWaitEvent", () -> JCudaDriver.cuStreamWaitEvent(stream, event, 0));
  }

  final class Taken implements Signal {
    private final Handles.Event event;
    private final int flags;
    private boolean yields;

    // Made once, since the launch path records and asks about events, and must allocate nothing.
    private final IntSupplier query;
    private final IntSupplier synchronize;
    private final IntSupplier record;
    private Handles.@Nullable Stream stream;

    private Taken(Handles.Event event, int flags) {
      this.event = event;
      this.flags = flags;
      this.query = () -> JCudaDriver.cuEventQuery(event);
      this.synchronize = () -> JCudaDriver.cuEventSynchronize(event);
      this.record = () -> JCudaDriver.cuEventRecord(event, stream);
    }

    boolean isOrdinary() {
      return flags == CUevent_flags.CU_EVENT_DISABLE_TIMING && !yields;
    }

    Taken recordOn(Handles.Stream target) {
      stream = target;
      context.call("cuEventRecord", record);
      return this;
    }

    /**
     * Makes a thread that waits give way to others, which the driver does only for whole streams.
     */
    void yieldWhileWaiting() {
      yields = true;
    }

    @Override
    public boolean hasFired() {
      return context.isReady("cuEventQuery", query);
    }

    @Override
    @SuppressWarnings("ThreadPriorityCheck")
    public void await() {
      while (yields && !hasFired()) {
        Thread.yield();
      }
      if (!VirtualThreads.isCurrent() || !hasFired()) {
        context.await("cuEventSynchronize", synchronize);
      }
    }

    @Override
    public long nanosSince(Signal start) {
      float[] millis = new float[1];
      context.call(
          "cuEventElapsedTime",
          () -> JCudaDriver.cuEventElapsedTime(millis, ((Taken) start).event, event));
      return Math.round(millis[0] * 1e6);
    }

    @Override
    public long handle() {
      return event.value();
    }

    /** A wait that is already enqueued is not affected by the event's next recording. */
    @Override
    public void release() {
      spares.get(flags).add(event);
    }
  }
}
