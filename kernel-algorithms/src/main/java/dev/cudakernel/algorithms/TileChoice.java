package dev.cudakernel.algorithms;

import static dev.cudakernel.internal.TileCopies.PIECE;

import dev.cudakernel.algorithms.TensorProductsLauncher.PadArguments;
import dev.cudakernel.algorithms.TensorProductsLauncher.PadFunction;
import dev.cudakernel.algorithms.TensorProductsLauncher.SmallArguments;
import dev.cudakernel.algorithms.TensorProductsLauncher.SmallFunction;
import dev.cudakernel.algorithms.TensorProductsLauncher.TiledArguments;
import dev.cudakernel.algorithms.TensorProductsLauncher.TiledFunction;
import dev.cudakernel.algorithms.tiles.Tiles;
import dev.cudakernel.internal.TileTarget;
import dev.cudakernel.runtime.Device;
import dev.cudakernel.runtime.LaunchAttribute.ProgrammaticStreamSerialization;
import dev.cudakernel.runtime.LaunchConfig;
import dev.cudakernel.runtime.Range;
import dev.cudakernel.runtime.Slice;

/** Picks the tiles for a product of 16-bit floats, and launches it. */
record TileChoice<T>(TiledFunction<T> tiled, SmallFunction<T> small, PadFunction<T> pad) {
  /** What a multiprocessor gets from the cache in a cycle. */
  private static final int BYTES_PER_CYCLE = 56;

  /** The multiplications of its tensor cores in a cycle. */
  private static final int PRODUCTS_PER_CYCLE = 2048;

  /** The elements of C that it stores in a cycle. */
  private static final double RESULTS_PER_CYCLE = 8;

  /** No step takes less, since it waits for its tiles and for its products. */
  private static final int MIN_STEP_CYCLES = 680;

  /** The most blocks that share a multiprocessor, by the size of their tiles. */
  private static final int[] MAX_TOGETHER = {1, 2, 2, 4};

  void run(Multiplication<T[]> given) {
    Multiplication<T[]> product =
        given.withOperands(
            aligned(given.a(), given.scratch()), aligned(given.b(), given.scratch()));
    int architecture = product.scratch().stream.device().properties().architecture();
    // A CPU device has the architecture 0, unless it stands in for some GPU.
    boolean isHopper = architecture == TileTarget.HOPPER || architecture == 0;
    // A transposed A is rare, and each further form would be four more kernels to ship.
    int size = product.transposeA() ? TensorProducts.MEDIUM : TensorProducts.LARGE;
    Split split = Split.best(product, workOf(product, size, isHopper));
    for (int other = size + 1; other < TensorProducts.SIZES && !product.transposeA(); other++) {
      Split rival = Split.best(product, workOf(product, other, isHopper));
      if (rival.cycles() < split.cycles()) {
        size = other;
        split = rival;
      }
    }
    int chosen = size;
    Split cut = split;
    product.inParts(cut.parts(), part -> launch(part, chosen, cut, isHopper));
  }

  /** A step takes as long as its products, or as the cache needs for its operands. */
  private static Split.Work workOf(Multiplication<?> product, int size, boolean isHopper) {
    int rows = TensorProducts.rows(size, isHopper);
    int columns = TensorProducts.columns(size, isHopper);
    int depth = TensorProducts.depth(size, isHopper);
    int loaded = Math.min(rows, product.m()) + Math.min(columns, product.n());
    double products = (double) rows * columns * depth / PRODUCTS_PER_CYCLE;
    // The two never overlap fully, which also keeps a tile from being larger than it need be.
    double cycles =
        Math.max(products, (double) loaded * depth * Short.BYTES / BYTES_PER_CYCLE) + products / 16;
    return new Split.Work(
        tiles(product, size, isHopper),
        size == TensorProducts.LARGE ? 1 : 2,
        depth / ProductJob.UNIT,
        cycles,
        MIN_STEP_CYCLES,
        rows * columns / RESULTS_PER_CYCLE);
  }

  private static long tiles(Multiplication<?> product, int size, boolean isHopper) {
    return (long) Sizes.parts(product.m(), TensorProducts.rows(size, isHopper))
        * Sizes.parts(product.n(), TensorProducts.columns(size, isHopper));
  }

  private void launch(Multiplication<T[]> product, int size, Split split, boolean isHopper) {
    // Hopper runs the portable form too if an operand has no tensor map, as an empty one has not.
    long tiles = Math.max(tiles(product, size, isHopper), tiles(product, size, false));
    int threads =
        size == TensorProducts.SMALL ? TensorProducts.SMALL_THREADS : TensorProducts.THREADS;
    LaunchConfig config =
        product
            .grid(tiles, threads, sharedBytes(product, size, split, isHopper))
            .attributes(new ProgrammaticStreamSerialization(true))
            .build();
    int form = TensorProducts.form(size, product.transposeA(), product.transposeB());
    Slice<T[][][]> c = product.result(product.a().arrayType());
    Slice<float[][][]> floats = product.result(float[][][].class);
    ProductJob job = product.job(split.parts(), split.depth());
    if (size == TensorProducts.SMALL) {
      small.launch(config, new SmallArguments<>(form, product.a(), product.b(), c, floats, job));
    } else {
      tiled.launch(config, new TiledArguments<>(form, product.a(), product.b(), c, floats, job));
    }
  }

  /**
   * Blocks that share a multiprocessor cover each other's start and end. Each needs room for two
   * stages, unless it has only one step.
   */
  private static int sharedBytes(
      Multiplication<?> product, int size, Split split, boolean isHopper) {
    Device device = product.scratch().stream.device();
    int depth = TensorProducts.depth(size, isHopper);
    int stageBytes =
        (TensorProducts.rows(size, isHopper) + TensorProducts.columns(size, isHopper))
            * depth
            * Short.BYTES;
    int stages = Math.min(2, Sizes.parts((long) split.depth() * ProductJob.UNIT, depth));
    long blocks = tiles(product, size, isHopper) * product.batches();
    int together = (int) Math.min(MAX_TOGETHER[size], (blocks - 1) / product.multiprocessors() + 1);
    while (together > 1 && Tiles.sharedBytes(device, together) < stages * stageBytes + 1024) {
      together--;
    }
    return Tiles.sharedBytes(device, together);
  }

  /** Each element is read many times, so a copy with aligned rows costs far less than it saves. */
  private Slice<T[][][]> aligned(Slice<T[][][]> batch, Scratch scratch) {
    long rows = Batches.rows(batch);
    long columns = Batches.columns(batch);
    if (batch.sizeInBytes() == 0
        || (batch.isAligned(16)
            && (rows == 1 || batch.stride(1) % PIECE == 0)
            && (batch.length() == 1 || batch.stride(0) % PIECE == 0))) {
      return batch;
    }
    long padded = (long) Sizes.parts(columns, PIECE) * PIECE;
    Slice<T[][][]> copy =
        scratch.take(batch.arrayType(), batch.length(), rows, padded).slice(2, 0, columns);
    pad.launch(
        Range.of(columns, rows, batch.length()).on(scratch.stream),
        new PadArguments<>(batch, copy));
    return copy;
  }
}
