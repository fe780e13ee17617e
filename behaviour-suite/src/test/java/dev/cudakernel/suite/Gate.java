package dev.cudakernel.suite;

import dev.cudakernel.runtime.CudaStream;
import dev.cudakernel.runtime.HostFn;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** Holds a stream up until it is opened. A gate that stays shut fails the stream's next wait. */
final class Gate {
  private final CountDownLatch latch = new CountDownLatch(1);

  private Gate() {}

  static Gate on(CudaStream stream) {
    Gate gate = new Gate();
    stream.launchHostFn(HostFn.of(gate::hold));
    return gate;
  }

  /** Gives work that should be blocked the time to show that it is not. */
  static void pause() {
    LockSupport.parkNanos(Duration.ofMillis(100).toNanos());
  }

  private void hold() {
    try {
      if (!latch.await(15, TimeUnit.SECONDS)) {
        throw new AssertionError("Something waited for a gate that it should have passed by.");
      }
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
  }

  void open() {
    latch.countDown();
  }
}
