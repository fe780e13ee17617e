package dev.cudakernel.algorithms;

import dev.cudakernel.CudaKernel;
import dev.cudakernel.Index;
import dev.cudakernel.Unroll;
import dev.cudakernel.runtime.Range;
import dev.cudakernel.runtime.Slice;
import java.util.function.Consumer;

/** Moves elements of any type as ints, so that one kernel serves them all. */
final class Words {
  private Words() {}

  /** Copies one element of so many words. */
  static void copy(int[] in, int from, int[] out, int to, int words) {
    for (@Unroll(1) int word = 0; word < words; word++) {
      out[to * words + word] = in[from * words + word];
    }
  }

  /**
   * Lets a kernel that moves values of one word move values of any size: it moves their indices,
   * and the values follow.
   *
   * @param reorder changes the order of a slice that has an int for each value
   */
  static void permute(Slice<?> values, Scratch scratch, Consumer<Slice<int[]>> reorder) {
    Slice<int[]> words = Sizes.words("values", values);
    if (words.length() == values.length()) {
      reorder.accept(words);
      return;
    }
    Slice<int[]> order = scratch.take(int[].class, values.length());
    WordsLauncher.number(Range.of(order.length()).on(scratch.stream), order);
    reorder.accept(order);
    Indexing.move(
        scratch.copyOf(words), order, words, Sizes.ofElement(values), true, scratch.stream);
  }

  @CudaKernel
  static void number(@Index int i, int[] indices) {
    indices[i] = i;
  }
}
