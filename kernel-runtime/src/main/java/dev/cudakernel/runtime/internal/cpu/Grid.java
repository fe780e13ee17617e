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

/** Hands out the blocks of a grid kernel, in order, to workers that run them in parallel. */
final class Grid {
  /** Keeps the platform threads of one launch within what an ordinary process may have. */
  static final int MAX_WAITING_THREADS = 2048;

  /** Virtual threads switch many times faster at a barrier, where the JDK has them. */
  private static final Executor LANES = virtualThreads().orElse(Background.THREADS);

  private final CpuLaunch launch;
  private final long blocks;
  private final int threads;
  private final @Nullable Phaser barrier;
  private final AtomicLong next = new AtomicLong();

  private Grid(CpuLaunch launch) {
    this.launch = launch;
    this.blocks = launch.size.x() * launch.size.y() * launch.size.z();
    this.threads = (int) (launch.blockDim.x() * launch.blockDim.y() * launch.blockDim.z());
    boolean syncs = launch.code.descriptor().traits().contains(KernelDescriptor.Trait.SYNCS_GRID);
    this.barrier = syncs ? new Phaser((int) blocks * threads) : null;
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
    long workers = Math.min(grid.blocks, CpuBackend.PROCESSORS);
    if (grid.barrier != null) {
      CpuLaunch.inParallel(grid.blocks, grid::runAsTeam);
    } else if (launch.code.descriptor().traits().contains(KernelDescriptor.Trait.WAITS)) {
      CpuLaunch.inParallel(Math.min(workers, MAX_WAITING_THREADS / grid.threads), grid::runAsTeam);
    } else {
      CpuLaunch.inParallel(workers, grid::runInTurn);
    }
  }

  private @Nullable Block nextBlock() {
    long number = next.getAndIncrement();
    // The grid's barrier waits for every block, so then each must start even after a fault.
    boolean wanted = barrier != null || !launch.hasFaulted();
    return number < blocks && wanted ? new Block(launch.size, number, threads, barrier) : null;
  }

  /** Threads that never wait for each other can simply run one after the other. */
  private void runInTurn() {
    GridThread thread = new GridThread(launch);
    thread.runAsCurrent(
        () -> {
          for (Block block = nextBlock(); block != null; block = nextBlock()) {
            for (int rank = 0; rank < threads && !launch.hasFaulted(); rank++) {
              thread.run(block, rank);
            }
          }
        });
  }

  /** Gives each thread of a block a JVM thread, and keeps that team for block after block. */
  private void runAsTeam() {
    Team team = new Team();
    List<CompletableFuture<?>> lanes = new ArrayList<>();
    try {
      for (int i = 0; i < threads; i++) {
        int rank = i;
        lanes.add(CompletableFuture.runAsync(() -> team.work(rank), LANES));
      }
    } finally {
      if (lanes.size() < threads) {
        team.forceTermination();
        if (barrier != null) {
          barrier.forceTermination();
        }
      }
      lanes.forEach(CompletableFuture::join);
    }
  }

  private final class Team extends Phaser {
    private @Nullable Block block;

    Team() {
      super(threads);
    }

    @Override
    protected boolean onAdvance(int phase, int parties) {
      block = nextBlock();
      return block == null;
    }

    void work(int rank) {
      GridThread thread = new GridThread(launch);
      thread.runAsCurrent(
          () -> {
            // The last thread to arrive gets a phase even when that ends the team.
            while (arriveAndAwaitAdvance() >= 0 && block != null) {
              Block current = block;
              thread.run(current, rank);
              current.leave(rank);
            }
          });
    }
  }
}
