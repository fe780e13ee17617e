package dev.cudakernel.algorithms;

import dev.cudakernel.runtime.CudaStream;
import dev.cudakernel.runtime.KernelFunction;
import dev.cudakernel.runtime.LaunchConfig;
import dev.cudakernel.runtime.Slice;

/** Folds with a {@link FoldKernel}. A scan first reduces each block's stretch of the input. */
record TwoPassEngine<T>(Class<T[]> type, KernelFunction<FoldKernelSignature<T>> kernel)
    implements FoldEngine {
  /** The most blocks of a launch, so that one block can combine their results in a few tiles. */
  private static final int MAX_BLOCKS = 8192;

  @Override
  public void reduce(Slice<?> in, Slice<?> result, Scratch scratch) {
    CudaStream stream = scratch.stream;
    int blocks = Math.max(1, Sizes.parts(in.length(), stretchFor(in)));
    Slice<T[]> sums = scratch.take(type, blocks > 1 ? blocks : 0);
    launch(
        in,
        sums.slice(0, 0),
        blocks == 1 ? result : sums,
        FoldPass.Kind.REDUCE,
        stretchFor(in),
        stream);
    if (blocks > 1) {
      launch(sums, sums.slice(0, 0), result, FoldPass.Kind.REDUCE, MAX_BLOCKS, stream);
    }
  }

  @Override
  public void scan(Slice<?> in, Slice<?> out, FoldPass.Kind kind, Scratch scratch) {
    CudaStream stream = scratch.stream;
    int stretch = stretchFor(in);
    int blocks = Sizes.parts(in.length(), stretch);
    Slice<T[]> sums = scratch.take(type, blocks > 1 ? blocks : 0);
    if (blocks > 1) {
      launch(in, sums.slice(0, 0), sums, FoldPass.Kind.REDUCE, stretch, stream);
      launch(sums, sums.slice(0, 0), sums, FoldPass.Kind.EXCLUSIVE, MAX_BLOCKS, stream);
    }
    launch(in, sums, out, kind, stretch, stream);
  }

  private static int stretchFor(Slice<?> in) {
    return FoldPass.TILE * Math.max(2, Sizes.parts(Sizes.of(in), MAX_BLOCKS * FoldPass.TILE));
  }

  private void launch(
      Slice<?> in,
      Slice<T[]> partial,
      Slice<?> out,
      FoldPass.Kind kind,
      int stretch,
      CudaStream stream) {
    kernel.launch(
        LaunchConfig.of(
                Math.max(kind == FoldPass.Kind.REDUCE ? 1 : 0, Sizes.parts(in.length(), stretch)),
                FoldPass.THREADS)
            .on(stream),
        new FoldKernelArguments<>(
            in.reinterpret(type),
            partial,
            out.reinterpret(type),
            new FoldPass(kind, stretch, !partial.isEmpty())));
  }
}
