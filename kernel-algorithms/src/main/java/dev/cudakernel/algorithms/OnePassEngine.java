package dev.cudakernel.algorithms;

import dev.cudakernel.runtime.KernelFunction;
import dev.cudakernel.runtime.Slice;

/**
 * Folds with a {@link ScanKernel}.
 *
 * @param items the elements that the kernel gives each thread
 * @param packedWords the states in which it packs each total, or 0 if it keeps totals apart
 */
record OnePassEngine<T>(
    Class<T[]> type,
    T identity,
    int items,
    int packedWords,
    KernelFunction<ScanKernelSignature<T>> kernel)
    implements FoldEngine {

  @Override
  public void reduce(Slice<?> in, Slice<?> result, Scratch scratch) {
    inSegments(in, Segments.whole(in, scratch), result, FoldPass.Kind.REDUCE, scratch);
  }

  @Override
  public void scan(Slice<?> in, Slice<?> out, FoldPass.Kind kind, Scratch scratch) {
    if (!in.isEmpty()) {
      Tiling tiling = Tiling.of(Sizes.ofElement(out), items);
      Slice<int[]> none = scratch.empty(int[].class);
      launch(in, out, kind, none, none, tiling, Sizes.parts(Sizes.of(in), tiling.tile()), scratch);
    }
  }

  void inSegments(
      Slice<?> in, Segments segments, Slice<?> out, FoldPass.Kind kind, Scratch scratch) {
    if (!out.isEmpty()) {
      Tiling tiling = Tiling.of(Sizes.ofElement(out), items);
      Slice<int[]> splits = segments.splitElementsAndSegments(tiling.tile(), scratch);
      launch(in, out, kind, segments.offsets(), splits, tiling, Segments.blocksOf(splits), scratch);
    }
  }

  private void launch(
      Slice<?> in,
      Slice<?> out,
      FoldPass.Kind kind,
      Slice<int[]> offsets,
      Slice<int[]> splits,
      Tiling tiling,
      int blocks,
      Scratch scratch) {
    long slots = LookBack.slots(blocks, tiling.threads());
    kernel.launch(
        tiling.config(blocks, LookBack.SCRATCH, scratch.stream),
        new ScanKernelArguments<>(
            in.reinterpret(type),
            packedWords == 0 ? scratch.take(type, slots) : scratch.empty(type),
            out.reinterpret(type),
            identity,
            new ScanPassSlices(
                kind,
                offsets,
                splits,
                scratch.zeros(long[].class, slots * Math.max(1, packedWords)))));
  }
}
