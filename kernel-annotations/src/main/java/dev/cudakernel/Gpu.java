package dev.cudakernel;

import dev.cudakernel.Intrinsic.Effect;
import dev.cudakernel.internal.GridPlace;

/** A grid kernel's place in its launch, and its barriers. Meant to be imported statically. */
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
    GridPlace.current().syncThreads();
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
