package dev.cudakernel.testing.internal;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The accesses to an array's elements that a later one could still race with. */
@SuppressWarnings("EnumOrdinal") // An EnumMap for each element would double the memory.
final class Shadow {
  private static final Access.Kind[] KINDS = Access.Kind.values();

  final String name;

  private final boolean isShared;
  private final @Nullable Element[] elements;

  private record History(Access latest, @Nullable History earlier) {}

  private static final class Element {
    /** By kind, since the last plain write. */
    final @Nullable History[] histories = new History[KINDS.length];

    /** What a thread that reads it atomically may come to know. */
    Known released = Known.NOTHING;

    boolean written;
  }

  Shadow(String name, Object array, boolean isShared) {
    this.name = name;
    this.isShared = isShared;
    this.elements = new Element[java.lang.reflect.Array.getLength(array)];
  }

  /**
   * Throws if it races. An index out of bounds is left to the JVM. {@code reads} is true of an
   * atomic update too.
   */
  synchronized void add(int index, Access access, boolean reads) {
    if (index < 0 || index >= elements.length) {
      return;
    }
    Element element = at(index);
    for (Access.Kind kind : KINDS) {
      for (History history =
              kind.conflictsWith(access.kind()) ? element.histories[kind.ordinal()] : null;
          history != null;
          history = history.earlier) {
        if (!access.strand().follows(history.latest)) {
          throw Reports.race(name, index, history.latest, access);
        }
      }
    }
    if (isShared && reads && !element.written) {
      access.strand().launch.unwritten.note(name, index, access);
    }
    element.written |= access.kind().writes();
    if (access.kind() == Access.Kind.WRITE) {
      Arrays.fill(element.histories, null);
    }
    // What would race with an access that this one follows would race with this one too.
    History kept = element.histories[access.kind().ordinal()];
    while (kept != null && access.strand().follows(kept.latest)) {
      kept = kept.earlier;
    }
    element.histories[access.kind().ordinal()] = new History(access, kept);
  }

  /**
   * It comes before the write, so what earlier writes released must stay for those who still read
   * them.
   */
  synchronized void release(int index, Known known) {
    if (index >= 0 && index < elements.length) {
      at(index).released = at(index).released.union(known);
    }
  }

  synchronized Known released(int index) {
    return at(index).released;
  }

  IntStream written() {
    return IntStream.range(0, elements.length).filter(i -> elements[i] != null && at(i).written);
  }

  private Element at(int index) {
    Element element = elements[index];
    if (element == null) {
      element = new Element();
      elements[index] = element;
    }
    return element;
  }
}
