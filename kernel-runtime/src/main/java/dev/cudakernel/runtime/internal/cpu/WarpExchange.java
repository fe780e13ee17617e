package dev.cudakernel.runtime.internal.cpu;

import dev.cudakernel.internal.Lanes;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** Where the lanes of one warp meet. Lanes with different masks meet apart. */
final class WarpExchange {
  static final int LANES = 32;

  private static final class Round {
    final long[] values = new long[LANES];
    final Object[] objects = new Object[LANES];
    int arrived;
    boolean over;
  }

  private final ReentrantLock lock = new ReentrantLock();
  private final Condition ended = lock.newCondition();
  private final Map<Integer, Round> roundsByMask = new HashMap<>();
  private int alive;

  WarpExchange(int lanes) {
    alive = (int) ((1L << lanes) - 1);
  }

  Lanes exchange(int lane, int mask, long value, @Nullable Object object) {
    lock.lock();
    try {
      Round round = roundsByMask.computeIfAbsent(mask, unused -> new Round());
      round.values[lane] = value;
      round.objects[lane] = object;
      round.arrived |= 1 << lane;
      endCompleteRounds();
      while (!round.over) {
        ended.awaitUninterruptibly();
      }
      return new Lanes(round.arrived, round.values, round.objects);
    } finally {
      lock.unlock();
    }
  }

  void leave(int lane) {
    lock.lock();
    try {
      alive &= ~(1 << lane);
      endCompleteRounds();
    } finally {
      lock.unlock();
    }
  }

  /** Nobody waits from now on. */
  void abandon() {
    lock.lock();
    try {
      alive = 0;
      endCompleteRounds();
    } finally {
      lock.unlock();
    }
  }

  private void endCompleteRounds() {
    roundsByMask.forEach((mask, round) -> round.over = (mask & alive & ~round.arrived) == 0);
    if (roundsByMask.values().removeIf(round -> round.over)) {
      ended.signalAll();
    }
  }
}
