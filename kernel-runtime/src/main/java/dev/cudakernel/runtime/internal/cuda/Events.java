package dev.cudakernel.runtime.internal.cuda;

import dev.cudakernel.runtime.internal.backend.Signal;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import jcuda.driver.CUevent;
import jcuda.driver.CUevent_flags;
import jcuda.driver.JCudaDriver;

/** The driver's events, as signals. They are reused, and never destroyed. */
final class Events {
  private final Context context;
  private final Queue<CUevent> spareTimed = new ConcurrentLinkedQueue<>();
  private final Queue<CUevent> spareUntimed = new ConcurrentLinkedQueue<>();

  Events(Context context) {
    this.context = context;
  }

  Signal record(Handles.Stream stream, boolean timed) {
    Queue<CUevent> spares = timed ? spareTimed : spareUntimed;
    CUevent spare = spares.poll();
    CUevent event = spare == null ? create(timed) : spare;
    context.call("cuEventRecord", () -> JCudaDriver.cuEventRecord(event, stream));
    return new Recording(context, event, spares);
  }

  private CUevent create(boolean timed) {
    CUevent event = new CUevent();
    int flags = timed ? CUevent_flags.CU_EVENT_DEFAULT : CUevent_flags.CU_EVENT_DISABLE_TIMING;
    context.call("cuEventCreate", () -> JCudaDriver.cuEventCreate(event, flags));
    return event;
  }

  void enqueueWait(Handles.Stream stream, Signal signal) {
    CUevent event = ((Recording) signal).event;
    context.call("cuStreamWaitEvent", () -> JCudaDriver.cuStreamWaitEvent(stream, event, 0));
  }

  private record Recording(Context context, CUevent event, Queue<CUevent> spares)
      implements Signal {
    @Override
    public boolean hasFired() {
      return Status.isReady("cuEventQuery", context.status(() -> JCudaDriver.cuEventQuery(event)));
    }

    @Override
    public void await() {
      context.call("cuEventSynchronize", () -> JCudaDriver.cuEventSynchronize(event));
    }

    @Override
    public long nanosSince(Signal start) {
      float[] millis = new float[1];
      context.call(
          "cuEventElapsedTime",
          () -> JCudaDriver.cuEventElapsedTime(millis, ((Recording) start).event, event));
      return Math.round(millis[0] * 1e6);
    }

    /** A wait that is already enqueued is not affected by the event's next recording. */
    @Override
    public void release() {
      spares.add(event);
    }
  }
}
