package dev.cudakernel.runtime.internal.order;

import dev.cudakernel.runtime.internal.backend.Failure;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The elements that one operation touches. It is reused, so that a launch allocates nothing. */
public final class Uses {
  private final List<View<?>> views = new ArrayList<>();
  private final List<Access> accesses = new ArrayList<>();

  public Uses add(View<?> view, Access access) {
    views.add(view);
    accesses.add(access);
    return this;
  }

  public void clear() {
    views.clear();
    accesses.clear();
  }

  void copyFrom(Uses other) {
    for (int i = 0; i < other.views.size(); i++) {
      add(other.views.get(i), other.accesses.get(i));
    }
  }

  /**
   * Stamps every use with an operation, or none.
   *
   * @return null on success, or else a conflicting use that the queue must first be ordered after
   */
  @Nullable Point claim(WorkQueue queue, long sequence) {
    // Locks are taken in the order of their ids, so two claims cannot deadlock.
    for (Allocation next = after(null); next != null; next = after(next)) {
      next.lock.lock();
    }
    try {
      for (int i = 0; i < views.size(); i++) {
        View<?> view = views.get(i);
        view.requireOpen();
        view.allocation().refuseKnownSpoil(view.region(), accesses.get(i));
      }
      for (int i = 0; i < views.size(); i++) {
        View<?> view = views.get(i);
        Point conflict = view.allocation().conflict(view.region(), accesses.get(i).writes, queue);
        if (conflict != null) {
          return conflict;
        }
      }
      for (int i = 0; i < views.size(); i++) {
        View<?> view = views.get(i);
        view.allocation().stamp(view.region(), accesses.get(i).writes, queue, sequence);
      }
      return null;
    } finally {
      for (Allocation next = after(null); next != null; next = after(next)) {
        next.lock.unlock();
      }
    }
  }

  private @Nullable Allocation after(@Nullable Allocation previous) {
    Allocation next = null;
    for (int i = 0; i < views.size(); i++) {
      Allocation candidate = views.get(i).allocation();
      if ((previous == null || candidate.id > previous.id)
          && (next == null || candidate.id < next.id)) {
        next = candidate;
      }
    }
    return next;
  }

  /** The fault that spoiled something that is read here. */
  @Nullable Failure spoiledInput() {
    for (int i = 0; i < views.size(); i++) {
      View<?> view = views.get(i);
      Failure fault = accesses.get(i).reads ? view.allocation().spoils.in(view.region()) : null;
      if (fault != null) {
        return fault;
      }
    }
    return null;
  }

  /**
   * Ends the claim of an operation that ran. With a fault, all that it may have written is spoiled.
   */
  void settle(@Nullable Failure fault) {
    for (int i = 0; i < views.size(); i++) {
      View<?> view = views.get(i);
      Access access = accesses.get(i);
      if (fault != null ? access.writes : access == Access.OVERWRITE) {
        view.allocation().spoils.set(view.region(), fault);
      }
    }
    release();
  }

  /** Keeps the claim of an operation that was refused, but lets it overwrite nothing. */
  void abandon() {
    accesses.replaceAll(access -> access == Access.OVERWRITE ? Access.WRITE : access);
  }

  private void release() {
    for (int i = 0; i < views.size(); i++) {
      views.get(i).allocation().release();
    }
    clear();
  }
}
