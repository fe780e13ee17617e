package dev.cudakernel.algorithms.tiles;

import dev.cudakernel.BFloat16;
import dev.cudakernel.DeviceFunction;
import dev.cudakernel.Half;
import dev.cudakernel.internal.TileCopies;
import dev.cudakernel.internal.TileTarget;
import dev.cudakernel.runtime.Device;

/**
 * Makes a block's tiles, and streams them through shared memory.
 *
 * <pre>{@code
 * Tiles tiles = Tiles.of(Shared.dynamicLongs());
 * FloatTile sums = tiles.zeros(256, 128);
 * tiles.pipeline(
 *     steps,
 *     tiles.across(a, row, 0, 256, 64),
 *     tiles.down(b, 0, column, 64, 128),
 *     (step, left, right) -> sums.addProduct(left, right));
 * sums.store(c, row, column);
 * }</pre>
 *
 * <p>The kernel states {@code architecture = "sm_80"}, and a {@code blockDim} that is a multiple of
 * 128. All threads of a block make each call on tiles together, with the same arguments. The size
 * of a tile is a constant, in multiples of 64. javac refuses sizes that do not fit each other.
 *
 * <p>A tile's place in a matrix is the row and the column of its first element. It may reach past
 * any edge: there a load gives zeros, and a store writes nothing. A shared tile is loaded from a
 * kernel's argument of {@link Half} or {@link BFloat16}, at a column that is a multiple of 8.
 */
@DeviceFunction
public final class Tiles {
  /** The driver keeps this much of each block, and the checks of a kernel may take as much. */
  private static final int RESERVED_BYTES = 1024;

  private final Block block;

  private Tiles(Block block) {
    this.block = block;
  }

  /**
   * The body of a pipelined loop over one sequence.
   *
   * @param <T> the type of its elements
   */
  @FunctionalInterface
  public interface Step<T> {
    /** Works on the tile of a step, counted from 0. The tile lasts until this returns. */
    void run(int step, SharedTile<T> tile);
  }

  /**
   * The body of a pipelined loop over two sequences.
   *
   * @param <A> the type of the first one's elements
   * @param <B> that of the second one's
   */
  @FunctionalInterface
  public interface PairStep<A, B> {
    /** Works on the tiles of a step, counted from 0. They last until this returns. */
    void run(int step, SharedTile<A> first, SharedTile<B> second);
  }

  /**
   * The body of a pipelined loop over three sequences.
   *
   * @param <A> the type of the first one's elements
   * @param <B> that of the second one's
   * @param <C> that of the third one's
   */
  @FunctionalInterface
  public interface TripleStep<A, B, C> {
    /** Works on the tiles of a step, counted from 0. They last until this returns. */
    void run(int step, SharedTile<A> first, SharedTile<B> second, SharedTile<C> third);
  }

  /**
   * The tiles of this block, which take over a shared array. The kernel is compiled twice: with
   * bulk copies and {@code wgmma} for Hopper, and with {@code cp.async} and {@code mma.sync}.
   */
  public static Tiles of(long[] shared) {
    return new Tiles(Block.start(shared, TileTarget.isHopper()));
  }

  /** Like {@link #of}, but every GPU runs the form that those other than Hopper get. */
  public static Tiles portable(long[] shared) {
    return new Tiles(Block.start(shared, false));
  }

  /**
   * The most {@code dynamicSharedBytes} that a kernel with tiles, and no static shared array, may
   * have on a device.
   */
  public static int sharedBytes(Device device) {
    return sharedBytes(device, 1);
  }

  /** The most with which so many blocks fit a multiprocessor, if their registers do. */
  public static int sharedBytes(Device device, int blocks) {
    if (blocks < 1) {
      throw new IllegalArgumentException("There cannot be " + blocks + " blocks. Pass 1 or more.");
    }
    int ofMultiprocessor = device.properties().maxSharedBytes() + RESERVED_BYTES;
    return Math.max(0, ofMultiprocessor / blocks / RESERVED_BYTES - 2) * RESERVED_BYTES;
  }

