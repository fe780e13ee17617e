package dev.cudakernel.runtime.internal.fault;

import dev.cudakernel.runtime.internal.RangeTree;
import dev.cudakernel.runtime.internal.memory.Coverage;
import dev.cudakernel.runtime.internal.memory.Region;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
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

    /** The region that the operation writes whole, or null if it may leave some of it. */
    @Nullable Region overwritten;

    /** The region that is written, if it has gaps. */
    @Nullable Region within;

    /** The regions with gaps that have been overwritten since. */
    List<Region> holes = List.of();

    Write(Ancestry ancestry, Timeline queue) {
      this.ancestry = ancestry;
      this.queue = queue;
    }

    /** Whether a reader of the region may get some of what was written. */
    boolean reaches(Region region) {
      return Coverage.leavesOut(region, from(), to(), within, holes);
    }

    /** For a region with the same ends. */
    boolean hasShapeOf(Region region) {
      return within == null ? !region.hasGaps() : within.isSameAs(region);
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
    writes.collectOverlapping(region.offset(), region.end(), found);
    // Spoiled bytes stay so, but for those that a pending write is about to replace.
    List<Region> replaced =
        spoiled.in(region.offset(), region.end()) == null ? null : new ArrayList<>();
    for (int i = 0; i < found.size(); i++) {
      Write write = found.get(i);
      if (write.isObsolete()) {
        writes.remove(write);
      } else if (write.reaches(region)) {
        reader.addAll(write.ancestry);
        if (replaced != null && write.overwritten != null) {
          replaced.add(write.overwritten);
        }
      }
    }
    if (replaced != null && spoiled.reachesOutside(region, replaced)) {
      reader.markSpoiled();
    }
  }

  /**
   * Records a write.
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
    if (overwrites && region.hasGaps()) {
      punchOut(region);
    } else if (overwrites) {
      cutOut(region.offset(), region.end());
    }
    // A kernel that is launched over and over on one slice leaves one write here, not a thousand.
    Write earlier = overwrites ? null : writes.find(region.offset(), region.end(), MERGEABLE);
    boolean merges = earlier != null && earlier.hasShapeOf(region);
    Write write;
    if (earlier != null && merges && reads) {
      write = assign(earlier, input, queue, sequence);
    } else {
      write = copyOf(input, queue, sequence);
      write.within = region.ifGaps();
      write.holes = List.of();
      write.overwritten = overwrites ? region : null;
      if (earlier != null && merges) {
        if (!earlier.isObsolete()) {
          write.ancestry.addAll(earlier.ancestry);
        }
        writes.remove(earlier);
      }
      boolean isMergeable = !overwrites && (earlier == null || merges);
      writes.add(write, region.offset(), region.end(), isMergeable ? MERGEABLE : ++lastTag);
    }
    if (mayFault) {
      write.ancestry.addOwnOperation(queue, sequence);
    }
  }

  /** Takes a region with gaps out of the earlier writes, in a time that its rows do not raise. */
  private void punchOut(Region region) {
    record Rest(Write write, long from, long to) {}

    List<Rest> rests = new ArrayList<>();
    writes.collectOverlapping(region.offset(), region.end(), found);
    for (Write old : found) {
      if (old.isObsolete() || (old.within != null && old.within.isSameAs(region))) {
        writes.remove(old);
      } else if (old.reaches(region)) {
        Write rest = copyOf(old);
        rest.holes = Stream.concat(old.holes.stream(), Stream.of(region)).toList();
        rests.add(new Rest(rest, old.from(), old.to()));
        writes.remove(old);
      }
    }
    // Adding one may sweep the tree, and so must wait until the search's results are used up.
    rests.forEach(rest -> writes.add(rest.write, rest.from, rest.to, ++lastTag));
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
    Write copy = copyOf(write.ancestry, write.queue, write.sequence);
    copy.within = write.within;
    copy.holes = write.holes;
    copy.overwritten = write.overwritten;
    return copy;
  }

  private Write copyOf(Ancestry ancestors, Timeline queue, long sequence) {
    Write spare = writes.takeSpare();
    Write write = spare == null ? new Write(new Ancestry(ancestors.log()), queue) : spare;
    return assign(write, ancestors, queue, sequence);
  }

  private static Write assign(Write write, Ancestry ancestors, Timeline queue, long sequence) {
    write.ancestry.reset(ancestors.log(), ancestors.number());
    write.ancestry.addAll(ancestors);
    write.queue = queue;
    write.sequence = sequence;
    return write;
  }
}
