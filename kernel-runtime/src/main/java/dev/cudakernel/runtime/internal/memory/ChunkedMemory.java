package dev.cudakernel.runtime.internal.memory;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;

/** Bytes in buffers, of which there are several if one cannot hold them all. */
public class ChunkedMemory extends PiecewiseMemory {
  public static final int CHUNK_BYTES = 1 << 30;

  /** Gives the buffer for some of the bytes. */
  public interface Source<E extends Exception> {
    ByteBuffer chunk(long offset, int bytes) throws E;
  }

  private final Runnable onFree;
  private List<ByteBuffer> chunks;

  public ChunkedMemory(
      long bytes, IntFunction<ByteBuffer> allocator, Function<Object, Runnable> accounting) {
    this(chunks(bytes, (offset, size) -> allocator.apply(size)), accounting);
  }

  ChunkedMemory(List<ByteBuffer> chunks, Function<Object, Runnable> accounting) {
    this.chunks = chunks;
    this.onFree = accounting.apply(chunks);
  }

  static <E extends Exception> List<ByteBuffer> chunks(long bytes, Source<E> source) throws E {
    int each = bytes <= ElementType.MAX_ARRAY_LENGTH ? Integer.MAX_VALUE : CHUNK_BYTES;
    List<ByteBuffer> chunks = new ArrayList<>();
    for (long done = 0; done < bytes || chunks.isEmpty(); done += each) {
      chunks.add(source.chunk(done, (int) Math.min(each, bytes - done)));
    }
    return chunks;
  }

  @Override
  final long pieceBytes() {
    return chunks.size() > 1 ? CHUNK_BYTES : Long.MAX_VALUE;
  }

  @Override
  final void transfer(long piece, long offset, ByteBuffer buffer, boolean store) {
    ByteBuffer own = chunks.get((int) piece).slice((int) offset, buffer.remaining());
    if (store) {
      own.put(buffer);
    } else {
      buffer.put(own);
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
  public static final class Direct extends ChunkedMemory implements PinnedMemory {
    public Direct(long bytes) {
      super(bytes, ByteBuffer::allocateDirect, storage -> () -> {});
    }

    @Override
    public ByteBuffer buffer(long offset, int bytes) {
      List<ByteBuffer> all = ((ChunkedMemory) this).chunks;
      int index = (int) Math.min(offset / pieceBytes(), all.size() - 1);
      int start = (int) (offset - index * pieceBytes());
      if (all.get(index).capacity() - start < bytes) {
        throw new IllegalStateException(
            "The CPU device keeps a pinned slice of over 2 GiB in parts of 1 GiB, and one buffer"
                + " cannot span two. Take views that end at multiples of 1 GiB.");
      }
      return all.get(index).slice(start, bytes).order(ByteOrder.nativeOrder());
    }
  }
}
