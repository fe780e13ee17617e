package dev.cudakernel.internal;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/**
 * An mbarrier on the CPU device. Its long holds the phase's parity, the arrivals of a phase, those
 * still to come, and the bytes still to come.
 */
public final class Phases {
  private static final VarHandle STATE = MethodHandles.arrayElementVarHandle(long[].class);
  private static final int ARRIVALS = 1;
  private static final int PENDING = 21;

  /**
   * The shift of the count of bytes. It lies in the top bits, since it is negative while a copy has
   * ended before being announced.
   */
  private static final int BYTES = 41;

  private static final long COUNT = (1 << 20) - 1;

  private Phases() {}

  public static void init(long[] barriers, int index, long arrivals) {
    STATE.setVolatile(barriers, index, arrivals << ARRIVALS | arrivals << PENDING);
  }

  public static void change(long[] barriers, int index, long arrivals, long bytes) {
    long old;
    long next;
    do {
      old = (long) STATE.getVolatile(barriers, index);
      next = old - (arrivals << PENDING) + (bytes << BYTES);
      if (next >> PENDING == 0) {
        next = (next ^ 1) | (next >> ARRIVALS & COUNT) << PENDING;
      }
    } while (!STATE.compareAndSet(barriers, index, old, next));
  }

  public static boolean hasEnded(long[] barriers, int index, int phase) {
    KernelThread.checkpoint();
    boolean ended = (((long) STATE.getVolatile(barriers, index) ^ phase) & 1) != 0;
    if (!ended) {
      KernelThread.pause(KernelThread.current());
    }
    return ended;
  }
}
