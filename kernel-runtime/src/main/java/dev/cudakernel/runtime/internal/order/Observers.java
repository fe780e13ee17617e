package dev.cudakernel.runtime.internal.order;

import dev.cudakernel.runtime.internal.Background;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentSkipListMap;

/** The callbacks and futures of one queue. They run one at a time, in the order of their calls. */
final class Observers {
  /** The last observer at each point that has unfinished ones. */
  private final ConcurrentSkipListMap<Long, CompletableFuture<?>> pending =
      new ConcurrentSkipListMap<>();

  private CompletableFuture<?> last = CompletableFuture.completedFuture(null);

  /** Adds an action that does not throw. The caller holds the queue's lock. */
  void add(long sequence, Runnable action) {
    CompletableFuture<?> next = last.thenRunAsync(action, Background.THREADS);
    last = next;
    pending.put(sequence, next);
    var unused = next.thenRun(() -> pending.remove(sequence, next));
  }

  /** Lets those who asked first have their turn before a wait takes a failure. */
  void awaitThrough(long sequence) {
    Map.Entry<Long, CompletableFuture<?>> latest = pending.floorEntry(sequence);
    if (latest != null) {
      latest.getValue().join();
    }
  }
}
