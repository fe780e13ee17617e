package dev.cudakernel.runtime.internal.order;

import dev.cudakernel.runtime.internal.backend.Failure;
import dev.cudakernel.runtime.internal.memory.Region;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The bytes of an allocation that depend on a faulted launch. */
final class Spoils {
  private record Spoil(long from, long to, Failure fault) {}

  private volatile List<Spoil> spoils = List.of();

  @Nullable Failure in(Region region) {
    List<Spoil> current = spoils;
    for (int i = 0; i < current.size(); i++) {
      Spoil spoil = current.get(i);
      if (Math.max(spoil.from, region.offset()) < Math.min(spoil.to, region.end())) {
        return spoil.fault;
      }
    }
    return null;
  }

  Spoils copy() {
    Spoils copy = new Spoils();
    copy.spoils = spoils;
    return copy;
  }

  /** Marks a region as spoiled by a fault or, with null, as sound. */
  void set(Region region, @Nullable Failure fault) {
    set(region.offset(), region.end(), fault);
  }

  void set(long from, long to, @Nullable Failure fault) {
    if ((fault == null && spoils.isEmpty()) || from == to) {
      return;
    }
    synchronized (this) {
      List<Spoil> next = new ArrayList<>();
      for (Spoil spoil : spoils) {
        if (spoil.from < from) {
          next.add(new Spoil(spoil.from, Math.min(spoil.to, from), spoil.fault));
        }
        if (spoil.to > to) {
          next.add(new Spoil(Math.max(spoil.from, to), spoil.to, spoil.fault));
        }
      }
      if (fault != null) {
        next.add(new Spoil(from, to, fault));
      }
      spoils = next;
    }
  }
}
