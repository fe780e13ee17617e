package dev.cudakernel.algorithms;

import dev.cudakernel.CudaKernel;
import dev.cudakernel.Shared;
import dev.cudakernel.runtime.CudaStream;
import dev.cudakernel.runtime.LaunchConfig;
import dev.cudakernel.runtime.Slice;
import java.util.function.BiConsumer;

/** Selects and partitions elements by flags or by a predicate, and keeps their order. */
public final class Compaction {
  private Compaction() {}

  /**
   * Gathers the flagged elements. It enqueues the work, and returns.
   *
   * @param <A> an array type whose elements have a multiple of 4 bytes
   * @param in the elements
   * @param keep a flag for each
   * @param out as long as {@code in}, and apart from it. What follows the kept elements is left
   *     alone
   * @param count one element, which gets how many were kept
   * @param stream where it runs
   */
  public static <A> void select(
      Slice<A> in, Slice<boolean[]> keep, Slice<A> out, Slice<int[]> count, CudaStream stream) {
    Sizes.require("keep", keep, in.length());
    Sizes.require("out", out, in.length());
    Sizes.requireApart("out", out, in);
    Sizes.requireApart("count", count, in, out);
    Slice<int[]> from = Sizes.words("in", in);
    Slice<int[]> to = Sizes.words("out", out);
    select(
        in.length(),
        count,
        stream,
        (config, pass) -> CompactionLauncher.gather(config, from, keep, to, pass));
  }

  /**
   * Selects or partitions with a kernel of your own, which calls {@link SelectPass#select} or
   * {@link SelectPass#partition}, and may have any other parameters.
   *
   * @param length how many indices it tests
   * @param count one element, which gets how many were kept
   * @param stream where it runs
   * @param launch launches the kernel, with the configuration and the pass that it is given
   */
  public static void select(
      long length,
      Slice<int[]> count,
      CudaStream stream,
      BiConsumer<LaunchConfig, SelectPassSlices> launch) {
    if (length < 0 || length > Integer.MAX_VALUE) {
      throw new IllegalArgumentException(
          "'length' is " + length + ", but must be from 0 to " + Integer.MAX_VALUE + ".");
    }
    Sizes.require("count", count, 1);
    int blocks = Math.max(1, Sizes.parts(length, SelectTile.SIZE));
    try (Scratch scratch = new Scratch(stream)) {
      Slice<int[]> states = scratch.zeros(int[].class, LookBack.slots(blocks, SelectTile.THREADS));
      launch.accept(
          LaunchConfig.builder()
              .gridDim(blocks)
              .blockDim(SelectTile.THREADS)
              .dynamicSharedBytes((long) SelectTile.SCRATCH * Character.BYTES)
              .stream(stream)
              .build(),
          new SelectPassSlices((int) length, states, count));
    }
  }

  // It is unchecked, as each element that is kept goes to an index that is computed.
  @CudaKernel(blockDim = SelectTile.THREADS, checked = false)
  static void gather(int[] in, boolean[] keep, int[] out, SelectPass pass) {
    char[] scratch = Shared.dynamicChars();
    int words = in.length / Math.max(1, keep.length);
    if (words == 1) {
      pass.select(scratch, i -> keep[i], (from, to) -> out[to] = in[from]);
    } else {
      pass.select(scratch, i -> keep[i], (from, to) -> Words.copy(in, from, out, to, words));
    }
  }
}
