package dev.cudakernel.runtime.internal.cpu;

import dev.cudakernel.internal.Activation;
import dev.cudakernel.runtime.internal.fault.Failure;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The clusters that one {@link BlockRunner} has started, and the order in which their warps run.
 */
final class Residents {
  /** After so many passes in which threads polled, other JVM threads get the core. */
  private static final int POLLING_PASSES_PER_YIELD = 8;

  /** After so many with no cluster finished, the awaited block may be one that has not started. */
  private static final int POLLING_PASSES_PER_CLUSTER = 1024;

  private static final int IDLE_PASSES_BEFORE_NAP = 200;
  private static final long NAP_NANOS = 20_000;

  private final Grid grid;
  private final CpuLaunch launch;
  private final Supplier<Activation> newThread;
  private final Consumer<ResidentWarp> onStart;
  private final List<ResidentCluster> clusters = new ArrayList<>();
  private int clusterAt;
  private int warpAt;
  private int pollingPasses;

  /** Whether a thread has polled in this pass over the warps. */
  boolean hasPolled;

  Residents(
      Grid grid, CpuLaunch launch, Supplier<Activation> newThread, Consumer<ResidentWarp> onStart) {
    this.grid = grid;
    this.launch = launch;
    this.newThread = newThread;
    this.onStart = onStart;
  }

  /** Starts one more cluster, if there is one. */
  void adopt() {
    BlockCluster next = grid.nextForRunner();
    if (next != null) {
      ResidentCluster resident = new ResidentCluster(next, grid.threads, newThread, grid.barrier);
      clusters.add(resident);
      start(resident, next);
    }
  }

  private void start(ResidentCluster resident, BlockCluster next) {
    resident.start(next);
    for (ResidentWarp warp : resident.warps) {
      onStart.accept(warp);
    }
  }

  /** The next warp that has a lane ready, or null once there will be none. */
  @Nullable ResidentWarp next() {
    for (int idle = 0; !clusters.isEmpty() && !launch.hasFaulted(); ) {
      for (; clusterAt < clusters.size(); clusterAt++, warpAt = 0) {
        ResidentWarp[] warps = clusters.get(clusterAt).warps;
        while (warpAt < warps.length) {
          if (warps[warpAt++].ready != 0) {
            return warps[warpAt - 1];
          }
        }
      }
      clusterAt = 0;
      if (!endPass() && !clusters.isEmpty()) {
        giveWay(++idle > IDLE_PASSES_BEFORE_NAP);
      }
    }
    return null;
  }

  /** Opens barriers, replaces finished clusters, and tells whether any thread is ready. */
  private boolean endPass() {
    boolean anyReady = false;
    for (int i = clusters.size() - 1; i >= 0; i--) {
      ResidentCluster resident = clusters.get(i);
      switch (resident.openBarriers()) {
        case READY -> anyReady = true;
        case FINISHED -> anyReady |= replace(i);
        case DEADLOCKED -> launch.fail(deadlock(resident));
        case WAITING_FOR_GRID -> {}
      }
    }
    if (hasPolled && ++pollingPasses % POLLING_PASSES_PER_YIELD == 0) {
      giveWay(false);
      if (pollingPasses % POLLING_PASSES_PER_CLUSTER == 0
          && (clusters.size() + 1) * grid.clusterThreads <= Grid.MAX_WAITING_THREADS) {
        adopt();
      }
    }
    hasPolled = false;
    return anyReady;
  }

  /** A runner that has taken on further clusters goes back to one. */
  private boolean replace(int position) {
    pollingPasses = 0;
    BlockCluster next = clusters.size() == 1 ? grid.nextForRunner() : null;
    if (next == null) {
      clusters.remove(position);
    } else {
      start(clusters.get(position), next);
    }
    return next != null;
  }

  @SuppressWarnings("ThreadPriorityCheck") // The awaited thread may be waiting for this core.
  private static void giveWay(boolean naps) {
    if (naps) {
      LockSupport.parkNanos(NAP_NANOS);
    } else {
      Thread.yield();
    }
  }

  private Failure deadlock(ResidentCluster resident) {
    int[] block =
        Stream.of(resident.warps)
            .filter(warp -> warp.alive != 0)
            .findFirst()
            .orElseThrow()
            .block
            .index;
    return Failure.found(
        launch.code.descriptor().name(),
        new IllegalStateException(
            "The threads of block ("
                + block[0]
                + ", "
                + block[1]
                + ", "
                + block[2]
                + ") wait for each other at different barriers or warp calls. The checking device"
                + " tells at which lines."));
  }
}
