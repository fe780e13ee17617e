package dev.cudakernel.runtime.internal.cpu;

import dev.cudakernel.internal.Activation;
import dev.cudakernel.internal.Lanes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The lanes of a warp that a {@link BlockRunner} plays. Each mask has a bit for each lane. */
final class ResidentWarp {
  private static final int LANES = WarpExchange.LANES;

  final int firstRank;

  /** By lane, the innermost call. */
  final Activation[] calls;

  /** By lane, how many shared arrays it has declared. */
  final int[] sharedArrays = new int[LANES];

  /** By lane, on the checking device. */
  final Inspector.StandIn[] standIns = new Inspector.StandIn[LANES];

  Block block;
  int alive;
  int ready;
  int atClusterBarrier;
  int atGridBarrier;
  private int atNamedBarrier;

  /** The lanes that voted true at the block's barrier. */
  int voting;

  /** How many threads voted true at the block's last barrier. */
  int votes;

  private final Activation[] outermost;
  private final int[] masks = new int[LANES];
  private int inCall;

  /** Those of the lanes in a call that gave another mask than the full one. */
  private int masked;

  // Lanes read the result of a whole warp's call while others already fill in the next one's.
  private Lanes filling = new Lanes(0, new long[LANES], new Object[LANES]);
  private Lanes ended = new Lanes(0, new long[LANES], new Object[LANES]);

  /** The calls that have just ended, if any had a mask. */
  private final List<Lanes> endedApart = new ArrayList<>();

  ResidentWarp(Block block, int firstRank, Activation[] threads) {
    this.block = block;
    this.firstRank = firstRank;
    this.outermost = threads;
    this.calls = threads.clone();
  }

  /** Readies all lanes to run the kernel from its start. */
  void start(Block next) {
    block = next;
    alive = (int) ((1L << calls.length) - 1);
    ready = alive;
    Arrays.fill(sharedArrays, 0);
    // A thread ends in its outermost call, so that is the innermost again.
    for (Activation call : outermost) {
      call.state = 0;
    }
  }

  /** Arriving there is not recorded: between sweeps, a live lane that is nowhere else is there. */
  boolean isAllAtBlockBarrier() {
    return (ready | inCall | atClusterBarrier | atGridBarrier | atNamedBarrier) == 0;
  }

  /** Takes a lane out of turn, and gives the action that readies it again. */
  Runnable waitAtNamedBarrier(int lane) {
    atNamedBarrier |= 1 << lane;
    return () -> {
      atNamedBarrier &= ~(1 << lane);
      ready |= 1 << lane;
    };
  }

  void arriveInCall(int lane, int mask, long value, @Nullable Object object) {
    inCall |= 1 << lane;
    filling.values()[lane] = value;
    if (mask != -1) {
      masked |= 1 << lane;
      masks[lane] = mask;
    }
    if (object != null) {
      filling.objects()[lane] = object;
    }
  }

  /** Readies the lanes of each call that is complete. They all run before this is called again. */
  void endCompleteCalls() {
    if (inCall == 0) {
      return;
    }
    if (masked == 0) {
      if (inCall == alive) {
        Lanes spare = ended;
        ended = filling;
        filling = spare;
        ended.renew(inCall);
        release(inCall);
      }
      return;
    }
    endedApart.clear();
    ended.renew(0);
    for (int left = inCall; left != 0; ) {
      int mask = maskOf(Integer.numberOfTrailingZeros(left));
      int arrived = 0;
      for (int lane = 0; lane < calls.length; lane++) {
        arrived |= maskOf(lane) == mask ? left & 1 << lane : 0;
      }
      left &= ~arrived;
      if ((mask & alive & ~arrived) == 0) {
        endedApart.add(new Lanes(arrived, filling.values().clone(), filling.objects().clone()));
        release(arrived);
      }
    }
  }

  private int maskOf(int lane) {
    return (masked >>> lane & 1) == 0 ? -1 : masks[lane];
  }

  private void release(int lanes) {
    inCall &= ~lanes;
    masked &= ~lanes;
    ready |= lanes;
  }

  /** What the call that a lane has just left gave. */
  Lanes resultOf(int lane) {
    Lanes result = ended;
    for (int i = 0; (result.present() >>> lane & 1) == 0; i++) {
      result = endedApart.get(i);
    }
    return result;
  }
}
