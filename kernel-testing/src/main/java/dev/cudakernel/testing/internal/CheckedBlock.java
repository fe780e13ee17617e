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
final class CheckedBlock {
  final long key;
  final List<Integer> index;
  final BarrierRound firstBarrier = new BarrierRound();
  final List<Object> sharedArrays = new ArrayList<>();

  /** Whether the block has released a clock that another block could acquire. */
  volatile boolean published;

  volatile boolean finished;

  private final @Nullable CheckedThread[] threads;

  /** By rank, the call at which each thread last waited. */
  private final @Nullable Frame[] places;

  private final WarpState[] warps;
  private final Map<Integer, NamedRound> namedRounds = new HashMap<>();
  private int running;
  private int atBarrier;
  private @Nullable CheckedThread firstAtBarrier;

  /** A thread that ran to the kernel's end. Unlike an early return, that may not skip a barrier. */
  private @Nullable CheckedThread ended;

  /** Each int has a bit for each lane. */
  private static final class WarpState {
    final Map<Integer, WarpCall> roundsByMask = new HashMap<>();
    int running;
    int waiting;

    /** The lane that waits at a named barrier for the warp. */
    int atNamedBarrier;

    /** The lanes that ran to the kernel's end, and did not return early. */
    int ended;
  }

  /** One use of a named barrier, from its first arrival until it opens. */
  private static final class NamedRound {
    final BarrierRound barrierRound = new BarrierRound();
    final List<CheckedThread> waiting = new ArrayList<>();
    int missingThreads;

    NamedRound(int threads) {
      missingThreads = threads;
    }
  }

  /** One collective call of a warp, such as a shuffle, and the lanes that have reached it. */
  static final class WarpCall {
    final BarrierRound barrierRound = new BarrierRound();
    private final CheckedThread first;
    private final Frame call;
    private final int mask;
    private int arrived;

    private WarpCall(CheckedThread first, Frame call, int mask) {
      this.first = first;
      this.call = call;
      this.mask = mask;
    }
  }

  CheckedBlock(long key, List<Integer> index, int size) {
    this.key = key;
    this.index = index;
    this.running = size;
    this.threads = new CheckedThread[size];
    this.places = new Frame[size];
    this.warps =
        Stream.generate(WarpState::new).limit((size - 1) / Warp.SIZE + 1).toArray(WarpState[]::new);
    IntStream.range(0, size).forEach(rank -> warps[rank / Warp.SIZE].running |= 1 << rank);
  }

  void join(CheckedThread thread) {
    threads[thread.rank] = thread;
  }

  void arriveAtBarrier(CheckedThread thread, Frame call) {
    if (firstAtBarrier == null) {
      firstAtBarrier = thread;
    } else if (!call.equals(places[firstAtBarrier.rank])) {
      throw Reports.differentBarriers(
          firstAtBarrier, requireNonNull(places[firstAtBarrier.rank]), thread, call);
    }
    atBarrier++;
    resolveWaits(startWaiting(thread, call), thread);
  }

  WarpCall arriveInWarp(CheckedThread thread, Frame call, int mask) {
    WarpState warp = startWaiting(thread, call);
    WarpCall round =
        warp.roundsByMask.computeIfAbsent(mask, unused -> new WarpCall(thread, call, mask));
    // CUDA lets lanes meet from different calls only if all are syncs.
    if (!call.equals(round.call) && !(call.isWarpSync() && round.call.isWarpSync())) {
      throw Reports.absentLane(round.first, round.call, mask, thread, "is at " + call);
    }
    round.arrived |= 1 << thread.rank;
    resolveWaits(warp, thread);
    return round;
  }

  /** Counts the warp of a thread. */
  BarrierRound arriveAtNamedBarrier(
      CheckedThread thread, Frame call, int id, int count, boolean waits) {
    NamedRound round = namedRounds.computeIfAbsent(id, unused -> new NamedRound(count));
    if (waits) {
      places[thread.rank] = call;
      warps[thread.rank / Warp.SIZE].atNamedBarrier = 1 << thread.rank;
      round.waiting.add(thread);
    }
    round.missingThreads -= Warp.SIZE;
    if (round.missingThreads == 0) {
      namedRounds.remove(id);
      round.waiting.forEach(each -> warps[each.rank / Warp.SIZE].atNamedBarrier = 0);
    }
    requireProgressAtNamedBarriers();
    return round.barrierRound;
  }

  /** Throws if a warp waits at a named barrier, and no thread is left that could open it. */
  private void requireProgressAtNamedBarriers() {
    if (namedRounds.isEmpty()
        || Stream.of(warps)
            .anyMatch(each -> (each.waiting | each.atNamedBarrier) != each.running)) {
      return;
    }
    namedRounds.forEach(
        (id, round) -> {
          if (!round.waiting.isEmpty()) {
            CheckedThread first = round.waiting.get(0);
            throw Reports.closedBarrier(
                first, requireNonNull(places[first.rank]), id, round.missingThreads);
          }
        });
  }

  /** Notes that a thread has ended, and tells whether it was the block's last. */
  boolean leave(CheckedThread thread, boolean returnedEarly) {
    WarpState warp = warps[thread.rank / Warp.SIZE];
    warp.running &= ~(1 << thread.rank);
    warp.ended |= returnedEarly ? 0 : 1 << thread.rank;
    ended = returnedEarly ? ended : thread;
    running--;
    resolveWaits(warp, thread);
    finished = running == 0;
    return finished;
  }

  private WarpState startWaiting(CheckedThread thread, Frame call) {
    places[thread.rank] = call;
    WarpState warp = warps[thread.rank / Warp.SIZE];
    warp.waiting |= 1 << thread.rank;
    return warp;
  }

  /** Ends the waits that are complete, and throws if one never can be. */
  private void resolveWaits(WarpState warp, CheckedThread latest) {
    int base = latest.rank / Warp.SIZE * Warp.SIZE;
    for (WarpCall round : List.copyOf(warp.roundsByMask.values())) {
      if ((round.mask & warp.ended) != 0) {
        throw absent(round, base, warp.ended, "has gone past it to the kernel's end");
      }
      if (round.arrived == (round.mask & warp.running)) {
        warp.roundsByMask.remove(round.mask);
        warp.waiting &= ~round.arrived;
      }
    }
    if (warp.waiting == warp.running && !warp.roundsByMask.isEmpty()) {
      WarpCall round = warp.roundsByMask.values().iterator().next();
      int missing = round.mask & warp.running & ~round.arrived;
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
    if (atBarrier == running) {
      atBarrier = 0;
      firstAtBarrier = null;
      Stream.of(warps).forEach(each -> each.waiting = 0);
    }
    requireProgressAtNamedBarriers();
  }

  private RuntimeException absent(WarpCall round, int base, int lanes, String instead) {
    return Reports.absentLane(
        round.first,
        round.call,
        round.mask,
        requireNonNull(threads[base + Integer.numberOfTrailingZeros(round.mask & lanes)]),
        instead);
  }
}
