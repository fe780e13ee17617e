package dev.cudakernel.examples.llama;

import dev.cudakernel.Float4;
import dev.cudakernel.Int4;

/**
 * A matrix with a row for each output, as a kernel sees it. The kernels are compiled once for each
 * record that implements this, so its calls cost nothing.
 *
 * <p>A row is read in <em>pieces</em> of 16 bytes, the most that one instruction loads. Loading and
 * unpacking are separate steps, so that a thread can have many loads in flight in few registers.
 */
interface Weights {
  int rows();

  /** The length of a row, which zeros pad to whole pieces. */
  int columns();

  /** How many weights a piece holds, which is a multiple of four. */
  int pieceLength();

  /** The piece that starts at this column. */
  Int4 load(int row, int column);

  /** Four weights of a piece, from a multiple of four on, which are yet to be scaled. */
  Float4 unpack(Int4 piece, int from);

  /** The factor of all the weights in a row. */
  default float scale(int row) {
    return 1;
  }
}
