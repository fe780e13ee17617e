package dev.cudakernel.algorithms;

import static dev.cudakernel.Gpu.blockIdx;

import dev.cudakernel.BFloat16;
import dev.cudakernel.Constant;
import dev.cudakernel.CudaKernel;
import dev.cudakernel.DependentLaunch;
import dev.cudakernel.Half;
import dev.cudakernel.Index;
import dev.cudakernel.Shared;
import dev.cudakernel.algorithms.tiles.FloatTile;
import dev.cudakernel.algorithms.tiles.TileSequence;
import dev.cudakernel.algorithms.tiles.Tiles;

/**
 * The products of 16-bit floats, in which a block makes one tile of C. A <i>form</i> is a size of
 * tile and the transpositions, as one constant, since only some of their combinations are built.
 */
final class TensorProducts {
  /** The sizes of tiles: 128 × 256 or its transpose, 128 × 128, 128 × 64 and 64 × 64. */
  static final int LARGE = 0;

  static final int MEDIUM = 1;
  static final int NARROW = 2;
  static final int SMALL = 3;
  static final int SIZES = 4;

  static final int THREADS = 256;
  static final int SMALL_THREADS = 128;

  private static final int TRANSPOSED_B = SIZES;
  private static final int TRANSPOSED_A = 2 * SIZES;

  private TensorProducts() {}

  static int form(int size, boolean transposeA, boolean transposeB) {
    return size + (transposeA ? TRANSPOSED_A : 0) + (transposeB ? TRANSPOSED_B : 0);
  }

  /** Shared memory is read least if {@code wgmma} gets a wide tile, and {@code mma} a high one. */
  static int rows(int size, boolean isHopper) {
    return size == LARGE && !isHopper ? 256 : size == SMALL ? 64 : 128;
  }

  static int columns(int size, boolean isHopper) {
    return size == LARGE && isHopper ? 256 : size == LARGE || size == MEDIUM ? 128 : 64;
  }

  /** The depth of one step. Hopper needs longer to start a step than to multiply small tiles. */
  static int depth(int size, boolean isHopper) {
    return (isHopper && size >= NARROW ? 2 : 1) * ProductJob.UNIT;
  }

  @CudaKernel(
      blockDim = THREADS,
      architecture = "sm_80",
      specialize = {Half.class, BFloat16.class})
  static <T> void tiled(
      @Constant({
            LARGE,
            MEDIUM,
            NARROW,
            LARGE + TRANSPOSED_B,
            MEDIUM + TRANSPOSED_B,
            NARROW + TRANSPOSED_B,
            MEDIUM + TRANSPOSED_A,
            MEDIUM + TRANSPOSED_A + TRANSPOSED_B
          })
          int form,
      T[][][] a,
      T[][][] b,
      T[][][] c,
      float[][][] floats,
      ProductJob job) {
    Tiles tiles = Tiles.of(Shared.dynamicLongs());
    multiply(tiles, form, a, b, c, floats, job);
  }

  @CudaKernel(
      blockDim = SMALL_THREADS,
      architecture = "sm_80",
      specialize = {Half.class, BFloat16.class})
  static <T> void small(
      @Constant({SMALL, SMALL + TRANSPOSED_B}) int form,
      T[][][] a,
      T[][][] b,
      T[][][] c,
      float[][][] floats,
      ProductJob job) {
    Tiles tiles = Tiles.of(Shared.dynamicLongs());
    multiply(tiles, form, a, b, c, floats, job);
  }

  private static <T> void multiply(
      Tiles tiles, int form, T[][][] a, T[][][] b, T[][][] c, float[][][] floats, ProductJob job) {
    int rows = rows(form % SIZES, tiles.isHopperForm());
    int columns = columns(form % SIZES, tiles.isHopperForm());
    int depth = depth(form % SIZES, tiles.isHopperForm());
    boolean transposeA = (form & TRANSPOSED_A) != 0;
    boolean transposeB = (form & TRANSPOSED_B) != 0;
    // The grid has enough blocks for either form.
    if (blockIdx.x() >= job.tiles(rows, columns)) {
      return;
    }
    Product.Corner corner = job.corner(rows, columns);
    FloatTile sums = tiles.zeros(rows, columns);
    TileSequence<T> lefts =
        inward(tiles, a[job.batch(a.length)], transposeA, corner.row(), rows, job.start(), depth);
    TileSequence<T> rights =
        inward(
            tiles,
            b[job.batch(b.length)],
            !transposeB,
            corner.column(),
            columns,
            job.start(),
            depth);
    if (tiles.isHopperForm()) {
      DependentLaunch.await();
      DependentLaunch.trigger();
    }
    boolean toFloats = floats.length > 0;
    if (job.accumulates() && toFloats) {
      sums.load(floats[blockIdx.z()], corner.row(), corner.column());
    } else if (job.accumulates()) {
      sums.load(c[blockIdx.z()], corner.row(), corner.column());
    }
    tiles.pipeline(
        (job.end() - job.start() + depth - 1) / depth,
        lefts,
        rights,
        (step, left, right) ->
            sums.addProduct(
                transposeA ? left.transposed() : left, transposeB ? right.transposed() : right));
    if (toFloats) {
      sums.store(floats[blockIdx.z()], corner.row(), corner.column());
    } else {
      sums.store(c[blockIdx.z()], corner.row(), corner.column());
    }
  }

  /** The tiles along the inner dimension, for some rows of A or columns of B. */
  private static <T> TileSequence<T> inward(
      Tiles tiles, T[][] matrix, boolean goesDown, int first, int count, int start, int depth) {
    return goesDown
        ? tiles.down(matrix, start, first, depth, count)
        : tiles.across(matrix, first, start, count, depth);
  }

  @CudaKernel(specialize = {Half.class, BFloat16.class})
  static <T> void pad(@Index int x, @Index int y, @Index int z, T[][][] from, T[][][] to) {
    to[z][y][x] = from[z][y][x];
  }
}
