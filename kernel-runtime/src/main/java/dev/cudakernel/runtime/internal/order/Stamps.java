package dev.cudakernel.runtime.internal.order;

import dev.cudakernel.runtime.internal.RangeTree;
import dev.cudakernel.runtime.internal.memory.Region;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The uses of one allocation that may still be in flight, each as the bytes that it touches and its
 * place in a queue. The allocation's lock guards it.
 */
final class Stamps {
  /** The latest use of some bytes by one queue. */
  private static final class Stamp extends RangeTree.Node<Stamp> {
    WorkQueue queue;
    long sequence;

    /** The region that was used, if it has gaps. */
    @Nullable Region within;

    Stamp(WorkQueue queue) {
      this.queue = queue;
    }

    @Override
    protected boolean isObsolete() {
      return queue.isRetired(sequence);
    }

    boolean meets(Region region) {
      return region.meets(from(), to(), within);
    }

    QueuePosition position() {
      return new QueuePosition(queue, sequence);
    }
  }

  // Apart, so that a read need not look at the reads of other queues.
  private final RangeTree<Stamp> reads = new RangeTree<>();
  private final RangeTree<Stamp> writes = new RangeTree<>();
  private final List<Stamp> found = new ArrayList<>();

  /**
   * A use in flight that must end before a new one starts.
   *
   * @param queue where the new use will run, or null for the calling thread
   */
  @Nullable QueuePosition firstConflict(Region region, boolean write, @Nullable WorkQueue queue) {
    QueuePosition writer = firstConflict(writes, region, queue);
    return writer != null || !write ? writer : firstConflict(reads, region, queue);
  }

  private @Nullable QueuePosition firstConflict(
      RangeTree<Stamp> tree, Region region, @Nullable WorkQueue queue) {
    if (tree.size() == 0) {
      return null;
    }
    tree.collectOverlapping(region.offset(), region.end(), found);
    for (int i = 0; i < found.size(); i++) {
      Stamp stamp = found.get(i);
      if (stamp.isObsolete()) {
        tree.remove(stamp);
      } else if (stamp.queue != queue
          && stamp.meets(region)
          && (queue == null || !queue.waitsFor(stamp.queue, stamp.sequence))) {
        return stamp.position();
      }
    }
    return null;
  }

  /** All the uses in flight that must end before the calling thread uses the region. */
  List<QueuePosition> conflicts(Region region, boolean write) {
    List<QueuePosition> positions = new ArrayList<>();
    for (RangeTree<Stamp> tree : write ? List.of(writes, reads) : List.of(writes)) {
      tree.collectOverlapping(region.offset(), region.end(), found);
      for (Stamp stamp : found) {
        if (stamp.meets(region)) {
          addIfInFlight(stamp, positions);
        }
      }
    }
    return positions;
  }

  List<QueuePosition> inFlight() {
    List<QueuePosition> positions = new ArrayList<>();
    Consumer<Stamp> collector = stamp -> addIfInFlight(stamp, positions);
    reads.forEach(collector);
    writes.forEach(collector);
    return positions;
  }

  private static void addIfInFlight(Stamp stamp, List<QueuePosition> positions) {
    if (!stamp.isObsolete()) {
      positions.add(stamp.position());
    }
  }

  /** Records a use that has no conflict. */
  void add(Region region, Access access, WorkQueue queue, long sequence) {
    // A stamp of no bytes conflicts with nothing, but tells where work is in flight.
    long end = access == Access.NONE ? region.offset() : region.end();
    RangeTree<Stamp> tree = access.writes ? writes : reads;
    Stamp stamp = tree.find(region.offset(), end, queue.id);
    Region within = access == Access.NONE ? null : region.ifGaps();
    if (stamp != null) {
      stamp.sequence = sequence;
      // Two shapes with the same ends are rare, and the whole range stands for both.
      if (stamp.within != null && (within == null || !within.isSameAs(stamp.within))) {
        stamp.within = null;
      }
    } else {
      Stamp spare = tree.takeSpare();
      stamp = spare == null ? new Stamp(queue) : spare;
      stamp.queue = queue;
      stamp.sequence = sequence;
      stamp.within = within;
      tree.add(stamp, region.offset(), end, queue.id);
    }
    if (access.writes && within == null && reads.size() + writes.size() > 1) {
      dropSuperseded(reads, stamp);
      dropSuperseded(writes, stamp);
    }
  }

  /**
   * Whatever would have to wait for a use within the write will wait for the write, which follows
   * it.
   */
  private void dropSuperseded(RangeTree<Stamp> tree, Stamp write) {
    tree.collectOverlapping(write.from(), write.to(), found);
    for (int i = 0; i < found.size(); i++) {
      Stamp old = found.get(i);
      if (old != write && old.from() >= write.from() && old.to() <= write.to()) {
        tree.remove(old);
      }
    }
  }
}
