package dev.cudakernel.runtime.internal.cpu;

import static java.util.Objects.requireNonNull;

import dev.cudakernel.internal.GridPlace;
import java.util.Arrays;
import java.util.concurrent.Phaser;
import org.jspecify.annotations.Nullable;

/** Where the threads of one block wait for each other, when each is a JVM thread. */
final class BlockWaits {
  final NamedBarriers named = new NamedBarriers();

  private final Barrier barrier;
  private final @Nullable Phaser clusterBarrier;
  private final @Nullable Phaser gridBarrier;
  private final WarpExchange[] warps;

  private BlockWaits(int threads, @Nullable Phaser clusterBarrier, @Nullable Phaser gridBarrier) {
    this.clusterBarrier = clusterBarrier;
    this.gridBarrier = gridBarrier;
    warps = new WarpExchange[(threads + WarpExchange.LANES - 1) / WarpExchange.LANES];
    Arrays.setAll(
        warps,
        w -> new WarpExchange(Math.min(WarpExchange.LANES, threads - w * WarpExchange.LANES)));
    barrier = new Barrier(threads);
  }

  /** One for each block of a cluster. */
  static BlockWaits[] ofCluster(int blocks, int threads, @Nullable Phaser gridBarrier) {
    Phaser clusterBarrier = blocks == 1 ? null : new Phaser(blocks * threads);
    BlockWaits[] all = new BlockWaits[blocks];
    Arrays.setAll(all, rank -> new BlockWaits(threads, clusterBarrier, gridBarrier));
    return all;
  }

  /** Gives how many threads voted, at a block's barrier. */
  int sync(GridPlace.Scope scope, boolean vote) {
    if (scope == GridPlace.Scope.GRID) {
      requireNonNull(gridBarrier).arriveAndAwaitAdvance();
    } else if (scope == GridPlace.Scope.CLUSTER && clusterBarrier != null) {
      clusterBarrier.arriveAndAwaitAdvance();
    } else {
      return barrier.await(vote);
    }
    return 0;
  }

  WarpExchange warpOf(int rank) {
    return warps[rank / WarpExchange.LANES];
  }

  /**
   * After a fault, those at the barrier and those in a warp's call may be waiting for each other.
   */
  void abandon() {
    barrier.abandon();
    named.abandon();
    for (WarpExchange warp : warps) {
      warp.abandon();
    }
  }

  /** Nobody in a cluster waits from now on, whatever state the barriers are in. */
  static void abandonAll(BlockWaits[] cluster) {
    for (BlockWaits block : cluster) {
      block.abandon();
    }
    if (cluster[0].clusterBarrier != null) {
      cluster[0].clusterBarrier.forceTermination();
    }
  }

  /** A thread that has returned takes no part in later barriers. */
  void leave(int rank) {
    warpOf(rank).leave(rank % WarpExchange.LANES);
    barrier.leave();
    if (clusterBarrier != null) {
      clusterBarrier.arriveAndDeregister();
    }
    if (gridBarrier != null) {
      gridBarrier.arriveAndDeregister();
    }
  }
}
