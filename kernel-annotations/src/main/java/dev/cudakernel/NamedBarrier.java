package dev.cudakernel;

import dev.cudakernel.Intrinsic.Effect;
import dev.cudakernel.internal.Demands;
import dev.cudakernel.internal.GridPlace;
import dev.cudakernel.internal.Lanes;

/**
 * Barriers for some of a block's warps: CUDA's {@code bar.sync} and {@code bar.arrive}. A block has
 * 15, numbered from 1. One opens once the given number of threads has come, and can then be used
 * again. What they wrote before they came is visible to those that have waited.
 *
 * <p>Warps come as a whole. All lanes that have not returned must make the same call with the same
 * arguments, and count as 32 threads. All warps that meet must give the same number of threads.
 * Unlike {@link Gpu#syncThreads}, a barrier goes on waiting for a warp that has returned.
 *
 * <p>A wait ends if the launch faults. That takes a slower barrier in shared memory, so only code
 * that cannot fault gets the plain instructions.
 */
public final class NamedBarrier {
  private NamedBarrier() {}

  /**
   * Comes to a barrier, and waits until it opens.
   *
   * @param id from 1 to 15
   * @param threads how many come, whether or not they wait: a positive multiple of 32, and no more
   *     than the block has
   */
  @Intrinsic(
      value = "java::sync_named($0, $1)",
      effect = Effect.COLLECTIVE,
      requires = "java::is_named_barrier($0, $1)",
      otherwise = Demands.NAMED_BARRIER)
  public static void sync(int id, int threads) {
    if (arrivesForWarp(id, threads, true)) {
      GridPlace.current().arriveAtNamedBarrier(id, threads, true);
      GridPlace.current().await();
      GridPlace.current().leaveNamedBarrier();
    }
    Warp.sync();
  }

  /**
   * Like {@link #sync}, but waits only for the lanes of its own warp. The warp must not arrive for
   * the barrier's next use before this one has opened.
   */
  @Intrinsic(
      value = "java::arrive_named($0, $1)",
      effect = Effect.COLLECTIVE,
      requires = "java::is_named_barrier($0, $1)",
      otherwise = Demands.NAMED_BARRIER)
  public static void arrive(int id, int threads) {
    if (arrivesForWarp(id, threads, false)) {
      GridPlace.current().arriveAtNamedBarrier(id, threads, false);
    }
  }

  /** Gathers the warp, and tells whether this is its first lane, which stands for all. */
  private static boolean arrivesForWarp(int id, int threads, boolean waits) {
    Demands.that(
        id > 0
            && id < GridPlace.BARRIERS
            && threads > 0
            && threads % Warp.SIZE == 0
            && threads <= GridPlace.current().blockThreads(),
        Demands.NAMED_BARRIER);
    long call = (long) threads << 32 | id << 1 | (waits ? 1 : 0);
    Lanes lanes = GridPlace.exchange(Warp.ALL, call);
    int present = lanes.present();
    Demands.that(lanes.holding(call) == present, Demands.SAME_BARRIER);
    // The exchange does not order memory, but the arrival must publish what every lane wrote.
    Warp.sync();
    return GridPlace.current().lane() == Integer.numberOfTrailingZeros(present);
  }
}