  /**
   * Whether this is the form for Hopper, which is a constant. Most other GPUs have under half its
   * shared memory, and do better with smaller tiles.
   */
  public boolean isHopperForm() {
    return block.isHopper;
  }

  /** A tile of zeros in registers. Its rows are a multiple of half the block's threads. */
  public FloatTile zeros(int rows, int columns) {
    return new FloatTile(new Fragments(block, rows, columns));
  }

  /** One float for each row of a tile with so many rows, all with this value. */
  public RowValues rowValues(int rows, float value) {
    RowValues values = new RowValues(new Fragments(block, rows, TileCopies.BOX));
    values.map(unused -> value);
    return values;
  }

  /** A shared tile with unspecified contents. Its memory is taken for the rest of the block. */
  public SharedTile<Half> halves(int rows, int columns) {
    return SharedTile.allocate(block, false, rows, columns);
  }

  /** A shared tile with unspecified contents. Its memory is taken for the rest of the block. */
  public SharedTile<BFloat16> bfloats(int rows, int columns) {
    return SharedTile.allocate(block, true, rows, columns);
  }

  /** A new shared tile with a part of a matrix. Its memory is taken for the rest of the block. */
  public <T> SharedTile<T> load(T[][] matrix, int row, int column, int rows, int columns) {
    SharedTile<T> tile = SharedTile.allocate(block, TileTarget.holdsBFloats(matrix), rows, columns);
    tile.load(matrix, row, column);
    return tile;
  }

  /** The tile at a place of a matrix, and one after another to its right. */
  public <T> TileSequence<T> across(T[][] matrix, int row, int column, int rows, int columns) {
    return new TileSequence<>(block, matrix, row, column, rows, columns, false);
  }

  /** The tile at a place of a matrix, and one after another below it. */
  public <T> TileSequence<T> down(T[][] matrix, int row, int column, int rows, int columns) {
    return new TileSequence<>(block, matrix, row, column, rows, columns, true);
  }

  /**
   * Runs a body on the first so many tiles of a sequence, in order, while later ones are loaded.
   * Until it ends, it has all the shared memory that is left, so the body can make no shared tile.
   */
  public <T> void pipeline(int steps, TileSequence<T> sequence, Step<T> body) {
    Pipeline pipeline =
        new Pipeline(block, steps, sequence.bytes(), visitor -> visitor.visit(sequence, 0));
    pipeline.run((step, stage) -> body.run(step, pipeline.tile(sequence, stage)));
  }

  /** The same for two sequences, which advance together. */
  public <A, B> void pipeline(
      int steps, TileSequence<A> first, TileSequence<B> second, PairStep<A, B> body) {
    int middle = first.bytes();
    Pipeline.Sources sources =
        visitor -> {
          visitor.visit(first, 0);
          visitor.visit(second, middle);
        };
    Pipeline pipeline = new Pipeline(block, steps, middle + second.bytes(), sources);
    pipeline.run(
        (step, stage) ->
            body.run(step, pipeline.tile(first, stage), pipeline.tile(second, stage + middle)));
  }

  /** The same for three. */
  public <A, B, C> void pipeline(
      int steps,
      TileSequence<A> first,
      TileSequence<B> second,
      TileSequence<C> third,
      TripleStep<A, B, C> body) {
    int middle = first.bytes();
    int last = middle + second.bytes();
    Pipeline.Sources sources =
        visitor -> {
          visitor.visit(first, 0);
          visitor.visit(second, middle);
          visitor.visit(third, last);
        };
    Pipeline pipeline = new Pipeline(block, steps, last + third.bytes(), sources);
    pipeline.run(
        (step, stage) ->
            body.run(
                step,
                pipeline.tile(first, stage),
                pipeline.tile(second, stage + middle),
                pipeline.tile(third, stage + last)));
  }
}
