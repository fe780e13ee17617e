package dev.cudakernel.runtime.internal.cpu;

import static java.util.Objects.requireNonNull;

import dev.cudakernel.internal.Activation;
import java.util.Arrays;
import java.util.concurrent.Phaser;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The warps of a cluster that a {@link BlockRunner} plays, and its barriers. */
final class ResidentCluster {
  /** Block by block. */
  final ResidentWarp[] warps;

  private final int warpsOfBlock;

  /** It has a party for each cluster. */
  private final @Nullable Phaser gridBarrier;

  /** The phase of the grid's barrier at which all of this cluster has arrived. */
  private @Nullable Integer gridPhase;

  /** Its activations serve one cluster after another. */
  ResidentCluster(
      BlockCluster first,
      int threads,
      Supplier<Activation> newThread,
      @Nullable Phaser gridBarrier) {
    this.gridBarrier = gridBarrier;
    this.warpsOfBlock = (threads + WarpExchange.LANES - 1) / WarpExchange.LANES;
    this.warps = new ResidentWarp[first.blocks.length * warpsOfBlock];
    for (int i = 0; i < warps.length; i++) {
      int firstRank = i % warpsOfBlock * WarpExchange.LANES;
      Activation[] lanes = new Activation[Math.min(WarpExchange.LANES, threads - firstRank)];
      Arrays.setAll(lanes, lane -> newThread.get());
      warps[i] = new ResidentWarp(first.blocks[i / warpsOfBlock], firstRank, lanes);
    }
  }

  void start(BlockCluster cluster) {
    for (int i = 0; i < warps.length; i++) {
      warps[i].start(cluster.blocks[i / warpsOfBlock]);
    }
  }

  /** What a cluster's threads can do next. */
  enum State {
    READY,
    WAITING_FOR_GRID,
    DEADLOCKED,
    FINISHED
  }

  /** Readies the threads at each barrier that is complete. One that has returned is not awaited. */
  State openBarriers() {
    for (int first = 0; first < warps.length; first += warpsOfBlock) {
      openBlockBarrier(first);
    }
    int alive = 0;
    int notAtCluster = 0;
    int notAtGrid = 0;
    for (ResidentWarp warp : warps) {
      if (warp.ready != 0) {
        return State.READY;
      }
      alive |= warp.alive;
      notAtCluster |= warp.alive & ~warp.atClusterBarrier;
      notAtGrid |= warp.alive & ~warp.atGridBarrier;
    }
    if (alive == 0) {
      if (gridBarrier != null) {
        gridBarrier.arriveAndDeregister();
      }
      return State.FINISHED;
    }
    if (notAtCluster != 0 && notAtGrid != 0) {
      return State.DEADLOCKED;
    }
    if (notAtGrid == 0 && !isGridBarrierOpen()) {
      return State.WAITING_FOR_GRID;
    }
    for (ResidentWarp warp : warps) {
      warp.ready = warp.alive;
      warp.atClusterBarrier = 0;
      warp.atGridBarrier = 0;
    }
    return State.READY;
  }

  private void openBlockBarrier(int first) {
    int votes = 0;
    for (int i = first; i < first + warpsOfBlock; i++) {
      if (!warps[i].isAllAtBlockBarrier()) {
        return;
      }
      votes += Integer.bitCount(warps[i].voting);
    }
    for (int i = first; i < first + warpsOfBlock; i++) {
      ResidentWarp warp = warps[i];
      warp.ready = warp.alive;
      warp.voting = 0;
      warp.votes = votes;
    }
  }

  private boolean isGridBarrierOpen() {
    Phaser barrier = requireNonNull(gridBarrier);
    if (gridPhase == null) {
      gridPhase = barrier.arrive();
    }
    if (barrier.getPhase() == gridPhase) {
      return false;
    }
    gridPhase = null;
    return true;
  }
}
