package dev.cudakernel.algorithms;

import dev.cudakernel.runtime.CudaStream;
import dev.cudakernel.runtime.LaunchConfig;
import dev.cudakernel.runtime.Slice;

/** The launches of a merge sort, in the order that {@link MergeSteps} describes. */
final class MergeRounds {
  /** Enough blocks to balance a round's jobs, and few enough that an idle round ends at once. */
  private static final int BLOCKS_PER_MULTIPROCESSOR = 32;

  private MergeRounds() {}

  interface Launcher {
    /** Launches a step that reads buffer 0, which is the caller's, or buffer 1. */
    void launch(LaunchConfig config, int source, MergePassSlices pass);
  }

  static void run(Segments segments, Tiling tiling, Scratch scratch, Launcher launcher) {
    CudaStream stream = scratch.stream;
    Slice<int[]> offsets = segments.offsets();
    Slice<int[]> splits = segments.splitElements(tiling.tile(), scratch);
    int tiles = Segments.blocksOf(splits);
    boolean isWhole = offsets.length() <= 2;
    int count = isWhole ? tiles : 2 * tiles;
    int blocks =
        isWhole
            ? count
            : Math.min(
                count, BLOCKS_PER_MULTIPROCESSOR * stream.device().properties().multiprocessors());
    // A launch may be left out after a fault. Zeros are then jobs without elements.
    Slice<int[]> jobs = scratch.zeros(int[].class, (long) count * MergeSteps.JOB);
    Slice<int[]> most = scratch.zeros(int[].class, 1);
    launcher.launch(
        tiling.config(tiles, 0, stream),
        0,
        new MergePassSlices(MergePass.Step.SORT, 0, offsets, splits, jobs, most));
    for (int left = MergeSteps.rounds(tiles); left > 0; left--) {
      launcher.launch(
          toCut(count, tiling, stream),
          left % 2,
          new MergePassSlices(MergePass.Step.CUT, left, offsets, splits, jobs, most));
      launcher.launch(
          tiling.config(blocks, 0, stream),
          left % 2,
          new MergePassSlices(MergePass.Step.MERGE, left, offsets, splits, jobs, most));
    }
  }

  /** The launch that makes so many jobs. */
  static LaunchConfig toCut(int jobs, Tiling tiling, CudaStream stream) {
    return tiling.config(Sizes.parts(2L * jobs, tiling.threads()), 0, stream);
  }
}
