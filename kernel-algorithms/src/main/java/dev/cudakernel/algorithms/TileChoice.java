package dev.cudakernel.algorithms;

import dev.cudakernel.algorithms.TensorProductsLauncher.PadArguments;
import dev.cudakernel.algorithms.TensorProductsLauncher.PadFunction;
import dev.cudakernel.algorithms.TensorProductsLauncher.SmallArguments;
import dev.cudakernel.algorithms.TensorProductsLauncher.SmallFunction;
import dev.cudakernel.algorithms.TensorProductsLauncher.TiledArguments;
import dev.cudakernel.algorithms.TensorProductsLauncher.TiledFunction;
import dev.cudakernel.algorithms.tiles.Tiles;
import dev.cudakernel.runtime.Device;
import dev.cudakernel.runtime.LaunchConfig;
import dev.cudakernel.runtime.Range;
import dev.cudakernel.runtime.Slice;

/** Picks the tiles for a product of 16-bit floats, and launches it. */
record TileChoice<T>(TiledFunction<T> tiled, SmallFunction<T> small, PadFunction<T> pad) {
  /** The elements in 16 bytes, at a multiple of which a row must start for the fast copies. */
  private static final int PIECE = 8;

  void run(Multiplication<T[]> given) {
    Multiplication<T[]> product =
        given.withOperands(
            aligned(given.a(), given.scratch()), aligned(given.b(), given.scratch()));
    int size = TensorProducts.MEDIUM;
    Split split = splitFor(product, size);
    // A transposed A is rare, and each further form would be four more kernels to ship.
    for (int other = 0; other < TensorProducts.SIZES && !product.transposeA(); other++) {
      Split rival = splitFor(product, other);
      if (rival.cycles() < split.cycles()) {
        size = other;
        split = rival;
      }
    }
    int chosen = size;
    Split cut = split;
    product.inParts(cut.parts(), part -> launch(part, chosen, cut));
  }

  /** A step takes as long as its products, or as the cache needs for its operands. */
  private static Split splitFor(Multiplication<?> product, int size) {
    int rows = TensorProducts.rows(size);
    int columns = TensorProducts.columns(size);
    int loaded = Math.min(rows, product.m()) + Math.min(columns, product.n());
    double products = rows * columns / 32.0;
    // The two never overlap fully, which also keeps a tile from being larger than it need be.
    return Split.best(
        product, tiles(product, size), Math.max(products, 3 * loaded) + products / 16, 1);
  }

  private static long tiles(Multiplication<?> product, int size) {
    return (long) Sizes.parts(product.m(), TensorProducts.rows(size))
        * Sizes.parts(product.n(), TensorProducts.columns(size));
  }

  private void launch(Multiplication<T[]> product, int size, Split split) {
    long tiles = tiles(product, size);
    Device device = product.scratch().stream.device();
    // A second block on each multiprocessor covers the start and the end of the first.
    int stageBytes =
        (TensorProducts.rows(size) + TensorProducts.columns(size)) * ProductJob.UNIT * Short.BYTES;
    boolean inPairs =
        size != TensorProducts.LARGE
            && tiles * product.batches() > product.multiprocessors()
            && Tiles.sharedBytes(device, 2) >= 2 * stageBytes;
    int bytes = Tiles.sharedBytes(device, inPairs ? 2 : 1);
    int form = TensorProducts.form(size, product.transposeA(), product.transposeB());
    Slice<T[][][]> c = product.result(product.a().arrayType());
    Slice<float[][][]> floats = product.result(float[][][].class);
    ProductJob job = product.job(split.parts(), split.depth());
    if (size == TensorProducts.SMALL) {
      LaunchConfig config = product.config(tiles, TensorProducts.SMALL_THREADS, bytes);
      small.launch(config, new SmallArguments<>(form, product.a(), product.b(), c, floats, job));
    } else {
      LaunchConfig config = product.config(tiles, TensorProducts.THREADS, bytes);
      tiled.launch(config, new TiledArguments<>(form, product.a(), product.b(), c, floats, job));
    }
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
