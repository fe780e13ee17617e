package dev.cudakernel.testing.internal;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The accesses to an array's elements that a later one could still race with. */
@SuppressWarnings("EnumOrdinal") // An EnumMap for each element would double the memory.
final class Shadow {
  private static final Access.Kind[] KINDS = Access.Kind.values();

  final String name;

  private final boolean isShared;
  private final AtomicReferenceArray<@Nullable Element> elements;

  private record History(Access latest, @Nullable History earlier, Access first) {}

  /** Its monitor guards it. */
  private static final class Element {
    /** By kind, since the last plain write. */
    final @Nullable History[] histories = new History[KINDS.length];

    /** What a thread that reads it atomically may come to know. */
    volatile Known released = Known.NOTHING;

    boolean written;

    @Nullable Access rivalOf(Access access) {
      for (Access.Kind kind : KINDS) {
        History history = kind.conflictsWith(access.kind()) ? histories[kind.ordinal()] : null;
        history = withoutFollowed(history, access);
        if (history != null) {
          return history.latest;
        }
      }
      return null;
    }

    void remember(Access access) {
      written |= access.kind().writes();
      if (access.kind() == Access.Kind.WRITE) {
        Arrays.fill(histories, null);
      }
      int kind = access.kind().ordinal();
      History kept = histories[kind];
      if (kept != null && kept.first.strand().isBeyondReach(kept.first)) {
        // Whatever would race with the others will race with that one.
        histories[kind] = kept.earlier == null ? kept : new History(kept.first, null, kept.first);
      } else {
        // What would race with an access that this one follows would race with this one too.
        kept = withoutFollowed(kept, access);
        histories[kind] = new History(access, kept, kept == null ? access : kept.first);
      }
    }

    /** From the latest access that {@code next} does not follow. */
    private static @Nullable History withoutFollowed(@Nullable History history, Access next) {
      History rest = history;
      while (rest != null && next.strand().follows(rest.latest)) {
        rest = rest.earlier;
      }
      return rest;
    }
  }

  Shadow(String name, Object array, boolean isShared) {
    this.name = name;
    this.isShared = isShared;
    this.elements = new AtomicReferenceArray<>(java.lang.reflect.Array.getLength(array));
  }

  /**
   * Throws if it races. An index out of bounds is left to the JVM. {@code reads} is true of an
   * atomic update too.
   */
  void add(int index, Access access, boolean reads) {
    if (index < 0 || index >= elements.length()) {
      return;
    }
    Element element = at(index);
    synchronized (element) {
      Access rival = element.rivalOf(access);
      if (rival != null) {
        throw Reports.race(name, index, rival, access);
      }
      if (isShared && reads && !element.written) {
        access.strand().launch.unwritten.note(name, index, access);
      }
      element.remember(access);
    }
  }

  /**
   * It comes before the write, so what earlier writes released must stay for those who still read
   * them.
   */
  void release(int index, Known known) {
    if (index >= 0 && index < elements.length()) {
      Element element = at(index);
      synchronized (element) {
        element.released = element.released.union(known);
      }
    }
  }

  Known released(int index) {
    return at(index).released;
  }

  IntStream written() {
    return IntStream.range(0, elements.length())
        .filter(i -> elements.get(i) != null && at(i).written);
  }

  private Element at(int index) {
    if (elements.get(index) == null) {
      elements.compareAndSet(index, null, new Element());
    }
    return requireNonNull(elements.get(index));
  }
}
