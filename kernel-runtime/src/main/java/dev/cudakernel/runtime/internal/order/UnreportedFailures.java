package dev.cudakernel.runtime.internal.order;

import dev.cudakernel.runtime.internal.backend.Failure;
import java.util.Collections;
import java.util.Set;
import java.util.TreeMap;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/** The failures of a stream that no wait has passed yet. */
final class UnreportedFailures {
  /** A wait throws only the first, so a stream that nobody waits for need not keep them all. */
  private static final int LIMIT = 64;

  private final TreeMap<Long, Failure> bySequence = new TreeMap<>();
  private final Set<Failure> known = Collections.newSetFromMap(new WeakHashMap<>());

  void add(long sequence, @Nullable Failure failure) {
    if (failure != null) {
      synchronized (this) {
        // Later work that only inherits a fault does not make the stream throw it again.
        if (!known.add(failure)) {
          return;
        }
        if (bySequence.size() == LIMIT) {
          bySequence.pollLastEntry();
        }
        bySequence.putIfAbsent(sequence, failure);
      }
    }
  }

  synchronized @Nullable Failure firstThrough(long sequence) {
    return bySequence.isEmpty() || bySequence.firstKey() > sequence
        ? null
        : bySequence.firstEntry().getValue();
  }

  /** Forgets the later ones up to there as well. */
  synchronized @Nullable Failure takeFirstThrough(long sequence) {
    Failure first = firstThrough(sequence);
    if (first != null) {
      bySequence.headMap(sequence, true).clear();
    }
    return first;
  }

  void throwFirstThrough(long sequence) {
    Failure first = takeFirstThrough(sequence);
    if (first != null) {
      throw first.toException();
    }
  }

  synchronized void throwFirstUnseen() {
    bySequence.values().removeIf(Failure::isSeen);
    throwFirstThrough(Long.MAX_VALUE);
  }
}
