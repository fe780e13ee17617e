package dev.cudakernel.runtime.internal.cuda;

import com.sun.jna.Pointer;
import dev.cudakernel.runtime.internal.Background;
import dev.cudakernel.runtime.internal.Holders;
import dev.cudakernel.runtime.internal.memory.PinnedMemory;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Page-locked host memory, at one address for the host and for every GPU. */
final class PinnedBlock implements PinnedMemory {
  private final Context context;
  private final long address;

  /** The owner, and each buffer that a user may still reach. */
  private final Holders holders = new Holders(this::unpin);

  PinnedBlock(Context context, long address) {
    this.context = context;
    this.address = address;
  }

  @Override
  public long address() {
    return address;
  }

  /** For a caller who keeps the block from being freed meanwhile. */
  ByteBuffer borrow(long offset, int bytes) {
    return new Pointer(address).getByteBuffer(offset, bytes).order(ByteOrder.nativeOrder());
  }

  @Override
  public ByteBuffer buffer(long offset, int bytes) {
    if (!holders.tryAdd()) {
      throw new IllegalStateException("The pinned slice is closed.");
    }
    // Slices, duplicates and typed views of a direct buffer all keep this one reachable.
    ByteBuffer buffer = borrow(offset, bytes);
    Background.CLEANER.register(buffer, this::free);
    return buffer;
  }

  @Override
  public void read(long offset, ByteBuffer target) {
    target.put(borrow(offset, target.remaining()));
  }

  @Override
  public void write(long offset, ByteBuffer source) {
    borrow(offset, source.remaining()).put(source);
  }

  @Override
  public void free() {
    holders.remove();
  }

  /** The driver waits for every stream here. */
  private void unpin() {
    Background.THREADS.execute(
        () -> context.release("cuMemFreeHost", () -> DriverExtras.cuMemFreeHost(address)));
  }
}
