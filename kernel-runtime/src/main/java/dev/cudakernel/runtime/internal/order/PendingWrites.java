package dev.cudakernel.runtime.internal.order;

import dev.cudakernel.runtime.internal.memory.Region;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The writes to one allocation that are not retired yet, each with what it depends on. {@link
 * Spoils} says what faults have done to the allocation, and this says what they still may do. The
 * allocation's lock guards it.
 */
final class PendingWrites {
  private static final class Write {
    final Ancestry ancestry;
    WorkQueue queue;
    long sequence;
    long from;
    long to;
    boolean overwrites;

    Write(Ancestry ancestry, WorkQueue queue) {
      this.ancestry = ancestry;
      this.queue = queue;
    }

    boolean overlaps(Region region) {
      return Math.max(from, region.offset()) < Math.min(to, region.end());
    }
  }

  private final List<Write> writes = new ArrayList<>();
  private @Nullable Write spare;

  /** Adds what a read of the region would depend on. */
  void addAncestors(Region region, Spoils spoils, Ancestry reader) {
    dropRetired();
    for (int i = 0; i < writes.size(); i++) {
      if (writes.get(i).overlaps(region)) {
        reader.addAll(writes.get(i).ancestry);
      }
    }
    if (spoils.in(region) != null) {
      Spoils lasting = spoils.copy();
      for (Write write : writes) {
        if (write.overwrites) {
          lasting.set(write.from, write.to, null);
        }
      }
      if (lasting.in(region) != null) {
        reader.markSpoiled();
      }
    }
  }

  /**
   * Records a write.
   *
   * @param input what the writer's input depends on
   */
  void add(
      Region region,
      boolean overwrites,
      Ancestry input,
      boolean mayFault,
      WorkQueue queue,
      long sequence) {
    dropRetired();
    if (overwrites) {
      cutOut(region);
    } else if (!mayFault && !input.isSpoiled() && input.groups() == 0) {
      return;
    }
    Write write = copyOf(input, queue, sequence, region.offset(), region.end(), overwrites);
    if (mayFault) {
      write.ancestry.addOwnOperation(queue, sequence);
    }
    // A kernel that is launched over and over on one slice leaves one write here, not a thousand.
    for (int i = writes.size() - 1; i >= 0 && !overwrites; i--) {
      Write earlier = writes.get(i);
      if (!earlier.overwrites && earlier.from == write.from && earlier.to == write.to) {
        write.ancestry.addAll(earlier.ancestry);
        spare = writes.remove(i);
      }
    }
    writes.add(write);
  }

  private void cutOut(Region region) {
    for (int i = writes.size() - 1; i >= 0; i--) {
      Write old = writes.get(i);
      if (!old.overlaps(region)) {
        continue;
      }
      if (old.to > region.end()) {
        writes.add(
            copyOf(old.ancestry, old.queue, old.sequence, region.end(), old.to, old.overwrites));
      }
      old.to = region.offset();
      if (old.from >= old.to) {
        spare = writes.remove(i);
      }
    }
  }

  private Write copyOf(
      Ancestry ancestors, WorkQueue queue, long sequence, long from, long to, boolean overwrites) {
    Write write = spare == null ? new Write(new Ancestry(ancestors.log()), queue) : spare;
    spare = null;
    write.ancestry.reset(ancestors.log(), ancestors.number());
    write.ancestry.addAll(ancestors);
    write.queue = queue;
    write.sequence = sequence;
    write.from = from;
    write.to = to;
    write.overwrites = overwrites;
    return write;
  }

  private void dropRetired() {
    for (int i = writes.size() - 1; i >= 0; i--) {
      if (writes.get(i).queue.isRetired(writes.get(i).sequence)) {
        spare = writes.remove(i);
      }
    }
  }
}
