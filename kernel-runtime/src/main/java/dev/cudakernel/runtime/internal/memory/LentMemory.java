package dev.cudakernel.runtime.internal.memory;

import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Host memory that the user has: a buffer, a mapped file, or the bytes at an address. */
public final class LentMemory extends ChunkedMemory {
  private final long address;
  private final boolean readOnly;

  @SuppressWarnings("UnusedVariable") // Being reachable is all that it is for.
  private final @Nullable Object owner;

  private LentMemory(List<ByteBuffer> chunks, long address, @Nullable Object owner) {
    super(chunks, storage -> () -> {});
    this.address = address;
    this.readOnly = chunks.get(0).isReadOnly();
    this.owner = owner;
  }

  /**
   * Takes all the buffers at once.
   *
   * @param address 0 if it is not known
   * @param owner what keeps the bytes valid for as long as it is reachable
   */
  public static <E extends Exception> LentMemory of(
      long bytes, long address, @Nullable Object owner, Source<E> source) throws E {
    return new LentMemory(chunks(bytes, source), address, owner);
  }

  @Override
  public long nativeAddress() {
    return address;
  }

  @Override
  public boolean isReadOnly() {
    return readOnly;
  }
}
