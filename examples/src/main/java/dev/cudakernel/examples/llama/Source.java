package dev.cudakernel.examples.llama;

import dev.cudakernel.runtime.Slice;

/** Where a model's weights come from. */
public interface Source {
  /** The model's sizes. */
  Shape shape();

  /**
   * One tensor, row after row. The caller closes the slice.
   *
   * @param layer 0 for a tensor that belongs to no layer
   */
  Slice<float[]> open(Tensor tensor, int layer);
}
