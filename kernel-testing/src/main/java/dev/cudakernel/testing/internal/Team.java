package dev.cudakernel.testing.internal;

import static java.util.Objects.requireNonNull;

import dev.cudakernel.Warp;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A block: where its threads wait, and whether they can go on. The launch's monitor guards it. */
final class Team {
  final long key;
  final List<Integer> index;
  final Meeting firstMeeting = new Meeting();
  final List<Object> sharedArrays = new ArrayList<>();

  /** Whether another block may come to know of what it did. */
  volatile boolean published;

  volatile boolean over;

  private final @Nullable Strand[] strands;

  /** Where each waits, if it does. */
  private final @Nullable Frame[] places;

  private final WarpState[] warps;
  private int living;
  private int atBarrier;
  private @Nullable Strand firstAtBarrier;

  /** One that came to the kernel's end, and not to a return that excuses it. */
  private @Nullable Strand ended;

  /** Each int has a bit for each lane. */
  private static final class WarpState {
    final Map<Integer, Round> roundsByMask = new HashMap<>();
    int living;
    int waiting;

    /** Those that came to the kernel's end, and not to a return that excuses them. */
    int ended;
  }

  /** One call of a warp. */
  static final class Round {
    final Meeting meeting = new Meeting();
    private final Strand first;
    private final Frame call;
    private final int mask;
    private int arrived;

    private Round(Strand first, Frame call, int mask) {
      this.first = first;
      this.call = call;
      this.mask = mask;
    }
  }

  Team(long key, List<Integer> index, int threads) {
    this.key = key;
    this.index = index;
    this.living = threads;
    this.strands = new Strand[threads];
    this.places = new Frame[threads];
    this.warps =
        Stream.generate(WarpState::new)
            .limit((threads - 1) / Warp.SIZE + 1)
            .toArray(WarpState[]::new);
    IntStream.range(0, threads).forEach(rank -> warps[rank / Warp.SIZE].living |= 1 << rank);
  }

  void join(Strand strand) {
    strands[strand.rank] = strand;
  }

  void arriveAtBarrier(Strand strand, Frame call) {
    if (firstAtBarrier == null) {
      firstAtBarrier = strand;
    } else if (!call.equals(places[firstAtBarrier.rank])) {
      throw Reports.differentBarriers(
          firstAtBarrier, requireNonNull(places[firstAtBarrier.rank]), strand, call);
    }
    atBarrier++;
    settle(startWaiting(strand, call), strand);
  }

  Round arriveInWarp(Strand strand, Frame call, int mask) {
    WarpState warp = startWaiting(strand, call);
    Round round = warp.roundsByMask.computeIfAbsent(mask, unused -> new Round(strand, call, mask));
    // CUDA lets lanes meet from different calls only if all are syncs.
    if (!call.equals(round.call) && !(call.isWarpSync() && round.call.isWarpSync())) {
      throw Reports.absentLane(round.first, round.call, mask, strand, "is at " + call);
    }
    round.arrived |= 1 << strand.rank;
    settle(warp, strand);
    return round;
  }

  /** Whether it was the last. */
  boolean leave(Strand strand, boolean excused) {
    WarpState warp = warps[strand.rank / Warp.SIZE];
    warp.living &= ~(1 << strand.rank);
    warp.ended |= excused ? 0 : 1 << strand.rank;
    ended = excused ? ended : strand;
    living--;
    settle(warp, strand);
    over = living == 0;
    return over;
  }

  private WarpState startWaiting(Strand strand, Frame call) {
    places[strand.rank] = call;
    WarpState warp = warps[strand.rank / Warp.SIZE];
    warp.waiting |= 1 << strand.rank;
    return warp;
  }

  /** Ends the waits that are complete, and throws if one never can be. */
  private void settle(WarpState warp, Strand latest) {
    int base = latest.rank / Warp.SIZE * Warp.SIZE;
    for (Round round : List.copyOf(warp.roundsByMask.values())) {
      if ((round.mask & warp.ended) != 0) {
        throw absent(round, base, warp.ended, "has gone past it to the kernel's end");
      }
      if (round.arrived == (round.mask & warp.living)) {
        warp.roundsByMask.remove(round.mask);
        warp.waiting &= ~round.arrived;
      }
    }
    if (warp.waiting == warp.living && !warp.roundsByMask.isEmpty()) {
      Round round = warp.roundsByMask.values().iterator().next();
      int missing = round.mask & warp.living & ~round.arrived;
      throw absent(
          round,
          base,
          missing,
          "waits at " + places[base + Integer.numberOfTrailingZeros(missing)]);
    }
    if (firstAtBarrier != null && ended != null) {
      throw Reports.skippedBarrier(
          firstAtBarrier, requireNonNull(places[firstAtBarrier.rank]), ended);
    }
    if (atBarrier == living) {
      atBarrier = 0;
      firstAtBarrier = null;
      Stream.of(warps).forEach(each -> each.waiting = 0);
    }
  }

  private RuntimeException absent(Round round, int base, int lanes, String instead) {
    return Reports.absentLane(
        round.first,
        round.call,
        round.mask,
        requireNonNull(strands[base + Integer.numberOfTrailingZeros(round.mask & lanes)]),
        instead);
  }
}
