package dev.cudakernel.algorithms;

import dev.cudakernel.runtime.Slice;

/** The launches behind a {@link Fold}, whose arguments it has checked. */
interface FoldEngine {
  void reduce(Slice<?> in, Slice<?> result, Scratch scratch);

  void scan(Slice<?> in, Slice<?> out, FoldPass.Kind kind, Scratch scratch);
}
