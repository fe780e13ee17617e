package dev.cudakernel.runtime.internal.cuda;

import static java.util.Objects.requireNonNull;

import com.sun.jna.CallbackThreadInitializer;
import com.sun.jna.Native;
import dev.cudakernel.runtime.CudaException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** Runs Java tasks as host functions, through one native callback that lives for good. */
final class HostCallbacks {
  private static final Map<Long, Runnable> TASKS = new ConcurrentHashMap<>();
  private static final AtomicLong IDS = new AtomicLong();
  private static final DriverExtras.HostFunction CALLBACK =
      id -> requireNonNull(TASKS.get(id)).run();

  static {
    Native.setCallbackThreadInitializer(
        CALLBACK, new CallbackThreadInitializer(true, false, "cudakernel-host-function"));
  }

  private HostCallbacks() {}

  static void enqueueOnce(Context context, Handles.Stream stream, Runnable task) {
    long id = IDS.incrementAndGet();
    enqueue(
        context,
        stream,
        id,
        () -> {
          forget(id);
          task.run();
        });
  }

  /** For a graph, which must {@link #forget} the returned id. */
  static long enqueueForReplay(Context context, Handles.Stream stream, Runnable task) {
    long id = IDS.incrementAndGet();
    enqueue(context, stream, id, task);
    return id;
  }

  static void forget(long id) {
    TASKS.remove(id);
  }

  private static void enqueue(Context context, Handles.Stream stream, long id, Runnable task) {
    TASKS.put(id, task);
    try {
      context.call(
          "cuLaunchHostFunc", () -> DriverExtras.cuLaunchHostFunc(stream.value(), CALLBACK, id));
    } catch (CudaException e) {
      forget(id);
      throw e;
    }
  }
}
