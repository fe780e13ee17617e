package dev.cudakernel.runtime.internal.memory;

import java.nio.ByteBuffer;

/** The elements of a region of host memory, without the gaps between its rows. */
final class PackedMemory extends PiecewiseMemory {
  private final Region region;
  private final long runBytes;

  PackedMemory(Region region) {
    this.region = region;
    this.runBytes = region.runBytes();
  }

  @Override
  long pieceBytes() {
    return runBytes;
  }

  @Override
  void transfer(long run, long offset, ByteBuffer buffer, boolean store) {
    long at = region.offset() + region.offsetOf(run * runBytes) + offset;
    if (store) {
      ((HostMemory) region.memory()).write(at, buffer);
    } else {
      ((HostMemory) region.memory()).read(at, buffer);
    }
  }
}
