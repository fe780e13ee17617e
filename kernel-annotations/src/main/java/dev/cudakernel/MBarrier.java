package dev.cudakernel;

import dev.cudakernel.Intrinsic.Effect;
import dev.cudakernel.Intrinsic.Indexed;
import dev.cudakernel.internal.Demands;
import dev.cudakernel.internal.GridPlace;
import dev.cudakernel.internal.Phases;

/**
 * CUDA's {@code mbarrier}, in one element of a shared {@code long[]}. A phase ends once the given
 * number of arrivals has come, and every byte that they announced. The next phase then begins. What
 * a thread wrote before it arrived is visible to those that have waited.
 *
 * <pre>{@code
 * while (!MBarrier.hasEnded(barriers, stage, phase)) {}
 * }</pre>
 *
 * <p>Such a loop ends if the launch faults.
 */
public final class MBarrier {
  private MBarrier() {}

  /** Begins phase 0. One thread calls it, and a barrier of the block or the cluster must follow. */
  @Intrinsic(
      value =
"""
asm volatile("mbarrier.init.shared::cta.b64 [%0], %1; fence.mbarrier_init.release.cluster; fence.proxy.async;"
    : : "r"(java::shared_address($0 + $1)), "r"($2) : "memory");
""",
      effect = Effect.ATOMIC,
      architecture = "sm_90",
      requires = "java::is_shared($0 + $1, 8) && $2 > 0 && $2 < 1 << 20",
      otherwise = Demands.ARRIVALS)
  public static void init(@Indexed long[] shared, int index, int arrivals) {
    Demands.that(
        GridPlace.current().isShared(shared) && arrivals > 0 && arrivals < 1 << 20,
        Demands.ARRIVALS);
    Phases.init(shared, index, arrivals);
  }

  /** Counts one arrival. */
  @Intrinsic(
      value =
"""
asm volatile("mbarrier.arrive.shared::cta.b64 _, [%0];" : : "r"(java::shared_address($0 + $1)) : "memory");
""",
      effect = Effect.ATOMIC,
      architecture = "sm_90",
      requires = "java::is_shared($0 + $1, 8)",
      otherwise = Demands.SHARED)
  public static void arrive(@Indexed long[] shared, int index) {
    Phases.change(Demands.shared(shared), index, 1, 0);
  }

  /**
   * Counts one arrival, and announces bytes that a {@link TensorCopy} will bring, fewer than 2^20
   * in a phase.
   */
  @Intrinsic(
      value =
"""
asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;"
    : : "r"(java::shared_address($0 + $1)), "r"($2) : "memory");
""",
      effect = Effect.ATOMIC,
      architecture = "sm_90",
      requires = "java::is_shared($0 + $1, 8)",
      otherwise = Demands.SHARED)
  public static void arriveExpecting(@Indexed long[] shared, int index, int bytes) {
    Phases.change(Demands.shared(shared), index, 1, bytes);
  }

  /**
   * Counts one arrival at the same barrier of a block of this cluster. It publishes no writes to
   * that block.
   */
  @Intrinsic(
      value =
"""
asm volatile("mbarrier.arrive.shared::cluster.b64 _, [%0];" : : "r"(java::peer_address($0 + $1, $2)) : "memory");
""",
      effect = Effect.ATOMIC,
      architecture = "sm_90",
      requires = "java::is_peer($0, $2)",
      otherwise = Demands.PEER)
  public static void arriveAt(@Indexed long[] shared, int index, int rank) {
    Phases.change(Demands.peer(shared, rank), index, 1, 0);
  }

  /**
   * Whether a phase has ended, after a short wait. Only its lowest bit counts, so it must be the
   * current phase or the one before; phase -1 has ended from the start.
   */
  @Intrinsic(
      value =
"""
int ended;
asm volatile("{ .reg .pred p; mbarrier.try_wait.parity.shared::cta.b64 p, [%1], %2; selp.b32 %0, 1, 0, p; }"
    : "=r"(ended) : "r"(java::shared_address($0 + $1)), "r"($2 & 1) : "memory");
return ended;
""",
      effect = Effect.ATOMIC,
      architecture = "sm_90",
      requires = "java::is_shared($0 + $1, 8)",
      otherwise = Demands.SHARED)
  public static boolean hasEnded(@Indexed long[] shared, int index, int phase) {
    return Phases.hasEnded(Demands.shared(shared), index, phase);
  }
}
