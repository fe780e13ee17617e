package dev.cudakernel.runtime.internal.cpu;

import static java.util.Objects.requireNonNull;

import dev.cudakernel.internal.KernelDescriptor;
import dev.cudakernel.runtime.internal.Background;
import dev.cudakernel.runtime.internal.FullHeap;
import dev.cudakernel.runtime.internal.resumable.ResumableKernel;
import java.util.Optional;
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
  static final Executor KERNEL_THREADS = virtualThreads().orElse(Background.THREADS);

  private final CpuLaunch launch;
  private final long clusters;
  final int threads;
  final int clusterThreads;

  /** It has a party for each JVM thread or, in a resumable form, for each cluster. */
  final @Nullable Phaser barrier;

  private final AtomicLong next = new AtomicLong();

  private Grid(CpuLaunch launch, boolean isResumable) {
    this.launch = launch;
    this.clusters = launch.size.x() * launch.size.y() * launch.size.z() / launch.clusterBlocks();
    this.threads = (int) (launch.blockDim.x() * launch.blockDim.y() * launch.blockDim.z());
    this.clusterThreads = threads * launch.clusterBlocks();
    boolean syncs = launch.code.descriptor().traits().contains(KernelDescriptor.Trait.SYNCS_GRID);
    this.barrier = syncs ? new Phaser((int) clusters * (isResumable ? 1 : clusterThreads)) : null;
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
    boolean waits = launch.code.descriptor().traits().contains(KernelDescriptor.Trait.WAITS);
    ResumableKernel resumable = waits ? launch.formChoice.kernel(launch.inspection()) : null;
    Grid grid = new Grid(launch, resumable != null);
    long workers = Math.min(grid.clusters, CpuBackend.PROCESSORS);
    if (resumable != null) {
      grid.runResumable(resumable, workers);
    } else if (grid.barrier != null) {
      grid.runAllAtOnce();
    } else if (waits) {
      TaskGroup.inParallel(Math.min(workers, grid.maxTeams()), grid::runAsTeam);
    } else {
      TaskGroup.inParallel(workers, grid::runInTurn);
    }
  }

  private long maxTeams() {
    return Math.max(1, MAX_WAITING_THREADS / clusterThreads);
  }

  private void runResumable(ResumableKernel kernel, long workers) {
    // The grid's barrier needs all clusters to be resident.
    long share = barrier == null ? 1 : (clusters + workers - 1) / workers;
    AtomicLong teams = new AtomicLong();
    Runnable worker =
        () -> {
          try {
            new BlockRunner(this, launch, kernel).run(share);
          } catch (RuntimeException | Error e) {
            launch.abort();
            throw e;
          }
          if (barrier == null
              && launch.formChoice.isAbandoned()
              && next.get() < clusters
              && teams.incrementAndGet() <= maxTeams()) {
            runAsTeam();
          }
        };
    TaskGroup others = new TaskGroup();
    try {
      for (long i = 1; i < workers; i++) {
        others.start(Background.THREADS, worker);
      }
      worker.run();
    } catch (RuntimeException | Error e) {
      launch.abort();
      throw e;
    } finally {
      others.join();
    }
  }

  /** Null also once the rest of the grid is left to JVM threads. */
  @Nullable BlockCluster nextForRunner() {
    return barrier == null && launch.formChoice.isAbandoned() ? null : nextCluster();
  }

  /** For a kernel that syncs its grid, whose clusters all wait for any that cannot be started. */
  private void runAllAtOnce() {
    TaskGroup teams = new TaskGroup();
    try {
      for (long i = 0; i < clusters; i++) {
        teams.start(Background.THREADS, this::runAsTeam);
      }
    } catch (RuntimeException | Error e) {
      abort();
      throw e;
    } finally {
      teams.join();
    }
  }

  private void abort() {
    launch.abort();
    if (barrier != null) {
      barrier.forceTermination();
    }
  }

  private @Nullable BlockCluster nextCluster() {
    long number = next.getAndIncrement();
    // The grid's barrier waits for every block, so then each must start even after a fault.
    boolean wanted = barrier != null || !launch.hasFaulted();
    return number < clusters && wanted ? new BlockCluster(launch, number) : null;
  }

  /** Threads that never wait for each other can simply run one after the other. */
  private void runInTurn() {
    GridThread thread = new GridThread(launch);
    thread.runAsCurrent(
        () -> {
          for (BlockCluster cluster = nextCluster(); cluster != null; cluster = nextCluster()) {
            for (Block block : cluster.blocks) {
              for (int rank = 0; rank < threads && !launch.hasFaulted(); rank++) {
                thread.run(block, null, rank);
              }
            }
          }
        });
  }

  /**
   * Gives each thread of a cluster a JVM thread, and keeps that team for one cluster after another.
   */
  private void runAsTeam() {
    Team team = null;
    TaskGroup members = null;
    try {
      team = new Team();
      members = new TaskGroup();
      for (int rank = 0; rank < clusterThreads; rank++) {
        members.start(KERNEL_THREADS, team.member(rank));
      }
    } catch (RuntimeException | Error e) {
      abort();
      if (team != null) {
        team.abandon();
      }
      throw e;
    } finally {
      if (members != null) {
        members.join();
      }
    }
  }

  private final class Team {
    private final Barrier betweenClusters = new Barrier(clusterThreads, this::advance);
    private final Runnable releaseWaiters = this::releaseWaiters;
    private volatile boolean abandoned;
    private volatile @Nullable BlockCluster cluster;
    private volatile BlockWaits @Nullable [] waits;

    private void advance() {
      // If there is no memory for the next, the others must not run this one again.
      cluster = null;
      if (!abandoned) {
        waits = BlockWaits.ofCluster(launch.clusterBlocks(), threads, barrier);
        cluster = nextCluster();
      }
    }

    /** For when a member is missing. */
    void abandon() {
      abandoned = true;
      abort();
      FullHeap.retry(releaseWaiters);
    }

    private void releaseWaiters() {
      BlockWaits[] current = waits;
      if (current != null) {
        BlockWaits.abandonAll(current);
      }
      betweenClusters.abandon();
    }

    Runnable member(int rank) {
      return () -> {
        try {
          work(rank);
        } catch (RuntimeException | Error e) {
          abandon();
          throw e;
        }
      };
    }

    private void work(int rank) {
      GridThread thread = new GridThread(launch);
      thread.runAsCurrent(
          () -> {
            betweenClusters.await(false);
            for (BlockCluster own = cluster; own != null; own = cluster) {
              BlockWaits block = requireNonNull(waits)[rank / threads];
              thread.run(own.blocks[rank / threads], block, rank % threads);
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
