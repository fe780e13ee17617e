package dev.cudakernel.testing.internal;

import static java.util.Objects.requireNonNull;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What is ordered before a thread: for other threads and for blocks, up to which time. It never
 * changes, and a union shares what its sides have in common, so that passing it along a chain of
 * blocks costs a logarithm for each.
 *
 * <p>It is a binary trie. A node holds the key that its path spells, from the lowest bit up.
 */
@SuppressWarnings("ReferenceEquality")
record Known(int time, @Nullable Known even, @Nullable Known odd) {
  static final Known NOTHING = new Known(0, null, null);

  /** 0 for a key that it lacks. */
  int timeOf(long key) {
    Known next = key % 2 == 0 ? even : odd;
    return key == 0 ? time : next == null ? 0 : next.timeOf(key / 2);
  }

  Known with(long key, int later) {
    if (key == 0) {
      return later <= time ? this : new Known(later, even, odd);
    }
    Known child =
        Objects.requireNonNullElse(key % 2 == 0 ? even : odd, NOTHING).with(key / 2, later);
    return key % 2 == 0 ? new Known(time, child, odd) : new Known(time, even, child);
  }

  Known union(Known other) {
    return requireNonNull(union(this, other));
  }

  private static @Nullable Known union(@Nullable Known a, @Nullable Known b) {
    if (a == null || a == NOTHING || a == b) {
      return b == null ? a : b;
    }
    if (b == null || b == NOTHING) {
      return a;
    }
    Known even = union(a.even, b.even);
    Known odd = union(a.odd, b.odd);
    if (even == b.even && odd == b.odd && b.time >= a.time) {
      return b;
    }
    return even == a.even && odd == a.odd && a.time >= b.time
        ? a
        : new Known(Math.max(a.time, b.time), even, odd);
  }
}
