package dev.cudakernel.runtime.internal.cpu;

import dev.cudakernel.internal.KernelDescriptor;
import dev.cudakernel.runtime.internal.Background;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.Phaser;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Hands out the clusters of a grid kernel, in order, to workers that run them in parallel. */
final class Grid {
  /** Keeps the platform threads of one launch within what an ordinary process may have. */
  static final int MAX_WAITING_THREADS = 2048;

  /** Virtual threads switch many times faster at a barrier, where the JDK has them. */
  private static final Executor LANES = virtualThreads().orElse(Background.THREADS);

  private final CpuLaunch launch;
  private final long clusters;
  private final int threads;
  private final int clusterThreads;
  private final @Nullable Phaser barrier;
  private final AtomicLong next = new AtomicLong();

  private Grid(CpuLaunch launch) {
    this.launch = launch;
    this.clusters = launch.size.x() * launch.size.y() * launch.size.z() / launch.clusterBlocks();
    this.threads = (int) (launch.blockDim.x() * launch.blockDim.y() * launch.blockDim.z());
    this.clusterThreads = threads * launch.clusterBlocks();
    boolean syncs = launch.code.descriptor().traits().contains(KernelDescriptor.Trait.SYNCS_GRID);
    this.barrier = syncs ? new Phaser((int) clusters * clusterThreads) : null;
  }

  private static Optional<Executor> virtualThreads() {
    try {
      return Optional.of(
          (Executor) Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null));
    } catch (ReflectiveOperationException e) {
      return Optional.empty();
    }
  }

  static void run(CpuLaunch launch) {
    Grid grid = new Grid(launch);
    long workers = Math.min(grid.clusters, CpuBackend.PROCESSORS);
    if (grid.barrier != null) {
      CpuLaunch.inParallel(grid.clusters, grid::runAsTeam);
    } else if (launch.code.descriptor().traits().contains(KernelDescriptor.Trait.WAITS)) {
      long teams = Math.max(1, MAX_WAITING_THREADS / grid.clusterThreads);
      CpuLaunch.inParallel(Math.min(workers, teams), grid::runAsTeam);
    } else {
      CpuLaunch.inParallel(workers, grid::runInTurn);
    }
  }

  private @Nullable BlockCluster nextCluster() {
    long number = next.getAndIncrement();
    // The grid's barrier waits for every block, so then each must start even after a fault.
    boolean wanted = barrier != null || !launch.hasFaulted();
    return number < clusters && wanted ? new BlockCluster(launch, number, threads, barrier) : null;
  }

  /** Threads that never wait for each other can simply run one after the other. */
  private void runInTurn() {
    GridThread thread = new GridThread(launch);
    thread.runAsCurrent(
        () -> {
          for (BlockCluster cluster = nextCluster(); cluster != null; cluster = nextCluster()) {
            for (Block block : cluster.blocks) {
              for (int rank = 0; rank < threads && !launch.hasFaulted(); rank++) {
                thread.run(block, rank);
              }
            }
          }
        });
  }

  /**
   * Gives each thread of a cluster a JVM thread, and keeps that team for one cluster after another.
   */
  private void runAsTeam() {
    Team team = new Team();
    List<CompletableFuture<?>> lanes = new ArrayList<>();
    try {
      for (int i = 0; i < clusterThreads; i++) {
        int rank = i;
        lanes.add(CompletableFuture.runAsync(() -> team.work(rank), LANES));
      }
    } finally {
      if (lanes.size() < clusterThreads) {
        team.abandon();
        if (barrier != null) {
          barrier.forceTermination();
        }
      }
      lanes.forEach(CompletableFuture::join);
    }
  }

  private final class Team {
    private final Barrier betweenClusters = new Barrier(clusterThreads, this::advance);
    private volatile boolean abandoned;
    private @Nullable BlockCluster cluster;

    private void advance() {
      // If there is no memory for the next, the others must not run this one again.
      cluster = null;
      if (!abandoned) {
        cluster = nextCluster();
      }
    }

    void abandon() {
      abandoned = true;
      betweenClusters.abandon();
    }

    void work(int rank) {
      GridThread thread = new GridThread(launch);
      thread.runAsCurrent(
          () -> {
            betweenClusters.await(false);
            while (cluster != null) {
              Block block = cluster.blocks[rank / threads];
              thread.run(block, rank % threads);
              if (launch.hasFaulted()) {
                block.abandon();
              }
              block.leave(rank % threads);
              betweenClusters.await(false);
            }
          });
    }
  }
}
