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
      id -> requireNonNull(TASKS.remove(id)).run();

  static {
    Native.setCallbackThreadInitializer(
        CALLBACK, new CallbackThreadInitializer(true, false, "cudakernel-host-function"));
  }

  private HostCallbacks() {}

  static void enqueue(Context context, Handles.Stream stream, Runnable task) {
    long id = IDS.incrementAndGet();
    TASKS.put(id, task);
    try {
      context.call(
          "cuLaunchHostFunc", () -> DriverExtras.cuLaunchHostFunc(stream.value(), CALLBACK, id));
    } catch (CudaException e) {
      TASKS.remove(id);
      throw e;
    }
  }
}
