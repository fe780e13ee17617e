package dev.cudakernel.runtime.internal.cpu;

import dev.cudakernel.runtime.internal.memory.ElementType;
import dev.cudakernel.runtime.internal.memory.HostMemory;
import dev.cudakernel.runtime.internal.memory.PinnedMemory;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;

/** Bytes in buffers, of which there are several if one cannot hold them all. */
class ChunkedMemory implements HostMemory {
  static final int CHUNK_BYTES = 1 << 30;

  private final int chunkBytes;
  private final Runnable onFree;
  private List<ByteBuffer> chunks = new ArrayList<>();

  ChunkedMemory(
      long bytes, IntFunction<ByteBuffer> allocator, Function<Object, Runnable> accounting) {
    this.chunkBytes = bytes <= ElementType.MAX_ARRAY_LENGTH ? Integer.MAX_VALUE : CHUNK_BYTES;
    do {
      chunks.add(
          allocator.apply((int) Math.min(chunkBytes, bytes - (long) chunks.size() * chunkBytes)));
    } while ((long) chunks.size() * chunkBytes < bytes);
    this.onFree = accounting.apply(chunks);
  }

  /** Up to {@code bytes} bytes from an offset on, as far as they lie in one chunk. */
  final ByteBuffer piece(long offset, int bytes) {
    int index = (int) Math.min(offset / chunkBytes, chunks.size() - 1);
    ByteBuffer chunk = chunks.get(index);
    int start = (int) (offset - (long) index * chunkBytes);
    return chunk
        .slice(start, Math.min(bytes, chunk.capacity() - start))
        .order(ByteOrder.nativeOrder());
  }

  @Override
  public final void read(long offset, ByteBuffer target) {
    long start = offset - target.position();
    while (target.hasRemaining()) {
      target.put(piece(start + target.position(), target.remaining()));
    }
  }

  @Override
  public final void write(long offset, ByteBuffer source) {
    long start = offset - source.position();
    while (source.hasRemaining()) {
      ByteBuffer piece = piece(start + source.position(), source.remaining());
      piece.put(0, source, source.position(), piece.capacity());
      source.position(source.position() + piece.capacity());
    }
  }

  @Override
  public final boolean isCollected() {
    return true;
  }

  @Override
  public final void free() {
    chunks = List.of();
    onFree.run();
  }

  /** The CPU device's pinned memory. */
  static final class Direct extends ChunkedMemory implements PinnedMemory {
    Direct(long bytes) {
      super(bytes, ByteBuffer::allocateDirect, storage -> () -> {});
    }

    @Override
    public ByteBuffer buffer(long offset, int bytes) {
      ByteBuffer piece = piece(offset, bytes);
      if (piece.capacity() < bytes) {
        throw new IllegalStateException(
            "The CPU device keeps a pinned slice of over 2 GiB in parts of 1 GiB, and one buffer"
                + " cannot span two. Take views that end at multiples of 1 GiB.");
      }
      return piece;
    }
  }
}
