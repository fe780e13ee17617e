package dev.cudakernel.runtime.internal.order;

import dev.cudakernel.runtime.internal.fault.Ancestry;
import dev.cudakernel.runtime.internal.fault.Failure;
import dev.cudakernel.runtime.internal.fault.PendingWrites;
import java.util.Arrays;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** The elements that one operation touches. It is reused, so that a launch allocates nothing. */
public final class Uses {
  private static final int INITIAL_CAPACITY = 4;

  /** Never added to. */
  static final Uses NONE = new Uses();

  // Arrays, because the type tests of lists were a tenth of a launch's cost.
  private View<?>[] views = new View<?>[INITIAL_CAPACITY];
  private Access[] accesses = new Access[INITIAL_CAPACITY];
  private int size;

  /** Distinct, and in the order of their ids: two claims that lock them so cannot deadlock. */
  private TrackedAllocation[] allocations = new TrackedAllocation[INITIAL_CAPACITY];

  private int allocationCount;

  private boolean held;

  /** For a caller who holds the allocations, and so may use closed ones. */
  static Uses ofHeld() {
    Uses uses = new Uses();
    uses.held = true;
    return uses;
  }

  public Uses add(View<?> view, Access access) {
    ensureCapacity(size + 1);
    append(view, access);
    int at = allocationCount;
    while (at > 0 && allocations[at - 1].id > view.allocation().id) {
      at--;
    }
    if (at == 0 || allocations[at - 1] != view.allocation()) {
      for (int i = allocationCount++; i > at; i--) {
        allocations[i] = allocations[i - 1];
      }
      allocations[at] = view.allocation();
    }
    return this;
  }

  private void ensureCapacity(int count) {
    if (count > views.length) {
      accesses = Arrays.copyOf(accesses, 2 * count);
      allocations = Arrays.copyOf(allocations, 2 * count);
      // Last, so that its length never promises room that a full heap has denied the others.
      views = Arrays.copyOf(views, 2 * count);
    }
  }

  private void append(View<?> view, Access access) {
    views[size] = view;
    accesses[size++] = access;
  }

  public void clear() {
    for (int i = 0; i < size; i++) {
      views[i] = null;
      allocations[i] = null;
    }
    size = 0;
    allocationCount = 0;
  }

  void forEach(BiConsumer<View<?>, Access> action) {
    for (int i = 0; i < size; i++) {
      action.accept(views[i], accesses[i]);
    }
  }

  boolean isEmpty() {
    return size == 0;
  }

  /**
   * Blocks until nothing that is in flight now conflicts with these uses, unless one is refused.
   */
  void awaitConflicts() {
    for (int i = 0; i < size; i++) {
      TrackedAllocation allocation = views[i].allocation();
      allocation.lock.lock();
      try {
        requireUsable(views[i], accesses[i]);
      } finally {
        allocation.lock.unlock();
      }
    }
    for (int i = 0; i < size; i++) {
      if (accesses[i] != Access.NONE) {
        views[i].allocation().awaitConflicts(views[i].region(), accesses[i].writes);
      }
    }
  }

  /**
   * Stamps every use with an operation, or none.
   *
   * @param input is given what the operation's input depends on
   * @param claimed is given each use that is stamped, also if a full heap then ends the call
   * @return null on success, or else a conflicting use that the queue must first be ordered after
   */
  @Nullable QueuePosition claim(
      WorkQueue queue, long sequence, Ancestry input, boolean mayFault, Uses claimed) {
    claimed.ensureCapacity(size);
    int locked = 0;
    try {
      for (; locked < allocationCount; locked++) {
        allocations[locked].lock.lock();
      }
      for (int i = 0; i < size; i++) {
        requireUsable(views[i], accesses[i]);
      }
      for (int i = 0; i < size; i++) {
        QueuePosition obstacle = obstacle(views[i], accesses[i], queue);
        if (obstacle != null) {
          return obstacle;
        }
      }
      for (int i = 0; i < size; i++) {
        View<?> view = views[i];
        view.allocation().claim(view.region(), accesses[i], queue, sequence);
        claimed.append(view, accesses[i]);
      }
      traceAncestry(queue, sequence, input, mayFault);
      return null;
    } finally {
      for (int i = 0; i < locked; i++) {
        allocations[i].lock.unlock();
      }
    }
  }

  /** The caller holds the allocation's lock. */
  private void requireUsable(View<?> view, Access access) {
    if (!held || view.region().memory().isBorrowed()) {
      view.requireOpen();
    }
    view.allocation().refuseKnownSpoil(view.region(), access);
  }

  /** Looks ahead to what {@link #spoiledInput} and {@link #settle} will do if there is a fault. */
  private void traceAncestry(WorkQueue queue, long sequence, Ancestry input, boolean mayFault) {
    for (int i = 0; i < size; i++) {
      TrackedAllocation allocation = views[i].allocation();
      if (accesses[i].reads) {
        allocation.pendingWrites.addAncestors(views[i].region(), allocation.spoiled, input);
      }
    }
    for (int i = 0; i < size; i++) {
      Access access = accesses[i];
      if (access.writes) {
        PendingWrites writes = views[i].allocation().pendingWrites;
        boolean overwrites = access == Access.OVERWRITE;
        writes.add(views[i].region(), overwrites, access.reads, input, mayFault, queue, sequence);
      }
    }
  }

  private static @Nullable QueuePosition obstacle(View<?> view, Access access, WorkQueue queue) {
    QueuePosition pendingCreation = view.allocation().pendingCreation(queue);
    return pendingCreation != null || access == Access.NONE
        ? pendingCreation
        : view.allocation().stamps.firstConflict(view.region(), access.writes, queue);
  }

  /** The fault that spoiled something that is read here. */
  @Nullable Failure spoiledInput() {
    for (int i = 0; i < size; i++) {
      View<?> view = views[i];
      Failure fault = accesses[i].reads ? view.allocation().spoiled.in(view.region()) : null;
      if (fault != null) {
        return fault;
      }
    }
    return null;
  }

  /**
   * Applies the outcome of an operation that ran. With a fault, all that it may have written is
   * spoiled.
   */
  void settle(@Nullable Failure fault) {
    for (int i = 0; i < size; i++) {
      View<?> view = views[i];
      Access access = accesses[i];
      if (fault != null ? access.writes : access == Access.OVERWRITE) {
        view.allocation().spoiled.set(view.region(), fault);
      }
    }
  }

  /** Keeps the claim of an operation that was refused, but lets it overwrite nothing. */
  void abandon() {
    for (int i = 0; i < size; i++) {
      if (accesses[i] == Access.OVERWRITE) {
        accesses[i] = Access.WRITE;
      }
    }
  }

  /** Ends each claim once, even if a full heap ends this call and it is made again. */
  void release() {
    for (int i = size - 1; i >= 0; i--) {
      TrackedAllocation allocation = views[i].allocation();
      allocation.lock.lock();
      try {
        views[i] = null;
        size = i;
        allocation.releaseClaim(accesses[i] == Access.NONE);
      } finally {
        allocation.lock.unlock();
      }
    }
  }
}
