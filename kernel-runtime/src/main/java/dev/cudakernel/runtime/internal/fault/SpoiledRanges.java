package dev.cudakernel.runtime.internal.fault;

import dev.cudakernel.runtime.internal.memory.Coverage;
import dev.cudakernel.runtime.internal.memory.Region;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The bytes of an allocation that depend on a faulted launch. */
public final class SpoiledRanges {
  private record Range(long to, Failure fault) {}

  /** By their starts. They do not overlap. Null until there is one, which for most is never. */
  private volatile @Nullable NavigableMap<Long, Range> ranges;

  /** The fault behind the region's first spoiled byte, or null if all of it is sound. */
  public @Nullable Failure in(Region region) {
    Failure first = in(region.offset(), region.end());
    return first == null || !region.hasGaps()
        ? first
        : region.runs().map(this::in).filter(Objects::nonNull).findFirst().orElse(null);
  }

  /** Whether the region has a spoiled byte that is in none of some others. */
  synchronized boolean reachesOutside(Region region, List<Region> others) {
    NavigableMap<Long, Range> known = ranges;
    if (known == null) {
      return false;
    }
    long first = Objects.requireNonNullElse(known.floorKey(region.offset()), region.offset());
    return known.subMap(first, region.end()).entrySet().stream()
        .anyMatch(
            range -> Coverage.leavesOut(region, range.getKey(), range.getValue().to, null, others));
  }

  @Nullable Failure in(long from, long to) {
    NavigableMap<Long, Range> known = ranges;
    if (known == null || from >= to) {
      return null;
    }
    synchronized (this) {
      Map.Entry<Long, Range> first = known.floorEntry(from);
      if (first == null || first.getValue().to <= from) {
        first = known.higherEntry(from);
      }
      return first != null && first.getKey() < to ? first.getValue().fault : null;
    }
  }

  /** Marks a region as spoiled by a fault or, with null, as sound. */
  public void set(Region region, @Nullable Failure fault) {
    if (fault == null ? in(region.offset(), region.end()) == null : region.bytes() == 0) {
      return;
    }
    if (region.hasGaps()) {
      region.runs().forEach(run -> set(run, fault));
    } else {
      set(region.offset(), region.end(), fault);
    }
  }

  private synchronized void set(long from, long to, @Nullable Failure fault) {
    NavigableMap<Long, Range> known = ranges == null ? new TreeMap<>() : ranges;
    splitAt(known, to);
    splitAt(known, from);
    if (fault != null) {
      known.put(from, new Range(to, fault));
    }
    known.subMap(from, fault == null, to, false).clear();
    ranges = known.isEmpty() ? null : known;
  }

  private static void splitAt(NavigableMap<Long, Range> known, long offset) {
    Map.Entry<Long, Range> before = known.lowerEntry(offset);
    if (before != null && before.getValue().to > offset) {
      Range head = new Range(offset, before.getValue().fault);
      known.put(offset, before.getValue());
      known.put(before.getKey(), head);
    }
  }
}
