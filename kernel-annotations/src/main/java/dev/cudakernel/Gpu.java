package dev.cudakernel;

import dev.cudakernel.Intrinsic.Effect;
import dev.cudakernel.internal.GridPlace;
import dev.cudakernel.internal.KernelThread;
import java.lang.invoke.VarHandle;
import java.util.Locale;

/** A thread's place in its grid, barriers, fences and printing. Meant to be imported statically. */
@SuppressWarnings("checkstyle:ConstantName") // These are CUDA's own names.
public final class Gpu {
  /** This thread's index in its block. */
  public static final ThreadIdx threadIdx = new ThreadIdx();

  /** This block's index in the grid. */
  public static final BlockIdx blockIdx = new BlockIdx();

  /** The size of a block, in threads. */
  public static final BlockDim blockDim = new BlockDim();

  /** The size of the grid, in blocks. */
  public static final GridDim gridDim = new GridDim();

  private Gpu() {}

  /**
   * Waits until every thread of the block has reached this call or has returned. What they wrote
   * before it is visible to all of them after it.
   */
  @Intrinsic(value = "__syncthreads()", effect = Effect.COLLECTIVE)
  public static void syncThreads() {
    GridPlace.sync(GridPlace.Scope.BLOCK, false);
  }

  /** Like {@link #syncThreads}, and counts the threads that passed true. */
  @Intrinsic(value = "__syncthreads_count($0)", effect = Effect.COLLECTIVE)
  public static int syncThreadsCount(boolean vote) {
    return GridPlace.sync(GridPlace.Scope.BLOCK, vote);
  }

  /** Like {@link #syncThreads}, and tells whether any thread passed true. */
  @Intrinsic(value = "__syncthreads_or($0)", effect = Effect.COLLECTIVE)
  public static boolean syncThreadsOr(boolean vote) {
    return syncThreadsCount(vote) > 0;
  }

  /** Like {@link #syncThreads}, and tells whether no thread passed false. */
  @Intrinsic(value = "!__syncthreads_or(!$0)", effect = Effect.COLLECTIVE)
  public static boolean syncThreadsAnd(boolean vote) {
    return syncThreadsCount(!vote) == 0;
  }

  /**
   * Like {@link #syncThreads}, for every thread of the grid. All blocks must then run at once, so a
   * launch with more than the function's {@code maxResidentBlocks} is refused.
   */
  @Intrinsic(value = "java::sync_grid(fault)", effect = Effect.GRID)
  public static void syncGrid() {
    GridPlace.sync(GridPlace.Scope.GRID, false);
  }

  /** Keeps this thread's earlier accesses before its later ones, as seen by its block. */
  @Intrinsic(value = "__threadfence_block()", effect = Effect.ATOMIC)
  public static void threadFenceBlock() {
    KernelThread.checkpoint();
    VarHandle.fullFence();
  }

  /** Keeps this thread's earlier accesses before its later ones, as seen by its device. */
  @Intrinsic(value = "__threadfence()", effect = Effect.ATOMIC)
  public static void threadFence() {
    KernelThread.checkpoint();
    VarHandle.fullFence();
  }

  /**
   * Keeps this thread's earlier accesses before its later ones, as seen by the host and all
   * devices.
   */
  @Intrinsic(value = "__threadfence_system()", effect = Effect.ATOMIC)
  public static void threadFenceSystem() {
    KernelThread.checkpoint();
    VarHandle.fullFence();
  }

  /**
   * Prints to standard output. The format is a constant, and is checked against the arguments at
   * compile time. It may use {@code %d %x %X %o %c %b %s %f %e %E %n %%}. A GPU's output appears at
   * the next wait, and bypasses {@link System#out}.
   */
  @SuppressWarnings("AnnotateFormatMethod")
  public static void printf(String format, Object... arguments) {
    System.out.print(String.format(Locale.ROOT, format, arguments));
  }

  /** The type of {@link Gpu#threadIdx}. */
  public static final class ThreadIdx {
    private ThreadIdx() {}

    /** The index along x. */
    @Intrinsic(value = "threadIdx.x", effect = Effect.POSITION)
    public int x() {
      return GridPlace.current().threadIdx(0);
    }

    /** The index along y. */
    @Intrinsic(value = "threadIdx.y", effect = Effect.POSITION)
    public int y() {
      return GridPlace.current().threadIdx(1);
    }

    /** The index along z. */
    @Intrinsic(value = "threadIdx.z", effect = Effect.POSITION)
    public int z() {
      return GridPlace.current().threadIdx(2);
    }
  }

  /** The type of {@link Gpu#blockIdx}. */
  public static final class BlockIdx {
    private BlockIdx() {}

    /** The index along x. */
    @Intrinsic(value = "blockIdx.x", effect = Effect.POSITION)
    public int x() {
      return GridPlace.current().blockIdx(0);
    }

    /** The index along y. */
    @Intrinsic(value = "blockIdx.y", effect = Effect.POSITION)
    public int y() {
      return GridPlace.current().blockIdx(1);
    }

    /** The index along z. */
    @Intrinsic(value = "blockIdx.z", effect = Effect.POSITION)
    public int z() {
      return GridPlace.current().blockIdx(2);
    }
  }

  /** The type of {@link Gpu#blockDim}. */
  public static final class BlockDim {
    private BlockDim() {}

    /** The size along x. */
    @Intrinsic(value = "blockDim.x", effect = Effect.POSITION)
    public int x() {
      return GridPlace.current().blockDim(0);
    }

    /** The size along y. */
    @Intrinsic(value = "blockDim.y", effect = Effect.POSITION)
    public int y() {
      return GridPlace.current().blockDim(1);
    }

    /** The size along z. */
    @Intrinsic(value = "blockDim.z", effect = Effect.POSITION)
    public int z() {
      return GridPlace.current().blockDim(2);
    }
  }

  /** The type of {@link Gpu#gridDim}. */
  public static final class GridDim {
    private GridDim() {}

    /** The size along x. */
    @Intrinsic(value = "gridDim.x", effect = Effect.POSITION)
    public int x() {
      return GridPlace.current().gridDim(0);
    }

    /** The size along y. */
    @Intrinsic(value = "gridDim.y", effect = Effect.POSITION)
    public int y() {
      return GridPlace.current().gridDim(1);
    }

    /** The size along z. */
    @Intrinsic(value = "gridDim.z", effect = Effect.POSITION)
    public int z() {
      return GridPlace.current().gridDim(2);
    }
  }
}
