package dev.cudakernel.runtime.internal.order;

import static java.util.Objects.requireNonNull;

import dev.cudakernel.runtime.internal.backend.Failure;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** The failures of a stream that no wait has passed yet. */
final class UnreportedFailures {
  /** A wait throws only the first, so a stream that nobody waits for need not keep them all. */
  private static final int LIMIT = 64;

  record Entry(long sequence, Failure failure) {}

  /** In the order of their operations. */
  private final List<Entry> entries = new ArrayList<>();

  private final Set<Failure> known = Collections.newSetFromMap(new WeakHashMap<>());

  void add(long sequence, @Nullable Failure failure) {
    if (failure != null) {
      synchronized (this) {
        // Later work that only inherits a fault does not make the stream throw it again.
        if (known.add(failure)) {
          putBack(List.of(new Entry(sequence, failure)));
        }
      }
    }
  }

  synchronized void putBack(List<Entry> taken) {
    entries.addAll(taken);
    entries.sort(Comparator.comparingLong(Entry::sequence));
    entries.subList(Math.min(LIMIT, entries.size()), entries.size()).clear();
  }

  synchronized List<Entry> through(long sequence) {
    return entries.isEmpty()
        ? List.of()
        : entries.stream().filter(entry -> entry.sequence <= sequence).toList();
  }

  synchronized List<Entry> takeThrough(long sequence) {
    List<Entry> taken = through(sequence);
    entries.subList(0, taken.size()).clear();
    return taken;
  }

  /**
   * The first failure. Later faults live on in what they spoiled, but what host code threw would be
   * lost, so it is added.
   */
  static @Nullable RuntimeException describe(List<Entry> failures) {
    if (failures.isEmpty()) {
      return null;
    }
    RuntimeException first = failures.get(0).failure.describe();
    failures.stream()
        .skip(1)
        .map(entry -> entry.failure.describe())
        .filter(CompletionException.class::isInstance)
        .forEach(first::addSuppressed);
    return first;
  }

  void throwFirstThrough(long sequence) {
    List<Entry> taken = takeThrough(sequence);
    if (!taken.isEmpty()) {
      taken.get(0).failure.markSeen();
      throw requireNonNull(describe(taken));
    }
  }

  synchronized void throwFirstUnseen() {
    entries.removeIf(entry -> entry.failure.isSeen());
    throwFirstThrough(Long.MAX_VALUE);
  }
}
