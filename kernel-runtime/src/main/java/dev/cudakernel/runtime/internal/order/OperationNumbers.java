package dev.cudakernel.runtime.internal.order;

import java.util.concurrent.atomic.AtomicLong;

/**
 * Gives one queue's operations numbers that no other queue has. They come in groups of 64, so that
 * a set of them takes one bit for each. The queue's lock guards it.
 */
final class OperationNumbers {
  /** Group 0 is never used, since an empty entry of a fault log reads as its first member. */
  private static final AtomicLong LAST_GROUP = new AtomicLong();

  private long stretch = -1;
  private long group;

  long of(long sequence) {
    if (sequence / Long.SIZE != stretch) {
      stretch = sequence / Long.SIZE;
      group = LAST_GROUP.incrementAndGet();
    }
    return group * Long.SIZE + sequence % Long.SIZE;
  }
}
