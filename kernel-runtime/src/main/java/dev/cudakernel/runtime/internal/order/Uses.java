package dev.cudakernel.runtime.internal.order;

import dev.cudakernel.runtime.internal.backend.Failure;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** The elements that one operation touches. It is reused, so that a launch allocates nothing. */
public final class Uses {
  /** Never added to. */
  static final Uses NONE = new Uses();

  private final List<View<?>> views = new ArrayList<>();
  private final List<Access> accesses = new ArrayList<>();

  /** Distinct, and in the order of their ids: two claims that lock them so cannot deadlock. */
  private final List<Allocation> allocations = new ArrayList<>();

  private boolean held;

  /** For a caller who holds the allocations, and so may use closed ones. */
  static Uses ofHeld() {
    Uses uses = new Uses();
    uses.held = true;
    return uses;
  }

  public Uses add(View<?> view, Access access) {
    views.add(view);
    accesses.add(access);
    int at = allocations.size();
    while (at > 0 && allocations.get(at - 1).id > view.allocation().id) {
      at--;
    }
    if (at == 0 || allocations.get(at - 1) != view.allocation()) {
      allocations.add(at, view.allocation());
    }
    return this;
  }

  public void clear() {
    views.clear();
    accesses.clear();
    allocations.clear();
  }

  void forEach(BiConsumer<View<?>, Access> action) {
    for (int i = 0; i < views.size(); i++) {
      action.accept(views.get(i), accesses.get(i));
    }
  }

  /** Takes over what has been claimed, in order to settle it later. */
  void copyFrom(Uses other) {
    for (int i = 0; i < other.views.size(); i++) {
      views.add(other.views.get(i));
      accesses.add(other.accesses.get(i));
    }
  }

  /**
   * Stamps every use with an operation, or none.
   *
   * @param input is given what the operation's input depends on
   * @return null on success, or else a conflicting use that the queue must first be ordered after
   */
  @Nullable Point claim(WorkQueue queue, long sequence, Ancestry input, boolean mayFault) {
    for (int i = 0; i < allocations.size(); i++) {
      allocations.get(i).lock.lock();
    }
    try {
      for (int i = 0; i < views.size(); i++) {
        View<?> view = views.get(i);
        if (!held || view.region().memory().isBorrowed()) {
          view.requireOpen();
        }
        view.allocation().refuseKnownSpoil(view.region(), accesses.get(i));
      }
      for (int i = 0; i < views.size(); i++) {
        Point obstacle = obstacle(views.get(i), accesses.get(i), queue);
        if (obstacle != null) {
          return obstacle;
        }
      }
      for (int i = 0; i < views.size(); i++) {
        View<?> view = views.get(i);
        view.allocation().stamp(view.region(), accesses.get(i), queue, sequence);
      }
      traceAncestry(queue, sequence, input, mayFault);
      return null;
    } finally {
      for (int i = 0; i < allocations.size(); i++) {
        allocations.get(i).lock.unlock();
      }
    }
  }

  /** Looks ahead to what {@link #spoiledInput} and {@link #settle} will do if there is a fault. */
  private void traceAncestry(WorkQueue queue, long sequence, Ancestry input, boolean mayFault) {
    for (int i = 0; i < views.size(); i++) {
      Allocation allocation = views.get(i).allocation();
      if (accesses.get(i).reads) {
        allocation.pendingWrites.addAncestors(views.get(i).region(), allocation.spoils, input);
      }
    }
    for (int i = 0; i < views.size(); i++) {
      View<?> view = views.get(i);
      Access access = accesses.get(i);
      if (access.writes) {
        view.allocation()
            .pendingWrites
            .add(view.region(), access == Access.OVERWRITE, input, mayFault, queue, sequence);
      }
    }
  }

  private static @Nullable Point obstacle(View<?> view, Access access, WorkQueue queue) {
    Point unborn = view.allocation().unborn(queue);
    return unborn != null || access == Access.NONE
        ? unborn
        : view.allocation().conflict(view.region(), access.writes, queue);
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
      views.get(i).allocation().release(accesses.get(i));
    }
    clear();
  }
}
