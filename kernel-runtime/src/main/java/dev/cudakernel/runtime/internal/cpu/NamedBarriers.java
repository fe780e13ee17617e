package dev.cudakernel.runtime.internal.cpu;

import dev.cudakernel.internal.Demands;
import dev.cudakernel.internal.GridPlace;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The named barriers of one block. They count warps, for each of which one lane arrives. */
final class NamedBarriers {
  private final @Nullable Round[] rounds = new Round[GridPlace.BARRIERS];
  private boolean abandoned;

  /** One use of a barrier, from its first arrival until it opens. */
  private static final class Round {
    final List<Runnable> releases = new ArrayList<>();
    final int threads;
    int arrived;

    Round(int threads) {
      this.threads = threads;
    }
  }

  /**
   * Counts a warp, and never blocks.
   *
   * @param release runs when the barrier opens, which may be at once; null if the warp does not
   *     wait
   */
  synchronized void arrive(int id, int threads, @Nullable Runnable release) {
    Round round = rounds[id];
    if (round == null) {
      round = new Round(threads);
      rounds[id] = round;
    }
    Demands.that(round.threads == threads, Demands.SAME_BARRIER);
    if (release != null) {
      round.releases.add(release);
    }
    round.arrived += WarpExchange.LANES;
    if (round.arrived == threads || abandoned) {
      open(id);
    }
  }

  /** Nobody waits from now on. */
  synchronized void abandon() {
    abandoned = true;
    for (int id = 0; id < rounds.length; id++) {
      open(id);
    }
  }

  private void open(int id) {
    Round round = rounds[id];
    rounds[id] = null;
    // No iterator, since this must work with a full heap.
    for (int i = 0; round != null && i < round.releases.size(); i++) {
      round.releases.get(i).run();
    }
  }
}
