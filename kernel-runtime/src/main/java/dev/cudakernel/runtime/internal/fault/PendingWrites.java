package dev.cudakernel.runtime.internal.fault;

import dev.cudakernel.runtime.internal.RangeTree;
import dev.cudakernel.runtime.internal.memory.Region;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The writes to one allocation that are not retired yet, each with what it depends on. {@link
 * SpoiledRanges} says what faults have done to the allocation, and this says what they still may
 * do. The allocation's lock guards it.
 */
public final class PendingWrites {
  /**
   * The tag of a write that a later one to the same range absorbs. Others have tags of their own.
   */
  private static final long MERGEABLE = 0;

  private static final class Write extends RangeTree.Node<Write> {
    final Ancestry ancestry;
    Timeline queue;
    long sequence;
    boolean overwrites;

    /** The region that is written, if it has gaps. */
    @Nullable Region within;

    Write(Ancestry ancestry, Timeline queue) {
      this.ancestry = ancestry;
      this.queue = queue;
    }

    @Override
    protected boolean isObsolete() {
      return queue.isRetired(sequence);
    }
  }

  private final RangeTree<Write> writes = new RangeTree<>();
  private final List<Write> found = new ArrayList<>();
  private long lastTag = MERGEABLE;

  /** Adds what a read of the region would depend on. */
  public void addAncestors(Region region, SpoiledRanges spoiled, Ancestry reader) {
    if (region.hasGaps() && spoiled.in(region.offset(), region.end()) != null) {
      region.runs().forEach(run -> addAncestors(run, spoiled, reader));
      return;
    }
    writes.collectOverlapping(region.offset(), region.end(), found);
    // Spoiled bytes stay so, but for those that a pending write is about to replace.
    boolean staysSpoiled = false;
    long reached = region.offset();
    for (int i = 0; i < found.size(); i++) {
      Write write = found.get(i);
      if (write.isObsolete()) {
        writes.remove(write);
        continue;
      } else if (!region.meets(write.from(), write.to(), write.within)) {
        continue;
      }
      reader.addAll(write.ancestry);
      if (write.overwrites) {
        staysSpoiled |= spoiled.in(reached, write.from()) != null;
        reached = Math.max(reached, write.to());
      }
    }
    if (staysSpoiled || spoiled.in(reached, region.end()) != null) {
      reader.markSpoiled();
    }
  }

  /**
   * Records a write. One that overwrites has no gaps.
   *
   * @param reads whether the writer also reads the region, so that its input covers earlier writes
   * @param input what the writer's input depends on
   */
  public void add(
      Region region,
      boolean overwrites,
      boolean reads,
      Ancestry input,
      boolean mayFault,
      Timeline queue,
      long sequence) {
    if (region.bytes() == 0
        || (!overwrites && !mayFault && !input.isSpoiled() && input.groups() == 0)) {
      return;
    }
    if (overwrites) {
      cutOut(region.offset(), region.end());
    }
    // A kernel that is launched over and over on one slice leaves one write here, not a thousand.
    Write earlier = overwrites ? null : writes.find(region.offset(), region.end(), MERGEABLE);
    Write write;
    Region within = region.ifGaps();
    boolean alike =
        earlier == null
            || (earlier.within == null
                ? within == null
                : within != null && within.isSameAs(earlier.within));
    if (earlier != null && reads && alike) {
      write = assign(earlier, input, queue, sequence, false);
    } else {
      write = copyOf(input, queue, sequence, overwrites);
      // Two shapes with the same ends are rare, and the whole range stands for both.
      write.within = alike ? within : null;
      if (earlier != null) {
        if (!earlier.isObsolete()) {
          write.ancestry.addAll(earlier.ancestry);
        }
        writes.remove(earlier);
      }
      writes.add(write, region.offset(), region.end(), overwrites ? ++lastTag : MERGEABLE);
    }
    if (mayFault) {
      write.ancestry.addOwnOperation(queue, sequence);
    }
  }

  /** Whether a fault has reached the bytes from the region's start to its end, or still may. */
  public boolean mayBeSpoiled(Region region, SpoiledRanges spoiled) {
    writes.collectOverlapping(region.offset(), region.end(), found);
    return spoiled.in(region.offset(), region.end()) != null
        || !found.stream().allMatch(Write::isObsolete);
  }

  private void cutOut(long from, long to) {
    // Adding a remainder may sweep the tree, so the search starts anew after one.
    for (boolean again = true; again; ) {
      again = false;
      writes.collectOverlapping(from, to, found);
      for (int i = 0; i < found.size() && !again; i++) {
        Write old = found.get(i);
        long start = old.from();
        long end = old.to();
        Write head = start < from && !old.isObsolete() ? copyOf(old) : null;
        Write tail = end > to && !old.isObsolete() ? copyOf(old) : null;
        writes.remove(old);
        if (head != null) {
          writes.add(head, start, from, ++lastTag);
        }
        if (tail != null) {
          writes.add(tail, to, end, ++lastTag);
        }
        again = head != null || tail != null;
      }
    }
  }

  private Write copyOf(Write write) {
    Write copy = copyOf(write.ancestry, write.queue, write.sequence, write.overwrites);
    copy.within = write.within;
    return copy;
  }

  private Write copyOf(Ancestry ancestors, Timeline queue, long sequence, boolean overwrites) {
    Write spare = writes.takeSpare();
    Write write = spare == null ? new Write(new Ancestry(ancestors.log()), queue) : spare;
    return assign(write, ancestors, queue, sequence, overwrites);
  }

  private static Write assign(
      Write write, Ancestry ancestors, Timeline queue, long sequence, boolean overwrites) {
    write.ancestry.reset(ancestors.log(), ancestors.number());
    write.ancestry.addAll(ancestors);
    write.queue = queue;
    write.sequence = sequence;
    write.overwrites = overwrites;
    return write;
  }
}
