package dev.cudakernel.algorithms;

import dev.cudakernel.runtime.LaunchConfig;
import dev.cudakernel.runtime.Slice;
import java.util.function.Consumer;

/**
 * The kernels that multiply one type of element.
 *
 * @param tiles runs a product of any shape
 * @param vectors launches the kernel for a matrix times a vector
 */
record ProductEngine<A>(
    Class<A[][]> type, Consumer<Multiplication<A>> tiles, VectorKernel<A> vectors) {
  interface VectorKernel<A> {
    void launch(
        LaunchConfig config,
        Slice<A[][]> matrix,
        Slice<A[][]> x,
        Multiplication<A> to,
        ProductJob job);
  }

  void run(Multiplication<A> product) {
    boolean isVector = product.k() > 0 && (product.m() == 1 || product.n() == 1);
    if (isVector) {
      runOnVector(product);
    } else {
      tiles.accept(product);
    }
  }

  private void runOnVector(Multiplication<A> product) {
    ProductJob shape = product.job(1, 0);
    boolean isLeft = VectorProducts.hasVectorOnLeft(shape);
    Slice<A[][]> matrix = isLeft ? product.b() : product.a();
    Slice<A[][]> x = asRow(isLeft ? product.a() : product.b(), product.scratch());
    int blocks = VectorProducts.blocks(shape);
    Split split =
        Split.best(
            product,
            new Split.Work(
                blocks, VectorProducts.BLOCKS_AT_ONCE, VectorProducts.unitCycles(shape)));
    product.inParts(
        split.parts(),
        part ->
            vectors.launch(
                part.grid(blocks, VectorProducts.THREADS, 0).build(),
                matrix,
                x,
                part,
                part.job(split.parts(), split.depth())));
  }

  /** A column is the same as a row, once any gaps are gone. */
  private Slice<A[][]> asRow(Slice<A[][]> vector, Scratch scratch) {
    if (Batches.rows(vector) == 1) {
      return vector;
    }
    Slice<A[][]> packed = vector;
    if (!Batches.isPacked(vector)) {
      packed = scratch.take(type, vector.shape());
      packed.copyFromAsync(vector, scratch.stream);
    }
    return packed.reshape(type, vector.length(), 1, Batches.rows(vector));
  }
}
