package dev.cudakernel.algorithms;

import dev.cudakernel.runtime.CudaStream;
import dev.cudakernel.runtime.LaunchConfig;
import dev.cudakernel.runtime.Slice;
import java.util.List;

/**
 * Sorts in place by a comparator of your own, which a kernel of two lines compiles into the
 * library's code. Equal elements keep their order. A call enqueues its work and returns. It takes
 * scratch memory of a little more than the slice's size. A comparator that contradicts itself
 * leaves the elements in some order, or is a fault.
 */
public final class MergeSort {
  private MergeSort() {}

  /**
   * Launches a kernel that calls {@link MergePass#sort}. If the kernel has no other parameters,
   * this is a reference to its launcher's method.
   *
   * @param <A> the array type of the elements
   */
  @FunctionalInterface
  public interface Launcher<A> {
    /** Launches the kernel with these arguments. */
    void launch(LaunchConfig config, Slice<A> in, Slice<A> out, MergePassSlices pass);
  }

  /** Sorts a slice, whose elements have at most 105 bytes. */
  public static <A> void sort(Slice<A> data, CudaStream stream, Launcher<A> launcher) {
    try (Scratch scratch = new Scratch(stream)) {
      sort(data, Segments.whole(data, scratch), scratch, launcher);
    }
  }

  /**
   * Sorts each segment of a slice by itself.
   *
   * @param offsets the segments, as in {@link Fold#reduceSegments}
   */
  public static <A> void sortSegments(
      Slice<A> data, Slice<int[]> offsets, CudaStream stream, Launcher<A> launcher) {
    Sizes.requireApart("data", data, offsets);
    try (Scratch scratch = new Scratch(stream)) {
      sort(data, Segments.of(offsets, data, scratch), scratch, launcher);
    }
  }

  private static <A> void sort(
      Slice<A> data, Segments segments, Scratch scratch, Launcher<A> launcher) {
    if (data.length() > 1) {
      Tiling tiling = Tiling.of(Sizes.ofElement(data), MergeTile.ITEMS);
      List<Slice<A>> buffers = List.of(data, scratch.take(data.arrayType(), data.length()));
      MergeRounds.run(
          segments,
          tiling,
          scratch,
          (config, source, pass) ->
              launcher.launch(config, buffers.get(source), buffers.get(1 - source), pass));
    }
  }
}
