package dev.cudakernel.runtime.internal.memory;

import java.nio.ByteBuffer;

/** Host memory whose bytes lie in several places, in pieces of one size. */
abstract class PiecewiseMemory implements HostMemory {
  abstract long pieceBytes();

  /**
   * Moves all that remains of a buffer, which ends within the piece, from or to an offset there.
   */
  abstract void transfer(long piece, long offset, ByteBuffer buffer, boolean store);

  @Override
  public final void read(long offset, ByteBuffer target) {
    transferAll(offset, target, false);
  }

  @Override
  public final void write(long offset, ByteBuffer source) {
    transferAll(offset, source, true);
  }

  private void transferAll(long offset, ByteBuffer buffer, boolean store) {
    int limit = buffer.limit();
    long start = offset - buffer.position();
    while (buffer.hasRemaining()) {
      long at = start + buffer.position();
      long within = at % pieceBytes();
      buffer.limit(buffer.position() + (int) Math.min(buffer.remaining(), pieceBytes() - within));
      transfer(at / pieceBytes(), within, buffer, store);
      buffer.limit(limit);
    }
  }
}
