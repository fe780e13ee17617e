package dev.cudakernel.testing.internal;

import org.jspecify.annotations.Nullable;

/** One round of a barrier, where its threads pool what they know. */
final class Meeting {
  Known known = Known.NOTHING;

  /** A fence and its atomic operation may be on either side of a barrier, in different threads. */
  Known fenced = Known.NOTHING;

  Known met = Known.NOTHING;

  private @Nullable Meeting next;

  void add(Known more) {
    known = known.union(more);
  }

  Meeting next() {
    if (next == null) {
      next = new Meeting();
    }
    return next;
  }
}
