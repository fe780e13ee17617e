package dev.cudakernel.algorithms;

import static dev.cudakernel.internal.TileCopies.PIECE;

import dev.cudakernel.algorithms.TensorProductsLauncher.PadArguments;
import dev.cudakernel.algorithms.TensorProductsLauncher.PadFunction;
import dev.cudakernel.algorithms.TensorProductsLauncher.SmallArguments;
import dev.cudakernel.algorithms.TensorProductsLauncher.SmallFunction;
import dev.cudakernel.algorithms.TensorProductsLauncher.TiledArguments;
import dev.cudakernel.algorithms.TensorProductsLauncher.TiledFunction;
import dev.cudakernel.internal.TileTarget;
import dev.cudakernel.runtime.LaunchAttribute.ProgrammaticStreamSerialization;
import dev.cudakernel.runtime.LaunchConfig;
import dev.cudakernel.runtime.Range;
import dev.cudakernel.runtime.Slice;

/** Picks the tiles for a product of 16-bit floats, and launches it. */
record TileChoice<T>(TiledFunction<T> tiled, SmallFunction<T> small, PadFunction<T> pad) {
  void run(Multiplication<T[]> given) {
    Multiplication<T[]> product =
        given.withOperands(
            aligned(given.a(), given.scratch()), aligned(given.b(), given.scratch()));
    int architecture = product.scratch().stream.device().properties().architecture();
    boolean isHopper = TileTarget.runsHopperCode(architecture);
    // A transposed A is rare, and each further form would be four more kernels to ship.
    TileSize size =
        new TileSize(product.transposeA() ? TensorProducts.MEDIUM : TensorProducts.LARGE, isHopper);
    Split split = size.splitOf(product);
    for (int next = size.number() + 1;
        next < TensorProducts.SIZES && !product.transposeA();
        next++) {
      TileSize other = new TileSize(next, isHopper);
      Split rival = other.splitOf(product);
      if (rival.cycles() < split.cycles()) {
        size = other;
        split = rival;
      }
    }
    TileSize chosen = size;
    Split cut = split;
    product.inParts(cut.parts(), part -> launch(part, chosen, cut));
  }

  private void launch(Multiplication<T[]> product, TileSize size, Split split) {
    // Hopper runs the portable form too if an operand has no tensor map, as an empty one has not.
    long tiles = Math.max(size.tiles(product), new TileSize(size.number(), false).tiles(product));
    boolean isSmall = size.number() == TensorProducts.SMALL;
    int threads = isSmall ? TensorProducts.SMALL_THREADS : TensorProducts.THREADS;
    LaunchConfig config =
        product
            .grid(tiles, threads, size.sharedBytes(product, split))
            .attributes(new ProgrammaticStreamSerialization(true))
            .build();
    int form = TensorProducts.form(size.number(), product.transposeA(), product.transposeB());
    Slice<T[][][]> c = product.result(product.a().arrayType());
    Slice<float[][][]> floats = product.result(float[][][].class);
    ProductJob job = product.job(split.parts(), split.depth());
    if (isSmall) {
      small.launch(config, new SmallArguments<>(form, product.a(), product.b(), c, floats, job));
    } else {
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
