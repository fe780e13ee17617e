package dev.cudakernel.runtime.internal.cuda;

import dev.cudakernel.runtime.internal.VirtualThreads;
import dev.cudakernel.runtime.internal.backend.Signal;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;
import jcuda.driver.CUevent;
import jcuda.driver.CUevent_flags;
import jcuda.driver.JCudaDriver;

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

    private Taken(Handles.Event event, int flags) {
      this.event = event;
      this.flags = flags;
    }

    Taken recordOn(Handles.Stream stream) {
      context.call("cuEventRecord", () -> JCudaDriver.cuEventRecord(event, stream));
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
      return context.isReady("cuEventQuery", () -> JCudaDriver.cuEventQuery(event));
    }

    @Override
    @SuppressWarnings("ThreadPriorityCheck")
    public void await() {
      while (yields && !hasFired()) {
        Thread.yield();
      }
      if (!VirtualThreads.isCurrent() || !hasFired()) {
        context.await("cuEventSynchronize", () -> JCudaDriver.cuEventSynchronize(event));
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
